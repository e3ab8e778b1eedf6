-- The traces as rows of stg_lanewatch__events: a turn's start, system prompt, calls and end.

{{ config(enabled=lanewatch.is_standalone()) }}

with turns as (
    select * from {{ ref('stg_lanewatch__trace_turns') }}
),

steps as (
    select
        turn_id,
        stack,
        version,
        model,
        'start' as event_type,
        started_at as occurred_at
    from turns

    union all by name

    select
        turn_id,
        stack,
        version,
        model,
        'end' as event_type,
        ended_at as occurred_at
    from turns
    where is_whole

    union all by name

    -- Where content is off, a stack that is known to send a system prompt has one of unknown size.
    select
        turn_id,
        stack,
        version,
        model,
        'inject' as event_type,
        started_at as occurred_at,
        system_lane as lane,
        system_chars as chars
    from turns
    qualify coalesce(has_system, bool_or(has_system) over (partition by stack))

    union all by name

    select
        turn_id,
        stack,
        version,
        model,
        'inject' as event_type,
        called_at as occurred_at,
        lane,
        chars,
        is_failed,
        is_nested,
        case when not is_tool then items_fetched end as items
    from {{ ref('stg_lanewatch__trace_calls') }}
)

select
    '' as install_id,
    turn_id,
    occurred_at,
    occurred_at as partition_at,
    case when event_type = 'inject' then 'inject' else 'turn/' || event_type end as kind,
    event_type,
    lane,
    stack as source,
    stack as recorded_stack,
    chars,
    items,
    version,
    model,
    coalesce(is_failed, false) as is_failed,
    coalesce(is_nested, false) as is_nested,
    false as is_over_budget,
    false as is_evicted,
    false as is_unlogged,
    false as is_gone,
    false as is_garbled,
    false as is_state_unknown,
    false as is_lane_unknown,
    false as has_bad_value
from steps
