-- One row per recent or undated row of an input with a value that cannot be read: the first such
-- column, what it should hold, and the value's shape. The value itself may be a user's text.

{{ config(materialized='ephemeral') }}

{% do lanewatch.depend_on_inputs() %}
{% set forms = lanewatch.column_forms() %}
{% set days = lanewatch.setting('alert_days') %}

with flagged as (
    {% for role, spec in lanewatch.roles_in_use().items()
        if role == 'events' or lanewatch.role_mapping(role) %}
        {% set input = lanewatch.input(role) %}
        {% set columns = lanewatch.checked_columns(role, input) %}
        {% set time = columns | select('in', forms.time) | first | default(none) %}
        {% set stored_at = lanewatch.stored_time_of(input, time) %}
        select
            '{{ role }}' as input,
            column_name,
            case
                {% for name in columns %}
                    when column_name = '{{ name }}' then text_{{ name }}
                {% endfor %}
                when column_name is null then {{ lanewatch.null_as('text') }}
            end as written
        from (
            select
                {% for name in columns %}
                    {{ lanewatch.raw_text(input, name) }} as text_{{ name }},
                {% endfor %}
                {{ lanewatch.time_of(input, time) }} as dated_at,
                case
                    {% for name in columns %}
                        when {{ lanewatch.is_unreadable(input, name, name in spec.required) }}
                            then '{{ name }}'
                    {% endfor %}
                    when {{ lanewatch.flag_of(input, 'meta_is_torn') }} then 'meta'
                end as column_name
            from {{ input.relation }}
            where {{ stored_at }} is null or {{ stored_at }} > {{ lanewatch.as_of(days=days + 1) }}
        ) as checked
        where
            column_name is not null
            and coalesce(dated_at > {{ lanewatch.as_of(days=days) }}, true)
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    input,
    replace(column_name, 'meta_', 'meta.') as column_name,
    case
        {% for form, names in forms.items() %}
            {% for name in names %}
                when column_name = '{{ name }}' then '{{ form }}'
            {% endfor %}
        {% endfor %}
        else 'object'
    end as form,
    case
        when written <> {{ lanewatch.garbled() }} then {{ lanewatch.shape_of('written') }}
    end as shape,
    coalesce(written = {{ lanewatch.garbled() }}, false) as is_garbled
from flagged
