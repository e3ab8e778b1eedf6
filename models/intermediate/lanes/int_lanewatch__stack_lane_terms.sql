-- One row per stack and declared lane: what the stack says of the lane. The stacks are those that
-- are declared or require a lane; with no stack registry, also those that the events belong to.

with declared as (
    select * from {{ ref('stg_lanewatch__stacks') }}
),

listed as (
    select * from {{ ref('stg_lanewatch__stack_lanes') }}
),

required as (
    select * from {{ ref('stg_lanewatch__required_lanes') }}
    where is_whole
),

stacks as (
    select stack from declared
    union
    select stack from required
    union
    select stack from {{ ref('int_lanewatch__event_days') }}
    where stack is not null and not is_later and not exists (select 1 from declared)
),

terms as (
    select
        stacks.stack,
        lanes.lane,
        coalesce(declared.has_lanes_on, false) as has_lanes_on,
        coalesce(declared.has_lanes_on and declared.has_lanes_off, false) as has_both_lists,
        listed_on.lane is not null as is_allowed,
        listed_off.lane is not null as is_listed_off,
        required.lane is not null as is_required
    from stacks
    cross join {{ ref('stg_lanewatch__lanes') }} as lanes
    left join declared on stacks.stack = declared.stack
    left join listed as listed_on
        on
            stacks.stack = listed_on.stack and lanes.lane = listed_on.lane
            and listed_on.listed_in = 'lanes_on'
    left join listed as listed_off
        on
            stacks.stack = listed_off.stack and lanes.lane = listed_off.lane
            and listed_off.listed_in = 'lanes_off'
    left join required on stacks.stack = required.stack and lanes.lane = required.lane
)

select
    stack,
    lane,
    has_both_lists,
    is_allowed,
    is_required,
    not has_both_lists and (is_listed_off or (has_lanes_on and not is_allowed)) as is_off
from terms
