-- One row per stack and version of the agent: when it ran.

select
    stack,
    version,
    min(first_at) as first_seen_at,
    max(last_at) as last_seen_at
from {{ ref('int_lanewatch__event_days') }}
where version is not null and day is not null and not is_later
group by stack, version
