-- One row per lane, stack and day: how much the lane was used, and how often that went wrong.

with uses as (
    select * from {{ ref('int_lanewatch__budgeted_uses') }}
    where in_usage
),

event_log as (
    select * from {{ ref('stg_lanewatch__inputs') }}
    where input = 'events'
),

-- Traces always say whether a call failed, and a log may not.
without_states as (
    select distinct
        logged.lane,
        coalesce(logged.stack, '') as stack
    from {{ ref('int_lanewatch__event_days') }} as logged
    cross join event_log
    where not (logged.is_traced or event_log.has_states)
),

days as (
    select
        lane,
        stack,
        day,
        unit,
        budget_limit,
        chars_per_unit,
        nullif(cast(sum(turns) as bigint), 0) as turns,
        cast(sum(log_rows) as bigint) as log_rows,
        -- A sum with an unknown part is unknown.
        case when not bool_or(is_unsized) then cast(sum(own_chars) as bigint) end as chars,
        case
            when not bool_or(is_unsized) then cast(sum(placed_chars) as bigint)
        end as additive_chars,
        cast(sum(failed_rows) as bigint) as failures,
        cast(sum(evicted_rows) as bigint) as evictions,
        cast(sum(evicted_tokens) as bigint) as evicted_tokens,
        case
            when count(is_over_budget) > 0 then {{ lanewatch.total('is_over_budget', 'turns') }}
        end as turns_over_budget
    from uses
    group by lane, stack, day, unit, budget_limit, chars_per_unit
)

select
    days.lane,
    days.stack,
    days.day,
    days.turns,
    days.log_rows,
    days.chars,
    days.additive_chars,
    days.unit,
    cast(ceil(days.chars * 1.0 / days.chars_per_unit) as bigint) as amount,
    days.budget_limit as budget,
    case when without_states.lane is null then days.failures end as failures,
    case when without_states.lane is null then days.evictions end as evictions,
    days.evicted_tokens,
    days.turns_over_budget
from days
left join without_states
    on days.lane = without_states.lane and coalesce(days.stack, '') = without_states.stack
