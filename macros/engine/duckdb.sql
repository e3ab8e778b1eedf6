{#- A source with an `external_location` may be a call, such as read_parquet(...). -#}
{% macro duckdb__relation_columns(relation) %}
    {{ return(
        lanewatch.query_columns('select * from ' ~ relation.render()) if relation.external
        else adapter.get_columns_in_relation(relation)
    ) }}
{% endmacro %}

{#- The adapter would give the fields of a struct in its place. -#}
{% macro duckdb__query_columns(query) %}
    {{ return(lanewatch.listed_columns('select column_name, column_type from (describe ' ~ query ~ ')')) }}
{% endmacro %}

{% macro duckdb__matches(text, pattern) %}
    regexp_matches({{ text }}, {{ lanewatch.literal(pattern) }})
{% endmacro %}

{% macro duckdb__match_group(text, pattern, n) %}
    regexp_extract({{ text }}, {{ lanewatch.literal(pattern) }}, {{ n }})
{% endmacro %}

{% macro duckdb__compose(text) %}
    nfc_normalize({{ text }})
{% endmacro %}

{% macro duckdb__try_number(text) %}
    try_cast({{ text }} as double)
{% endmacro %}

{% macro duckdb__try_integer(text) %}
    case
        when not contains({{ text }}, '.') or regexp_matches({{ text }}, '[.]0* *$')
            then try_cast({{ text }} as bigint)
    end
{% endmacro %}

{% macro duckdb__try_local_time(text) %}
    try_cast({{ text }} as timestamp)
{% endmacro %}

{% macro duckdb__from_epoch_micros(micros) %}
    make_timestamp({{ micros }})
{% endmacro %}

{% macro duckdb__to_text(expression, data_type) %}
    {% set is_nested = data_type.endswith(']') or data_type.startswith(('struct', 'map')) %}
    cast({{ 'to_json(' ~ expression ~ ')' if is_nested else expression }} as text)
{% endmacro %}

{% macro duckdb__try_json(column) %}
    {% set text = lanewatch.column_text(column) %}
    case when json_valid({{ text }}) then {{ text }} end
{% endmacro %}

{% macro duckdb__is_json_object(json) %}
    coalesce(json_type({{ json }}) = 'OBJECT', false)
{% endmacro %}

{% macro duckdb__json_scalar(json, key) %}
    json_extract_string(json_value({{ json }}, '$.{{ key }}'), '$')
{% endmacro %}

{% macro duckdb__json_of_pairs(pairs) %}
    cast(json_merge_patch('{}', json_object({{ pairs }})) as text)
{% endmacro %}

{% macro duckdb__slice_value(slices, name) %}
    json_extract_string({{ slices }}, {{ lanewatch.literal('/' ~ name | replace('~', '~0') | replace('/', '~1')) }})
{% endmacro %}

{% macro duckdb__json_names_only(json) %}
    case when json_type({{ json }}) = 'ARRAY' then cast(to_json(
        list_transform(json_extract({{ json }}, '$[*]'), lambda element: case
            {%- for path in ['$', '$.lane', '$.name'] %}
            when json_type(element, '{{ path }}') = 'VARCHAR' then json_extract_string(element, '{{ path }}')
            {%- endfor %}
        end)
    ) as text) end
{% endmacro %}

{% macro duckdb__json_lane_names(relation) %}
    select
        lanes_json,
        element as lane,
        element is null and lanes_json <> '[]' as is_malformed
    from (
        select
            lanes_json,
            unnest(case
                when lanes_json like '[_%]' then json_extract_string(lanes_json, '$[*]') else [null]
            end) as element
        from {{ relation }}
    )
{% endmacro %}
