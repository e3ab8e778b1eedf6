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

-- What a traced call added to a prompt is what arrived, whatever it fetched.
traced_calls as (
    select
        calls.turn_id,
        calls.stack,
        calls.lane,
        min(calls.called_at) over (partition by calls.turn_id, calls.lane) as first_at,
        case
            when deliveries.delivery in ('failed', 'empty') then 0
            -- A retrieval inside a tool reaches the model as that tool's result.
            when calls.is_nested and coalesce(calls.placed_chars, 0) = 0 then 0
            else deliveries.delivered_chars
        end as placed_chars,
        case when deliveries.delivery <> 'dropped' then calls.system_placed_chars end as in_system
    from {{ ref('stg_lanewatch__trace_calls') }} as calls
    inner join {{ ref('int_lanewatch__deliveries') }} as deliveries
        on calls.trace_id = deliveries.trace_id and calls.call_id = deliveries.call_id
),

traced_days as (
    select
        lane,
        stack,
        cast(first_at as date) as day,
        case when count(placed_chars) = count(*) then sum(placed_chars) end as placed_chars
    from traced_calls
    where first_at > {{ lanewatch.window_start('usage') }}
    group by lane, stack, cast(first_at as date)
),

in_system as (
    select
        turns.system_lane as lane,
        turns.stack,
        cast(turns.started_at as date) as day,
        sum(traced_calls.in_system) as chars
    from traced_calls
    inner join {{ ref('stg_lanewatch__trace_turns') }} as turns
        on traced_calls.turn_id = turns.turn_id
    where turns.started_at > {{ lanewatch.window_start('usage') }}
    group by turns.system_lane, turns.stack, cast(turns.started_at as date)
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
        end as placed_chars,
        max(peak_chars) as peak_chars,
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
    cast(case
        when traced_days.lane is not null then traced_days.placed_chars
        else days.placed_chars - least(coalesce(in_system.chars, 0), days.placed_chars)
    end as bigint) as additive_chars,
    days.unit,
    cast(ceil(days.chars * 1.0 / days.chars_per_unit) as bigint) as amount,
    days.budget_limit as budget,
    case when without_states.lane is null then days.failures end as failures,
    case when without_states.lane is null then days.evictions end as evictions,
    days.evicted_tokens,
    days.turns_over_budget,
    cast(ceil(days.peak_chars * 1.0 / days.chars_per_unit) as bigint) as peak_amount
from days
left join without_states
    on days.lane = without_states.lane and coalesce(days.stack, '') = without_states.stack
{% for other in ['traced_days', 'in_system'] %}
    left join {{ other }}
        on
            days.lane = {{ other }}.lane and days.stack = {{ other }}.stack
            and days.day = {{ other }}.day
{% endfor %}
