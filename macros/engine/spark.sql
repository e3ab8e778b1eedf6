{#- Spark 4, in ANSI mode or not. Its `timestamp` is an instant, which stands here for a time of UTC. -#}

{% macro spark__prepare_engine() %}
    {% set zone = run_query('select current_timezone()')[0][0] %}
    {% if zone not in ('UTC', 'Etc/UTC', 'GMT', 'Etc/GMT', 'Z', '+00:00') %}
        {% do exceptions.raise_compiler_error(
            'lanewatch needs a Spark session in UTC, and this one is in ' ~ zone ~ '. In profiles.yml, add'
            ~ ' `spark.sql.session.timeZone: UTC` to server_side_parameters. For a store whose times are'
            ~ ' local, set lanewatch_time_zone.'
        ) %}
    {% endif %}
{% endmacro %}

{#- A Parquet table has no `delete`, so the rows that stay are copied. -#}
{% macro spark__replace_rows(relation, condition, query) %}
    {% set copy = make_intermediate_relation(relation) %}
    {% do adapter.drop_relation(copy) %}
    {% call statement('main') %}
        {{ create_table_as(
            false, copy, 'select * from ' ~ relation ~ ' where not ' ~ condition ~ ' union all (' ~ query ~ '\n)'
        ) }}
    {% endcall %}
    {% do adapter.drop_relation(relation) %}
    {% do adapter.rename_relation(copy, relation) %}
{% endmacro %}

{#- Spark replaces ${name} before it parses a statement, even inside a string. -#}
{% macro spark__literal(text) %}
    {{ return(
        "'" ~ text | replace('\\', '\\\\') | replace("'", "\\'") | replace('${', '$\\u007B') ~ "'"
    ) }}
{% endmacro %}

{#- In Java, $ also matches before a last line break. -#}
{% macro spark__matches(text, pattern) %}
    regexp_like({{ text }}, {{ lanewatch.literal(pattern[:-1] ~ '\\z' if pattern.endswith('$') else pattern) }})
{% endmacro %}

{% macro spark__match_group(text, pattern, n) %}
    regexp_extract({{ text }}, {{ lanewatch.literal(pattern) }}, {{ n }})
{% endmacro %}

{% macro spark__replace_matches(text, pattern, replacement) %}
    regexp_replace({{ text }}, {{ pattern }}, {{ replacement }})
{% endmacro %}

{#- Spark has no function for it. -#}
{% macro spark__compose(text) %}
    {{ text }}
{% endmacro %}

{% macro spark__try_number(text) %}
    try_cast({{ text }} as double)
{% endmacro %}

{% macro spark__try_integer(text) %}
    case when {{ lanewatch.matches(text, lanewatch.whole_number_pattern()) }}
        then coalesce(try_cast({{ text }} as bigint), try_cast(try_cast({{ text }} as decimal(19, 0)) as bigint))
    end
{% endmacro %}

{#- The text stands once, since Spark's built-in metastore takes no view of over 32,700 characters. -#}
{% macro spark__try_local_time(text) %}
    try_cast({{ lanewatch.match_group(text, lanewatch.real_time_pattern()[:-1] ~ '\\z', 0) }} as timestamp)
{% endmacro %}

{#- Of an hour that comes twice, Spark takes the first and the other engines the second. -#}
{% macro spark__zone_to_utc(timestamp, zone) %}
    {% set later = "to_utc_timestamp({}, {}) + interval '1' hour".format(timestamp, zone) %}
    case when from_utc_timestamp({{ later }}, {{ zone }}) = {{ timestamp }}
        then {{ later }} else to_utc_timestamp({{ timestamp }}, {{ zone }})
    end
{% endmacro %}

{% macro spark__instant_to_utc(instant) %}
    {{ instant }}
{% endmacro %}

{% macro spark__from_epoch_micros(micros) %}
    timestamp_micros({{ micros }})
{% endmacro %}

{% macro spark__epoch_seconds(timestamp) %}
    (unix_micros({{ timestamp }}) / 1e6)
{% endmacro %}

{#- Spark would write the id 10000000.0 as 1.0E7. -#}
{% macro spark__to_text(expression, data_type) %}
    {% if data_type.startswith(('array', 'struct', 'map', 'variant')) %}
        to_json({{ expression }})
    {% elif data_type in ('double', 'float') %}
        case when {{ expression }} % 1 = 0 and abs({{ expression }}) < 1e18
            then cast(cast({{ expression }} as bigint) as string) else cast({{ expression }} as string)
        end
    {% else %}
        cast({{ expression }} as string)
    {% endif %}
{% endmacro %}

{#- The parser stops after the first value. With a second behind it, what lies between is an error too. -#}
{% macro spark__try_json(column) %}
    try_variant_get(try_parse_json('[' || {{ lanewatch.column_text(column) }} || ',0]'), '$', 'array<variant>')
{% endmacro %}

{% macro spark_json_part(json, path, data_type) -%}
    case when size({{ json }}) = 2 then try_variant_get(get({{ json }}, 0), '{{ path }}', '{{ data_type }}') end
{%- endmacro %}

{% macro spark__is_json_object(json) %}
    ({{ lanewatch.spark_json_part(json, '$', 'map<string, variant>') }} is not null)
{% endmacro %}

{% macro spark__json_scalar(json, key) %}
    {% set value = lanewatch.spark_json_part(json, '$.' ~ key, 'variant') %}
    case when left(to_json({{ value }}), 1) not in ('{', '[') then cast({{ value }} as string) end
{% endmacro %}

{% macro spark__json_of_pairs(pairs) %}
    to_json(map_filter(map({{ pairs }}), (slice_name, slice_text) -> slice_text is not null))
{% endmacro %}

{% macro spark__slice_value(slices, name) %}
    try_element_at(from_json({{ slices }}, 'map<string, string>'), {{ lanewatch.literal(name) }})
{% endmacro %}

{% macro spark__json_names_only(json) %}
    to_json(transform({{ lanewatch.spark_json_part(json, '$', 'array<variant>') }}, element -> case
        {%- for path in ['$', '$.lane', '$.name'] %}
        when schema_of_variant(try_variant_get(element, '{{ path }}')) = 'STRING'
            then try_variant_get(element, '{{ path }}', 'string')
        {%- endfor %}
    end))
{% endmacro %}

{% macro spark__json_lane_names(relation) %}
    select
        lanes_json,
        element as lane,
        element is null and lanes_json <> '[]' as is_malformed
    from {{ relation }}
    lateral view outer explode(from_json(lanes_json, 'array<string>')) elements as element
{% endmacro %}

{% macro spark__sorted_names(text) %}
    nullif(array_join(array_sort(collect_set({{ text }})), ', '), '')
{% endmacro %}


{#-
    For projects that ask for it with a `dispatch` entry. Over the session method dbt-spark's own
    version writes an empty cell as the word None, and fails on an apostrophe.
-#}
{% macro spark__load_csv_rows(model, agate_table) %}
    {% set types = [] %}
    {% for name in agate_table.column_names %}
        {% do types.append(
            model.config.get('column_types', {}).get(name) or adapter.convert_type(agate_table, loop.index0)
        ) %}
    {% endfor %}
    {% for rows in agate_table.rows | batch(get_batch_size()) %}
        {% call statement('seed_rows') %}
            insert into {{ this }} values
            {%- for row in rows %}
            ({% for cell in row -%}
                cast({{ 'null' if cell is none else lanewatch.literal(cell) }} as {{ types[loop.index0] }})
                {{- ', ' if not loop.last }}
            {%- endfor %}){{ ',' if not loop.last }}
            {%- endfor %}
        {% endcall %}
    {% endfor %}
    {{ return('') }}
{% endmacro %}
