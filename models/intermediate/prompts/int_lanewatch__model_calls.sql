-- One row per kept call of a model, with its turn and what came of it. The other models of this
-- folder judge its prompt.

{{ config(enabled=lanewatch.has_input('traces')) }}

{# A retry in a trace of its own comes within this long, with the same request. #}
{% set retry_seconds = 300 %}
{# Where the failed request was not recorded, it must come sooner than a user's next message. #}
{% set blind_retry_seconds = 20 %}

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
        {% for name, alike in [
            ('call', ''), ('request', ', calls.request_chars, calls.history_chars'),
        ] %}
            min({{ lanewatch.epoch_seconds('calls.accepted_at') }})
                over (
                    partition by turns.stack, turns.conversation_id, calls.agent{{ alike }}
                    order by calls.called_at desc, calls.turn_id desc, calls.model_call_id desc
                    rows unbounded preceding
                )
            - {{ lanewatch.epoch_seconds('calls.called_at') }} as seconds_to_next_{{ name }},
        {% endfor %}
        max(calls.accepted_at) over (partition by calls.turn_id, calls.agent, calls.is_nested)
            as last_accepted_in_turn
    from calls
    left join turns on calls.turn_id = turns.turn_id
),

judged as (
    select
        *,
        case
            when is_failed and is_cancelled then 'cant_tell/cancelled'
            when is_failed and last_accepted_in_turn >= called_at then 'failed/retried'
            when
                is_failed and request_chars is not null
                and seconds_to_next_request <= {{ retry_seconds }} then 'failed/retried'
            -- With no conversation either, an agent's next turn may be anyone's.
            when
                is_failed and request_chars is null
                and seconds_to_next_call <= {{ blind_retry_seconds }}
                and (conversation_id is not null or agent is null) then 'failed/retried'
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
