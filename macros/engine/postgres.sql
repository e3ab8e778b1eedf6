{#-
    PostgreSQL 15 has no cast that tolerates bad text. Numbers and times are matched before they are
    cast, and JSON goes through one function of the package's own.
-#}

{% macro postgres_function(name) %}
    {{ return(lanewatch.own_relation('stg_lanewatch__inputs').replace_path(identifier=name) if execute else name) }}
{% endmacro %}

{#- jsonb cannot hold \u0000. Catching an error takes a subtransaction, which rules out workers. -#}
{% macro postgres__prepare_engine() %}
    {% set function = lanewatch.postgres_function('lanewatch_try_json') %}
    {% if adapter.check_schema_exists(function.database, function.schema) %}
        create or replace function {{ function }}(document text) returns jsonb
        language plpgsql immutable strict parallel unsafe as $$
        begin
            return replace(replace(document, E'\\\\', E'\\u005c'), E'\\u0000', E'\\ufffd')::jsonb;
        exception when data_exception or program_limit_exceeded then
            return null;
        end
        $$
    {% endif %}
{% endmacro %}

{#- The adapter asks information_schema, which lacks materialized views. -#}
{% macro postgres__relation_columns(relation) %}
    {% set name = relation.render() %}
    {% set exists = run_query('select to_regclass(' ~ lanewatch.literal(name) ~ ') is not null')[0][0] %}
    {{ return(lanewatch.query_columns('select * from ' ~ name) if exists else []) }}
{% endmacro %}

{#- The adapter knows only the types that its driver does, and warns of a uuid or an enum. -#}
{% macro postgres__query_columns(query) %}
    {% set names = run_query(query).column_names %}
    {% set types %}
        select
            given.name,
            case
                when base.typcategory = 'A' then 'array'
                when base.typnamespace <> 'pg_catalog'::regnamespace then 'user-defined'
                else format_type(base.oid, null)
            end as dtype
        from (values (1)) as one_row
        left join ({{ query }}) as shape (
            {%- for name in names %}c{{ loop.index }}{{ ', ' if not loop.last }}{% endfor -%}
        ) on true
        cross join lateral (
            values {% for name in names -%}
            ({{ loop.index }}, {{ lanewatch.literal(name) }}, pg_typeof(c{{ loop.index }})){{ ', ' if not loop.last }}
            {%- endfor %}
        ) as given (place, name, type_id)
        inner join pg_type as own on own.oid = given.type_id
        inner join pg_type as base on base.oid = coalesce(nullif(own.typbasetype, 0), own.oid)
        order by given.place
    {% endset %}
    {{ return(lanewatch.listed_columns(types)) }}
{% endmacro %}

{% macro postgres__literal(text) %}
    {{ return("E'" ~ text | replace('\\', '\\\\') | replace("'", "''") ~ "'") }}
{% endmacro %}

{#- `offset 0` stops the planner from copying an expression into each of its uses. As it is lateral,
    filters on the relation's own columns still reach the scan. -#}
{% macro postgres__with_columns(relation, columns) %}
    select * from {{ relation }} cross join lateral (select {{ columns }} offset 0) as computed
{% endmacro %}

{% macro postgres__matches(text, pattern) %}
    (({{ text }}) ~ {{ lanewatch.literal(pattern) }})
{% endmacro %}

{% macro postgres__match_group(text, pattern, n) %}
    (regexp_match({{ text }}, {{ lanewatch.literal(pattern) }}))[{{ n }}]
{% endmacro %}

{% macro postgres__compose(text) %}
    case when current_setting('server_encoding') = 'UTF8' then normalize({{ text }}) else {{ text }} end
{% endmacro %}

{% macro postgres__try_number(text) %}
    case
        when length({{ text }}) < 200
            and {{ lanewatch.matches(text, '^ *[+-]?[0-9]+([.][0-9]*)?([eE][+-]?[0-9]{1,2})? *$') }}
            then cast({{ text }} as double precision)
    end
{% endmacro %}

{% macro postgres__try_integer(text) %}
    case
        when length({{ text }}) < 19 and {{ lanewatch.matches(text, '^-?[0-9]+$') }}
            then cast({{ text }} as bigint)
        when length({{ text }}) < 200 and {{ lanewatch.matches(text, lanewatch.whole_number_pattern()) }}
            then case
                when cast({{ text }} as numeric) between {{ -(2 ** 63) }} and {{ 2 ** 63 - 1 }}
                    then cast(cast({{ text }} as numeric) as bigint)
            end
    end
{% endmacro %}

{#- The other engines cut a fraction at microseconds, where PostgreSQL would round it. -#}
{% macro postgres__try_local_time(text) %}
    case when {{ lanewatch.matches(text, lanewatch.real_time_pattern()) }} then cast(
        case
            when length({{ text }}) <= 26 then {{ text }}
            else regexp_replace(rtrim({{ text }}), '(?<=[.][0-9]{6})[0-9]+', '')
        end as timestamp
    ) end
{% endmacro %}

{% macro postgres__from_epoch_micros(micros) %}
    (timestamp '1970-01-01' + {{ micros }} * interval '1 microsecond')
{% endmacro %}

{#- All text enters through here, so it sorts by its bytes whatever the server's collation is. -#}
{% macro postgres__to_text(expression, data_type) %}
    {% if data_type.endswith('array') or data_type == 'user-defined' %}
        ((to_jsonb({{ expression }}) #>> '{}') collate "C")
    {% else %}
        (cast({{ expression }} as text) collate "C")
    {% endif %}
{% endmacro %}

{% macro postgres__try_json(column) %}
    {% if column.get('data_type') == 'jsonb' %}
        {{ column.sql }}
    {% else %}
        {{ lanewatch.postgres_function('lanewatch_try_json') }}({{ lanewatch.column_text(column) }})
    {% endif %}
{% endmacro %}

{% macro postgres__is_json_object(json) %}
    coalesce(jsonb_typeof({{ json }}) = 'object', false)
{% endmacro %}

{% macro postgres__json_scalar(json, key) %}
    case when jsonb_typeof({{ json }} -> '{{ key }}') not in ('object', 'array')
        then ({{ json }} ->> '{{ key }}') collate "C"
    end
{% endmacro %}

{% macro postgres__json_of_pairs(pairs) %}
    (cast(json_strip_nulls(json_build_object({{ pairs }})) as text) collate "C")
{% endmacro %}

{% macro postgres__slice_value(slices, name) %}
    ((cast({{ slices }} as json) ->> {{ lanewatch.literal(name) }}) collate "C")
{% endmacro %}

{% macro postgres__json_names_only(json) %}
    case when jsonb_typeof({{ json }}) = 'array' then cast(to_jsonb(array(
        select case
            when jsonb_typeof(element) = 'string' then element
            when jsonb_typeof(element -> 'lane') = 'string' then element -> 'lane'
            when jsonb_typeof(element -> 'name') = 'string' then element -> 'name'
        end
        from jsonb_array_elements({{ json }}) as element
    )) as text) collate "C" end
{% endmacro %}

{% macro postgres__json_lane_names(relation) %}
    select
        lanes_json,
        element collate "C" as lane,
        element is null and lanes_json <> '[]' as is_malformed
    from {{ relation }}
    left join lateral jsonb_array_elements_text(
        case when lanes_json like '[%' then cast(lanes_json as jsonb) end
    ) as element on true
{% endmacro %}

{% macro postgres__sorted_names(text) %}
    {{ lanewatch.default__sorted_names(lanewatch.to_text(text)) }}
{% endmacro %}
