-- One row per turn in the traces. A turn is whole once its outermost span has arrived. If that span
-- is never exported, the turn is whole when no other parent is missing and it has had time to end.
-- Rows of one turn that differ in their times were measured from different parts of its trace.

{{ config(enabled=lanewatch.has_input('traces')) }}

with parts as (
    {{ lanewatch.trace_rows('trace_turns') }}
),

offering as (
    select distinct turn_id from {{ ref('stg_lanewatch__trace_offers') }}
    where is_offered
),

-- A call that cannot be read, or was not exported, may have been of any lane.
with_unreadable_calls as (
    select turn_id from ({{ lanewatch.trace_rows('trace_calls') }}) as calls
    where lane is null or call_id is null
    union
    select turn_id from {{ ref('stg_lanewatch__blind_spots') }}
    where lane_kind = '*'
),

turns as (
    select
        turn_id,
        -- The part with the model calls speaks for the turn.
        {% for name in ['stack', 'version', 'model', 'conversation_id'] %}
            coalesce(max(case when has_model_call then {{ name }} end), max({{ name }}))
                as {{ name }},
        {% endfor %}
        min(trace_id) as trace_id,
        min(store) as store,
        {{ lanewatch.merged_slices('slices') }} as slices,
        min(started_at) as started_at,
        coalesce(max(ended_at), max(started_at)) as ended_at,
        coalesce(bool_or(has_model_call), true) as has_model_call,
        bool_and(is_closed) as is_closed,
        max(missing_parents) as missing_parents,
        case
            when bool_or(has_system) or count(has_system) = count(*) then bool_or(has_system)
        end as has_system,
        max(system_chars) as system_chars,
        max(unrendered_chars) as unrendered_chars,
        coalesce(bool_or(shows_asks), false) as shows_asks,
        coalesce(min(started_at) < max(started_at) or min(ended_at) < max(ended_at), false)
            as is_divided
    from parts
    where turn_id is not null
    group by turn_id
),

system_prompt as (
    select {{ lanewatch.traced_lane('traced.name') }} as lane
    from ({{ lanewatch.literal_rows({'name': 'text'}, [['system']]) }}) as traced
)

select
    turns.turn_id,
    turns.trace_id,
    turns.conversation_id,
    turns.store,
    coalesce(turns.stack, 'unknown_service') as stack,
    turns.version,
    turns.model,
    turns.slices,
    turns.started_at,
    turns.ended_at,
    turns.has_model_call,
    turns.has_system,
    turns.system_chars,
    turns.unrendered_chars,
    system_prompt.lane as system_lane,
    offering.turn_id is not null as shows_offers,
    turns.shows_asks,
    turns.is_divided,
    case
        when not turns.has_model_call or turns.is_divided then false
        when with_unreadable_calls.turn_id is not null then false
        when turns.is_closed then true
        when coalesce(turns.missing_parents = 1, turns.is_closed is null)
            then coalesce(turns.ended_at <= {{ lanewatch.settled_at() }}, false)
        else false
    end as is_whole
from turns
cross join system_prompt
left join offering on turns.turn_id = offering.turn_id
left join with_unreadable_calls on turns.turn_id = with_unreadable_calls.turn_id
