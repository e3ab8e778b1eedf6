-- Each event with its stack: the one that it records, else the one of its source. It is per event
-- because one turn can hold events from two stacks.

with events as (
    select * from {{ ref('stg_lanewatch__events') }}
),

entry_paths as (
    select * from {{ ref('stg_lanewatch__entry_paths') }}
)

select
    events.*,
    coalesce(events.recorded_stack, entry_paths.stack) as stack,
    coalesce(events.occurred_at > {{ lanewatch.as_of() }}, false) as is_later
from events
left join entry_paths on events.source = entry_paths.source
