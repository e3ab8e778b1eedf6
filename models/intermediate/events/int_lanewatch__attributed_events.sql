-- Each event with its stack: the one that it records, else the one of its source, else, where no
-- stack is declared, the source itself. It is per event because a turn can span two stacks.

{{ config(enabled=lanewatch.has_input('log')) }}

with events as (
    select * from {{ ref('stg_lanewatch__events') }}
),

entry_paths as (
    select * from {{ ref('stg_lanewatch__entry_paths') }}
),

registry as (
    select count(*) as stack_count from {{ ref('stg_lanewatch__stacks') }}
)

select
    events.*,
    coalesce(
        events.recorded_stack,
        entry_paths.stack,
        case
            when (select registry.stack_count from registry) = 0 and entry_paths.source is null
                then nullif(events.source, 'unknown')
        end
    ) as stack,
    coalesce(events.occurred_at > {{ lanewatch.as_of() }}, false) as is_later
from events
left join entry_paths on events.source = entry_paths.source
