-- For source_health: one row per turn that was measured from spans, and per row of a mapped role of
-- traces, with whether it can be read.

{{ config(enabled=lanewatch.has_input('traces'), materialized='ephemeral') }}

{% do lanewatch.depend_on_inputs() %}

select
    'traces' as input,
    1 as row_count,
    0 as unreadable_rows,
    0 as ambiguous_rows,
    ended_at as newest_at,
    true as is_recent
from {{ ref('stg_lanewatch__trace_turns') }}
where
    coalesce(ended_at <= {{ lanewatch.as_of() }}, true)
    and store in (
        select inputs.store from {{ ref('stg_lanewatch__inputs') }} as inputs
        where inputs.input = 'traces'
    )

{% for role, spec in lanewatch.roles_in_use().items() if 'forms' in spec %}
    union all

    {{ lanewatch.health_of(role) }}
{% endfor %}
