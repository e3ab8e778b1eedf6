-- The traces as rows of stg_lanewatch__events: a turn's start, system prompt, calls and end.

{{ config(enabled=lanewatch.has_input('traces')) }}

{% set of_turn = 'turn_id, conversation_id, store, stack, version, model, slices' %}

with turns as (
    select
        *,
        bool_or(has_system) over (partition by stack) as stack_has_system
    from {{ ref('stg_lanewatch__trace_turns') }}
),

calls as (
    select * from {{ ref('stg_lanewatch__trace_calls') }}
),

marks as (
    {{ lanewatch.literal_rows({'event_type': 'text'}, [['start'], ['inject'], ['end']]) }}
)

select
    {{ of_turn }},
    marks.event_type,
    case when marks.event_type = 'end' then turns.ended_at else turns.started_at end as occurred_at,
    case when marks.event_type = 'inject' then turns.system_lane end as lane,
    case when marks.event_type = 'inject' then turns.system_chars end as chars,
    false as is_failed,
    false as is_nested,
    {{ lanewatch.null_as('bigint') }} as items
from turns
cross join marks
where
    marks.event_type = 'start'
    -- Where content is off, a stack that is known to send a system prompt has one of unknown size.
    or (marks.event_type = 'inject' and coalesce(turns.has_system, turns.stack_has_system))
    or (marks.event_type = 'end' and turns.is_whole)

union all

select
    {{ of_turn }},
    'inject' as event_type,
    called_at as occurred_at,
    lane,
    chars,
    coalesce(is_failed, false) as is_failed,
    coalesce(is_nested, false) as is_nested,
    case when not is_tool then items_fetched end as items
from calls
