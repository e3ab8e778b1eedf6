-- One row per call of a tool, a retriever or a memory, with what was counted of its result in the
-- model inputs after it. A call that was measured twice keeps the row that saw such an input.

{{ config(enabled=lanewatch.has_input('traces')) }}

{% set counts = lanewatch.trace_roles().trace_calls.forms
    | reject('in', ['lane', 'has_missing_spans']) %}

with calls as (
    {{ lanewatch.distinct_trace_rows('trace_calls', best=['has_no_later_input']) }}
),

turns as (
    select * from {{ ref('stg_lanewatch__trace_turns') }}
),

divided as (
    select distinct trace_id from turns
    where is_divided
)

select
    {% for name in counts %}
        calls.{{ name }},
    {% endfor %}
    calls.store,
    {{ lanewatch.traced_lane('calls.lane') }} as lane,
    split_part(calls.lane, ':', 1) in ('tool', 'mcp', 'skill', 'agent') as is_tool,
    calls.has_missing_spans or divided.trace_id is not null as has_missing_spans,
    coalesce(turns.stack, 'unknown_service') as stack,
    turns.conversation_id,
    turns.version,
    turns.model,
    turns.slices
from calls
left join turns on calls.turn_id = turns.turn_id
left join divided on calls.trace_id = divided.trace_id
where calls.turn_id is not null and calls.call_id is not null and calls.lane is not null
