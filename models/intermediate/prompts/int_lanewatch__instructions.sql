-- One row per model call whose prompt was recorded whole: does it have its agent's instructions?
-- A caller is an agent with one set of tools. One that never had instructions has lost none.

{{ config(enabled=lanewatch.has_input('traces'), materialized='ephemeral') }}

{# This many calls show that a caller has instructions as a rule. #}
{% set usual_calls = 5 %}
{# It means to have them on follow-ups if this share of its first prompts does. #}
{% set opening_share = 0.9 %}
{# Calls that change from having to lacking more often than this are of two callers. #}
{% set most_breaks = 2 %}
{# This many answers that a later prompt carries on from were the agent's, and no helper's. #}
{% set continued_calls = 3 %}

{% set chars_per_token = lanewatch.chars_per_token() %}
{% set caller = 'stack, agent, is_nested, offers_checksum' %}
{% set in_order = 'order by called_at, turn_id, model_call_id' %}
{% set so_far = in_order ~ ' rows unbounded preceding' %}

with calls as (
    select
        *,
        system_chars > 0 as has_system,
        history_chars > 0 as is_follow_up,
        request_chars + history_chars as message_chars,
        case when result_chars = 0 then input_tokens - prompt_chars / {{ chars_per_token }}e0 end
            as unrecorded_tokens
    from {{ ref('int_lanewatch__model_calls') }}
    where
        accepted_at is not null and is_recorded_whole
        and (system_chars > 0 or (system_chars = 0 and not coalesce(has_stored_input, false)))
),

compared as (
    select
        *,
        bool_or(has_system) over (partition by turn_id, {{ caller }} {{ so_far }}) as had_in_turn,
        lag(has_system) over (partition by turn_id, agent, is_nested {{ in_order }}) as last_had,
        bool_or(has_system) over (partition by turn_id, is_nested) as turn_has_system,
        count(nullif(has_system, false)) over (partition by {{ caller }} {{ so_far }})
            as calls_that_had,
        not has_system
        and lag(has_system) over (partition by {{ caller }}, is_follow_up {{ in_order }})
            as is_break,
        not has_system and conversation_id is not null
        and lag(is_follow_up and not has_system) over in_conversation
        and lag(reply_chars) over in_conversation = last_answer_chars as is_continued,
        avg(case when is_follow_up then null when has_system then 1e0 else 0e0 end) over by_caller
            as opening_share,
        avg(nullif(system_chars, 0)) over by_caller as usual_chars,
        min(nullif(system_chars, 0)) over by_caller as fixed_chars,
        -- What the calls with no instructions have more of than the others.
        {% for name, pick in [('message_chars', 'min'), ('unrecorded_tokens', 'avg')] %}
            ({{ pick }}(case when not has_system then {{ name }} end) over by_release)
            - ({{ pick }}(case when has_system then {{ name }} end) over by_caller)
                as more_{{ name }},
        {% endfor %}
        avg(nullif(system_chars, 0)) over (partition by turn_id, agent, is_nested) as turn_chars
    from calls
    window
        by_caller as (partition by {{ caller }}),
        by_release as (partition by {{ caller }}, version, model, is_follow_up),
        in_conversation as (partition by {{ caller }}, conversation_id {{ in_order }})
),

counted as (
    select
        *,
        agent is not null or offers_checksum is not null as is_known_caller,
        version is not null
        and not bool_or(has_system) over (partition by {{ caller }}, version) as is_release_without,
        count(nullif(is_break, false)) over (partition by {{ caller }}, is_follow_up) as breaks,
        count(nullif(is_continued, false)) over (partition by {{ caller }}) as continued_calls,
        -- Instructions may go in the user's message, or in a field that is not recorded.
        not is_follow_up and (
            more_message_chars >= 0.8 * fixed_chars or more_unrecorded_tokens >= fixed_chars / 8e0
        ) as shows_them_elsewhere
    from compared
)

select
    *,
    coalesce(turn_chars, usual_chars) as lost_chars,
    case
        when has_system then 'present'
        when step_chars > 0 and offers_checksum is not null and had_in_turn then 'lost/after_result'
        when ends_with_result and offers_checksum is null and last_had then 'lost/after_result'
        when calls_that_had = 0 then 'never_had'
        when offers_checksum is null and turn_has_system then 'helper'
        when bool_or(shows_them_elsewhere) over (partition by {{ caller }}, version, model)
            then 'elsewhere'
        when
            is_follow_up and opening_share >= {{ opening_share }}
            and (is_known_caller or continued_calls >= {{ continued_calls }})
            then 'lost/on_follow_up'
        -- Two jobs with neither a name nor tools may run one after the other.
        when not (is_known_caller or is_release_without or continued_calls >= {{ continued_calls }})
            then 'helper'
        when breaks <= {{ most_breaks }} and calls_that_had >= {{ usual_calls }}
            then
                case
                    when is_follow_up and opening_share >= {{ opening_share }}
                        then 'lost/on_follow_up'
                    else 'lost/altogether'
                end
        -- They may be optional, so only a change of this share is a fault.
        when is_known_caller then 'absent'
        else 'helper'
    end as instructions
from counted
