{#- One column of `lanewatch.input(role)` as a typed expression. An absent one is a typed NULL. -#}

{% macro raw_text(input, name) %}
    {{ return(lanewatch.column_text(input.columns[name]) if name in input.columns else lanewatch.null_as('text')) }}
{% endmacro %}


{% macro column_text(column) %}
    {{ return(
        column.sql if column.type == 'text' else lanewatch.to_text(column.sql, column.get('data_type', ''))
    ) }}
{% endmacro %}


{#- The loader puts U+FFFD in place of a value that is not valid text, or is no name. -#}
{% macro garbled() %}
    {{ return("'\ufffd'") }}
{% endmacro %}


{#- Trimmed, and NULL if it is blank or garbled. Few values need the trim, which would copy them. -#}
{% macro text_of(input, name) -%}
    {%- set text = lanewatch.raw_text(input, name) %}
    {%- if name not in input.columns %}
        {{- text }}
    {%- else -%}
    case
        when {{ text }} like '% %' then nullif(trim({{ text }}), '')
        when {{ text }} = '' or {{ text }} = {{ lanewatch.garbled() }} then null
        else {{ text }}
    end
    {%- endif %}
{%- endmacro %}


{#- An id as text, so that 2, '2' and 2.0 are one. -#}
{% macro id_of(input, name) -%}
    {%- set text = lanewatch.raw_text(input, name) -%}
    case
        when {{ text }} not like '%.%' then {{ lanewatch.text_of(input, name) }}
        when {{ lanewatch.matches(text, '^ *-?[0-9]+[.]0+ *$') }} then split_part(trim({{ text }}), '.', 1)
        else trim({{ text }})
    end
{%- endmacro %}


{#- The empty string where installs are not told apart, so that joins need no null check. -#}
{% macro install_of(input) %}
    {% if 'install_id' not in input.columns %}
        {{ return("cast('' as " ~ dbt.type_string() ~ ')') }}
    {% endif %}
    {{ return('coalesce(' ~ lanewatch.id_of(input, 'install_id') ~ ", '')") }}
{% endmacro %}


{% macro time_of(input, name) %}
    {% set column = input.columns.get(name) %}
    {% if not column %}
        {{ return(lanewatch.null_as('timestamp')) }}
    {% elif 'parsed_time' in column %}
        {{ return(column.parsed_time) }}
    {% elif column.type == 'instant' %}
        {{ return(lanewatch.instant_to_utc(column.sql)) }}
    {% elif column.type == 'local' %}
        {{ return(lanewatch.local_to_utc('cast(' ~ column.sql ~ ' as timestamp)')) }}
    {% endif %}
    {{ return(lanewatch.parse_time(lanewatch.raw_text(input, name))) }}
{% endmacro %}


{#- The store's own column where that is a time, so that a filter on it prunes partitions. -#}
{% macro stored_time_of(input, name) %}
    {% set column = input.columns.get(name, {}) %}
    {{ return(column.sql if column.get('type') in ('local', 'instant') else lanewatch.time_of(input, name)) }}
{% endmacro %}


{#- A time that is often absent. Some languages write that as year 1 or 1970, which is no time. -#}
{% macro optional_time_of(input, name) %}
    {% if name not in input.columns %}
        {{ return(lanewatch.null_as('timestamp')) }}
    {% endif %}
    {% set floor = "timestamp '1971-01-01 00:00:00'" %}
    {{ return('nullif(greatest(' ~ lanewatch.time_of(input, name) ~ ', ' ~ floor ~ '), ' ~ floor ~ ')') }}
{% endmacro %}


{#- Whether the store has a value there, readable or not. -#}
{% macro is_written(input, name) %}
    {% if name not in input.columns %}
        {{ return('false') }}
    {% endif %}
    {{ return('coalesce(trim(' ~ lanewatch.raw_text(input, name) ~ ") <> '', false)") }}
{% endmacro %}


{% macro is_garbled(input, name) %}
    {{ return('coalesce(' ~ lanewatch.raw_text(input, name) ~ ' = ' ~ lanewatch.garbled() ~ ', false)') }}
{% endmacro %}


{#- What the loader noticed about the row: is_garbled, is_gone or meta_is_torn. -#}
{% macro flag_of(input, name) %}
    {{ return(input.flags.get(name, 'false')) }}
{% endmacro %}
