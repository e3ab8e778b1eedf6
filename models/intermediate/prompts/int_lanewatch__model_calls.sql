-- One row per kept call of a model, with its turn and what came of it. The other models of this
-- folder judge its prompt.

{# A retry in a trace of its own comes within this long, with the same request. #}
{% set retry_minutes = 5 %}
{% set by_request = 'calls.agent, calls.request_chars, calls.history_chars' %}

with turns as (
    select * from {{ ref('stg_lanewatch__trace_turns') }}
),

calls as (
    select
        *,
        case when not coalesce(is_failed, false) then called_at end as accepted_at
    from {{ ref('stg_lanewatch__trace_model_calls') }}
    where turn_id is not null and model_call_id is not null and called_at <= {{ lanewatch.as_of() }}
),

placed as (
    select
        calls.*,
        coalesce(turns.stack, 'unknown_service') as stack,
        turns.conversation_id,
        turns.version,
        turns.slices,
        coalesce(turns.system_lane, 'system') as system_lane,
        calls.system_chars + calls.history_chars + calls.request_chars + calls.step_chars
        + calls.result_chars + coalesce(calls.definition_chars, 0) as prompt_chars,
        coalesce(calls.shows_input, calls.system_chars is not null)
        and not coalesce(calls.is_input_cut, false) as is_recorded_whole,
        max(calls.accepted_at) over (partition by calls.turn_id, calls.agent, calls.is_nested)
            as last_accepted_in_turn,
        min(calls.accepted_at) over (
            partition by turns.stack, turns.conversation_id, {{ by_request }}
            order by calls.called_at desc, calls.turn_id desc, calls.model_call_id desc
            rows unbounded preceding
        ) as next_accepted_alike
    from calls
    left join turns on calls.turn_id = turns.turn_id
),

judged as (
    select
        *,
        case
            when is_failed and is_cancelled then 'cant_tell/cancelled'
            when is_failed and last_accepted_in_turn >= called_at then 'failed/retried'
            -- An agent's turns that show neither a request nor a conversation all look alike.
            when
                is_failed
                and next_accepted_alike <= {{ lanewatch.add_minutes('called_at', retry_minutes) }}
                and (request_chars is not null or conversation_id is not null or agent is null)
                then 'failed/retried'
            when is_failed then 'failed'
            when reply_chars is not null or output_tokens > 0 then 'answered'
            else 'cant_tell/no_reply'
        end as verdict
    from placed
)

select
    *,
    {{ lanewatch.status_of('verdict') }} as outcome,
    {{ lanewatch.reason_of('verdict') }} as reason
from judged
