{#- The columns of an input whose values can make a row unreadable. Its times come first. -#}
{% macro checked_columns(role, input) %}
    {% set forms = lanewatch.column_forms() %}
    {% set unchecked = lanewatch.input_roles()[role].get('extra', []) + [
        'meta', 'seq', 'span_end', 'meta_items', 'meta_evicted_tok', 'meta_unlogged_chars',
        'meta_slot', 'meta_derive', 'is_readable', 'is_placeholder',
    ] %}
    {% set names = input.columns | reject('in', unchecked) | list %}
    {{ return(names | select('in', forms.time) | list + names | reject('in', forms.time) | list) }}
{% endmacro %}


{#- Whether the value lacks the form of its column, or is absent though required. -#}
{% macro is_unreadable(input, name, is_required) -%}
    {%- set forms = lanewatch.column_forms() %}
    {%- set text = lanewatch.raw_text(input, name) %}
    {%- set is_expected = 'true' if is_required else lanewatch.is_written(input, name) %}
    {%- if name in forms.time and is_required -%}
        {{ lanewatch.time_of(input, name) }} is null
    {%- elif name in forms.time -%}
        {{ lanewatch.optional_time_of(input, name) }} is null and {{ is_expected }}
        {%- if name == 'deleted_at' %} and {{ lanewatch.parse_flag(text) }} is null{% endif %}
    {%- elif name in forms.number -%}
        coalesce({{ lanewatch.integer_of(input, name) }}, -1) < 0 and {{ is_expected }}
    {%- elif name in forms.flag -%}
        {{ lanewatch.parse_flag(text) }} is null and {{ is_expected }}
    {%- elif name in forms.names -%}
        {{ text }} in ('', {{ lanewatch.garbled() }}) or {{ lanewatch.matches(text, '[\\[,] ?null[\\],]') }}
    {%- elif name in forms.meaning and is_required -%}
        {{ lanewatch.meaning_of(lanewatch.text_of(input, name), input.meanings[name], '') }} = ''
    {%- else -%}
        {{ lanewatch.is_garbled(input, name) }}
    {%- endif %}
{%- endmacro %}


{#- For `source_health`: the rows of a mapped role, each with whether it can be read. -#}
{% macro health_of(role) -%}
    {%- set input = lanewatch.input(role) %}
    {%- set required = lanewatch.input_roles()[role].required %}
    {%- set columns = lanewatch.checked_columns(role, input) %}
    {%- set time = columns | select('in', lanewatch.column_forms().time) | first | default(none) %}
    {%- set dated_at = lanewatch.time_of(input, time) -%}
    select
        '{{ role }}' as input,
        1 as row_count,
        case
            {%- for name in columns %}
            when {{ lanewatch.is_unreadable(input, name, name in required) }} then 1
            {%- endfor %}
            {%- for name in required if name in columns %}
            when not {{ lanewatch.is_written(input, name) }} then 1
            {%- endfor %}
            when true then 0
        end as unreadable_rows,
        0 as ambiguous_rows,
        {{ dated_at }} as newest_at,
        coalesce({{ dated_at }} > {{ lanewatch.window_start('alert') }}, true) as is_recent
    from {{ input.relation }}
    where coalesce({{ dated_at }} <= {{ lanewatch.as_of() }}, true)
{%- endmacro %}
