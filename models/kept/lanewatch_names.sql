-- One row per value of a recognised column that has shown itself to be a name, by the evidence in
-- `name_form`. It stays one for good. In a standalone project the loader keeps this list, since
-- there the other values must not even be stored.

{{ config(enabled=not lanewatch.is_standalone(), pre_hook='{{ lanewatch.clear_old_history() }}') }}

-- depends_on: {{ ref('lanewatch_state_format') }} {{ ref('lanewatch_journal') }}

{% set form = lanewatch.name_form() %}

with sightings as (
    select
        {{ lanewatch.null_as('text') }} as name,
        {{ lanewatch.null_as('text') }} as occasion,
        {{ lanewatch.null_as('timestamp') }} as seen_at
    {% for role in form.occasions %}
        {{ lanewatch.name_sightings(role) }}
    {% endfor %}
),

counted as (
    select
        name,
        count(distinct occasion) as occasion_count,
        count(distinct cast(seen_at as date)) as day_count
    from sightings
    where name not in ('', {{ lanewatch.garbled() }})
    group by name
)

select name
from counted
where
    (
        {% for enough in form.evidence %}
            {{ 'or' if not loop.first }} (
                {{ lanewatch.matches('name', enough.spelling) }}
                and occasion_count >= {{ enough.occasions }} and day_count >= {{ enough.days }}
            )
        {% endfor %}
    )
    {% if is_incremental() %}
        and name not in (select known.name from {{ this }} as known)
    {% endif %}

{% if lanewatch.replaces_kept_rows() %}
    union
    select known.name from {{ this }} as known
{% endif %}
