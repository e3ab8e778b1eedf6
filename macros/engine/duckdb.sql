{% macro default__literal(text) %}
    {{ return("'" ~ text | replace("'", "''") ~ "'") }}
{% endmacro %}

{% macro duckdb__matches(text, pattern) %}
    regexp_matches({{ text }}, {{ pattern }})
{% endmacro %}

{% macro duckdb__match_group(text, pattern, n) %}
    regexp_extract({{ text }}, {{ pattern }}, {{ n }})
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

{% macro default__zone_to_utc(timestamp, zone) %}
    timezone('UTC', timezone({{ zone }}, {{ timestamp }}))
{% endmacro %}

{% macro default__instant_to_utc(instant) %}
    timezone('UTC', {{ instant }})
{% endmacro %}

{% macro duckdb__from_epoch_micros(micros) %}
    make_timestamp({{ micros }})
{% endmacro %}

{% macro default__add_minutes(timestamp, minutes) %}
    ({{ timestamp }} + ({{ minutes }}) * interval '1' minute)
{% endmacro %}

{% macro default__epoch_seconds(timestamp) %}
    extract(epoch from {{ timestamp }})
{% endmacro %}

{% macro duckdb__to_text(expression, data_type) %}
    {% set is_nested = data_type.endswith(']') or data_type.startswith(('struct', 'map')) %}
    cast({{ 'to_json(' ~ expression ~ ')' if is_nested else expression }} as text)
{% endmacro %}

{% macro duckdb__is_json_object(text) %}
    case when json_valid({{ text }}) then json_type({{ text }}) = 'OBJECT' else false end
{% endmacro %}

{% macro duckdb__json_scalar(text, key) %}
    case when json_valid({{ text }}) then
        case when json_type({{ text }}, '$.{{ key }}') not in ('OBJECT', 'ARRAY')
            then json_extract_string({{ text }}, '$.{{ key }}')
        end
    end
{% endmacro %}

{% macro duckdb__json_lane_names(relation) %}
    select
        lanes_json,
        case
            when json_type(element) = 'VARCHAR' then json_extract_string(element, '$')
            when json_type(element, '$.lane') = 'VARCHAR' then json_extract_string(element, '$.lane')
            when json_type(element, '$.name') = 'VARCHAR' then json_extract_string(element, '$.name')
        end as lane,
        lane is null and not is_empty as is_malformed
    from (
        select
            lanes_json,
            coalesce(len(elements) = 0, false) as is_empty,
            unnest(case when len(elements) > 0 then elements else [null] end) as element
        from (
            select
                lanes_json,
                case when json_valid(lanes_json) then
                    case when json_type(lanes_json) = 'ARRAY' then json_extract(lanes_json, '$[*]') end
                end as elements
            from {{ relation }}
        )
    )
{% endmacro %}

{% macro default__sorted_names(text) %}
    string_agg(distinct {{ text }}, ', ' order by {{ text }})
{% endmacro %}
