{#- The versions that more than one engine shares. -#}

{% macro default__prepare_engine() %}{% endmacro %}

{% macro default__relation_columns(relation) %}
    {{ return(adapter.get_columns_in_relation(relation)) }}
{% endmacro %}

{% macro default__query_columns(query) %}
    {{ return(adapter.get_column_schema_from_query(query)) }}
{% endmacro %}

{% macro default__replace_rows(relation, condition, query) %}
    {% call statement('main') %}
        delete from {{ relation }} where {{ condition }};
        insert into {{ relation }}
        {{ query }}
    {% endcall %}
{% endmacro %}

{% macro default__literal(text) %}
    {{ return("'" ~ text | replace("'", "''") ~ "'") }}
{% endmacro %}

{% macro default__with_columns(relation, columns) %}
    select *, {{ columns }} from {{ relation }}
{% endmacro %}

{% macro default__replace_matches(text, pattern, replacement) %}
    regexp_replace({{ text }}, {{ pattern }}, {{ replacement }}, 'g')
{% endmacro %}

{% macro default__zone_to_utc(timestamp, zone) %}
    timezone('UTC', timezone({{ zone }}, {{ timestamp }}))
{% endmacro %}

{% macro default__instant_to_utc(instant) %}
    timezone('UTC', {{ instant }})
{% endmacro %}

{% macro default__add_minutes(timestamp, minutes) %}
    ({{ timestamp }} + ({{ minutes }}) * interval '1' minute)
{% endmacro %}

{% macro default__epoch_seconds(timestamp) %}
    extract(epoch from {{ timestamp }})
{% endmacro %}

{% macro default__sorted_names(text) %}
    string_agg(distinct {{ text }}, ', ' order by {{ text }})
{% endmacro %}


{#- The columns that a query lists, a row for each with its name and its type. -#}
{% macro listed_columns(query) %}
    {% set columns = [] %}
    {% for name, dtype in run_query(query) %}
        {% do columns.append({'name': name, 'dtype': dtype}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{#- A whole number that is not plain digits, such as 2.0 or 1e3. -#}
{% macro whole_number_pattern() %}
    {{ return('^\\s*[+-]?[0-9]+([.]0*|[eE][+]?[0-9]{1,2})?\\s*$') }}
{% endmacro %}


{#- Exactly the days and times of day that exist, leap years included. -#}
{% macro real_time_pattern() %}
    {% set fourth = '(0[48]|[2468][048]|[13579][26])' %}
    {% set yearly = '((0?[1-9]|1[0-2])-(0?[1-9]|1[0-9]|2[0-8])|(0?[13-9]|1[0-2])-(29|30)|(0?[13578]|1[02])-31)' %}
    {% set leap_day = '([0-9]{2}' ~ fourth ~ '|' ~ fourth ~ '00)-0?2-29' %}
    {% set year = '([1-9][0-9]{3}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])' %}
    {% set clock = '[T ]([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]*)?)?' %}
    {{ return('^(' ~ year ~ '-' ~ yearly ~ '|' ~ leap_day ~ ')(' ~ clock ~ ')? *$') }}
{% endmacro %}
