-- One row per lane that is common in one stack, and other stack of its install: has that other
-- stack never logged it, with no word on why? Each stack needs 50 recent whole turns.

{{ config(enabled=lanewatch.has_input('log')) }}

with lanes as (
    select
        install_id,
        stack,
        lane,
        cast(sum(trials) as bigint) as turns,
        cast(sum(trials - amount) as bigint) as seen_turns,
        max(case when amount < trials then last_at end) as last_seen_at
    from {{ ref('audit_lanewatch__measures') }}
    where
        measure = 'turns_without_lane' and stack <> 'unknown'
        and last_at > {{ lanewatch.window_start('liveness') }}
    group by install_id, stack, lane
    having sum(trials) >= 50
),

stacks as (
    select
        install_id,
        stack,
        count(*) as turns
    from {{ ref('audit_lanewatch__dated_turns') }}
    where is_whole and first_at > {{ lanewatch.window_start('liveness') }} and stack <> 'unknown'
    group by install_id, stack
    having count(*) >= 50
),

-- A turn can hold rows of two stacks, so a lane counts for that of its row and that of its turn.
accounted_for as (
    select
        stack,
        lane
    from {{ ref('int_lanewatch__event_days') }}
    union
    select
        stack,
        lane
    from {{ ref('audit_lanewatch__lane_days') }}
    union
    select
        stack,
        lane
    from {{ ref('int_lanewatch__stack_lane_terms') }}
    where is_off
    union
    select
        stack,
        lane
    from {{ ref('int_lanewatch__tool_offers') }}
    where offer_status <> 'offered'
    union
    select
        stack,
        lane
    from {{ ref('int_lanewatch__hidden_lanes') }}
)

select
    other.stack,
    common.lane,
    other.turns,
    common.stack as common_stack,
    common.turns as common_turns,
    common.seen_turns,
    common.last_seen_at,
    accounted_for.lane is null as is_lacking,
    row_number() over (
        partition by other.stack, common.lane
        order by common.seen_turns desc, common.install_id asc, common.stack asc
    ) as place
from lanes as common
inner join stacks as other on common.install_id = other.install_id and common.stack <> other.stack
left join accounted_for on other.stack = accounted_for.stack and common.lane = accounted_for.lane
where common.seen_turns * 2 >= common.turns
