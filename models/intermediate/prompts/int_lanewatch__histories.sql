-- One row per turn with a recorded prompt: does it carry the earlier turns of its conversation, and
-- only once? A turn is a follow-up if the same agent has answered in that conversation before.

{{ config(enabled=lanewatch.has_input('traces'), materialized='ephemeral') }}

{# A summary adds at least this much to the conversation's first prompt... #}
{% set summary_chars, summary_tokens = 30, 8 %}
{# ...on this share of the follow-ups. By chance alone, under half are longer. #}
{% set summary_share = 0.75 %}
{# A job that reuses an id has few conversations, or ones this many times as long as a chat's. #}
{% set least_conversations, longer_factor = 3, 3 %}
{# No history expires within this long. #}
{% set least_pause_seconds = 60 %}
{# People repeat replies such as "yes, please", and may be given the same answer. #}
{% set short_request_chars = 20 %}

{% set in_order = 'order by called_at, turn_id' %}
{#- Where a summary or a history that the provider holds would show, and by how much. -#}
{% set sizes = {
    'system_chars': summary_chars, 'opening_chars': summary_chars, 'own_chars': summary_chars,
    'opening_tokens': summary_tokens,
} %}

with calls as (
    select
        *,
        -- A router or a summariser has no tools, and little in the way of instructions.
        row_number() over (
            partition by turn_id
            order by
                offers_checksum is null asc, system_chars desc nulls last, called_at asc,
                model_call_id asc
        ) as importance,
        row_number() over (partition by turn_id order by called_at, model_call_id) as place,
        row_number() over (partition by turn_id order by called_at desc, model_call_id desc)
            as place_from_end,
        row_number() over (
            partition by turn_id
            order by extra_copies desc nulls last, exchanges desc nulls last, model_call_id asc
        ) as fullness
    from {{ ref('int_lanewatch__model_calls') }}
    where accepted_at is not null and not coalesce(is_nested, false)
),

fetched as (
    select
        turn_id,
        sum(chars) as chars
    from {{ ref('stg_lanewatch__trace_calls') }}
    where not is_tool
    group by turn_id
),

turns as (
    select
        turn_id,
        {% for name in ['trace_id', 'stack', 'conversation_id', 'version', 'slices', 'called_at'] %}
            min({{ name }}) as {{ name }},
        {% endfor %}
        {% for name in [
            'agent', 'model', 'offers_checksum', 'system_checksum', 'system_chars', 'request_chars',
        ] %}
            max(case when importance = 1 then {{ name }} end) as {{ name }},
        {% endfor %}
        {% for name in [
            'exchanges', 'last_answer_chars', 'repeated_exchanges', 'repeated_request_chars',
            'extra_copies', 'extra_chars',
        ] %}
            max(case when fullness = 1 then {{ name }} end) as {{ name }},
        {% endfor %}
        max(case when place_from_end = 1 then reply_chars end) as reply_chars,
        -- An agent that answers through a tool closes no exchange.
        max(history_chars + case when place = 1 then step_chars + result_chars else 0 end)
            as carried_chars,
        sum(case when step_chars = 0 then system_chars + request_chars end) as opening_chars,
        sum(case when step_chars = 0 then input_tokens end) as opening_tokens,
        bool_and(is_recorded_whole) as is_recorded_whole,
        coalesce(bool_or(has_stored_input), false) as has_stored_input
    from calls
    group by turn_id
),

numbered as (
    select
        turns.*,
        turns.opening_chars - coalesce(fetched.chars, 0) as own_chars,
        coalesce(turns.conversation_id, turns.turn_id) as conversation,
        coalesce(
            turns.agent,
            {{ lanewatch.to_text('coalesce(turns.system_checksum, turns.offers_checksum)') }},
            ''
        ) as speaker,
        row_number() over (
            partition by turns.stack, coalesce(turns.conversation_id, turns.turn_id)
            order by turns.called_at, turns.turn_id
        ) as turn_number
    from turns
    left join fetched on turns.turn_id = fetched.turn_id
),

followed as (
    select
        *,
        coalesce(lag(trace_id) over earlier <> trace_id, false) as is_follow_up,
        {{ lanewatch.epoch_seconds('called_at') }}
        - (lag({{ lanewatch.epoch_seconds('called_at') }}) over earlier) as pause,
        -- Examples that stand in every prompt are no history.
        carried_chars > 0 and (
            carried_chars <> coalesce(first_value(carried_chars) over earlier, 0)
            or coalesce(last_answer_chars = lag(reply_chars) over earlier, false)
        ) as is_carried,
        {% for name, least in sizes.items() %}
            {{ name }} - (first_value({{ name }}) over earlier) >= {{ least }}
                as has_more_{{ name }},
        {% endfor %}
        (sum(request_chars + coalesce(reply_chars, 0)) over earlier)
        - request_chars - coalesce(reply_chars, 0) as earlier_chars,
        exchanges - turn_number - (first_value(exchanges - turn_number) over earlier)
            as exchanges_over_turns
    from numbered
    window earlier as (partition by stack, conversation, speaker {{ in_order }})
),

-- How each agent of each stack holds its conversations.
habits as (
    select
        stack,
        speaker,
        min(agent) as agent,
        min(system_checksum) as system_checksum,
        min(offers_checksum) as offers_checksum,
        count(distinct conversation) as conversations,
        1e0 * count(*) / count(distinct conversation) as follow_ups_each,
        min(case when is_carried then called_at end) as first_carried_at,
        max(case when is_carried then pause end) as longest_pause
    from followed
    where is_follow_up
    group by stack, speaker
),

-- The signs by which an agent is known elsewhere. Names such as "agent" are everywhere, so a name
-- alone counts only where there is nothing else.
signs as (
    {% for sign, condition in [
        ("'itself/' || stack || '/' || speaker", 'true'),
        ("'instructions/' || " ~ lanewatch.to_text('system_checksum'), 'system_checksum is not null'),
        ("'tools/' || " ~ lanewatch.to_text('offers_checksum') ~ " || '/' || coalesce(agent, '')",
            'offers_checksum is not null'),
        ("'name/' || speaker", 'system_checksum is null and offers_checksum is null'),
    ] %}
        select
            *,
            {{ sign }} as sign,
            {{ 'true' if loop.first else 'false' }} as is_itself
        from habits
        where {{ condition }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

carriers as (
    select
        sign,
        stack,
        min(first_carried_at) as first_carried_at,
        max(longest_pause) as longest_pause,
        max(follow_ups_each) as follow_ups_each
    from signs
    where first_carried_at is not null
    group by sign, stack
),

-- An agent is expected to carry history once it has, or if it does in another stack.
expectations as (
    select
        own.stack as expected_stack,
        own.speaker as expected_speaker,
        bool_or(other.stack <> own.stack) as is_carried_elsewhere,
        min(other.first_carried_at) as first_carried_at,
        greatest(max(other.longest_pause), {{ least_pause_seconds }}) as longest_pause
    from signs as own
    inner join carriers as other on own.sign = other.sign
    where
        own.is_itself or (
            own.conversations >= {{ least_conversations }}
            and own.follow_ups_each <= {{ longer_factor }} * other.follow_ups_each
        )
    group by own.stack, own.speaker
),

weighed as (
    select
        followed.*,
        followed.pause <= expectations.longest_pause
        and (
            expectations.is_carried_elsewhere or followed.called_at > expectations.first_carried_at
        ) as is_expected,
        {% for name in sizes %}
            avg(case when followed.has_more_{{ name }} then 1e0 else 0e0 end) over alike
            >= {{ summary_share }} {{ 'or' if not loop.last }}
        {% endfor %}
            as has_stand_in,
        max(followed.exchanges_over_turns) over (
            partition by followed.stack, followed.conversation, followed.speaker
            order by followed.called_at, followed.turn_id rows unbounded preceding
        ) as most_over_turns
    from followed
    left join expectations
        on
            followed.stack = expectations.expected_stack
            and followed.speaker = expectations.expected_speaker
    window alike as (
        partition by
            followed.stack, followed.speaker, followed.version, followed.is_follow_up,
            followed.is_carried, followed.is_recorded_whole, followed.has_stored_input
    )
)

select
    *,
    case
        when not is_follow_up then 'no_follow_up'
        when is_carried then 'carried'
        when has_stored_input then 'held_by_provider'
        when not is_recorded_whole then 'cant_tell'
        when not coalesce(is_expected, false) then 'not_expected'
        when has_stand_in then 'summarised'
        when has_more_system_chars then 'cant_tell'
        else 'lost'
    end as history,
    case
        when coalesce(exchanges, 0) = 0 then null
        when exchanges_over_turns > 0 and extra_copies = exchanges_over_turns then true
        when repeated_request_chars <= {{ short_request_chars }} * repeated_exchanges then false
        -- What was really said twice took two turns.
        when is_follow_up then most_over_turns > 0 and 2 * extra_copies >= exchanges_over_turns
        -- With no turns to count, several exchanges must be copied, and be a third of all.
        else repeated_exchanges >= 2 and 3 * extra_copies >= exchanges
    end as is_repeated
from weighed
