-- One row per stack, day and lane of the traces, and one for what belongs to no lane: how much of
-- it the answered model calls read. A stack that has recorded prompts is judged by those alone.

{{ config(enabled=lanewatch.has_input('traces')) }}

{% set chars_per_token = lanewatch.chars_per_token() %}

with turns as (
    select
        turn_id,
        stack,
        coalesce(conversation_id, turn_id) as conversation_id,
        cast(started_at as date) as day
    from {{ ref('stg_lanewatch__trace_turns') }}
    where
        started_at > {{ lanewatch.window_start('liveness') }}
        and started_at <= {{ lanewatch.as_of() }}
),

offers as (
    select * from {{ ref('stg_lanewatch__trace_offers') }}
    where is_offered
),

answered as (
    select
        turns.*,
        calls.called_at,
        calls.has_stored_input,
        calls.input_tokens,
        calls.system_chars,
        calls.history_chars,
        calls.definition_chars,
        case when calls.is_recorded_whole then calls.prompt_chars end as recorded_chars
    from {{ ref('int_lanewatch__model_calls') }} as calls
    inner join turns on calls.turn_id = turns.turn_id
    where not coalesce(calls.is_failed, false)
),

with_tools as (
    select distinct stack from {{ ref('stg_lanewatch__trace_calls') }}
    where is_tool
),

stacks as (
    select
        answered.stack,
        count(answered.recorded_chars) > 0 as has_recorded_prompts,
        count(answered.definition_chars) = 0 and count(with_tools.stack) > 0 as lacks_definitions
    from answered
    left join with_tools on answered.stack = with_tools.stack
    group by answered.stack
),

prompts as (
    select
        answered.*,
        coalesce(
            answered.recorded_chars is null or answered.has_stored_input
            or stacks.lacks_definitions,
            false
        ) as is_partial
    from answered
    inner join stacks on answered.stack = stacks.stack
    where answered.recorded_chars is not null or not stacks.has_recorded_prompts
),

prompted_turns as (
    select
        turn_id,
        conversation_id,
        stack,
        day,
        count(*) as prompts
    from prompts
    group by turn_id, conversation_id, stack, day
),

calls as (
    select
        prompted_turns.turn_id,
        prompted_turns.conversation_id,
        prompted_turns.stack,
        prompted_turns.day,
        calls.lane,
        calls.called_at,
        calls.delivered_chars is not null and not calls.is_tool as is_injected,
        case
            when deliveries.delivery = 'dropped' then 0
            when calls.chars_read > 0 or deliveries.delivery <> 'cant_tell' then calls.chars_read
            when deliveries.reason = 'no_later_model_call' then 0
        end as chars_read,
        case when deliveries.delivery <> 'dropped' then calls.system_chars_read end as in_system,
        case
            when calls.chars_read is not null then null
            when calls.is_nested or deliveries.delivery in ('failed', 'empty') then 0
            else deliveries.delivered_chars
        end as stated_chars
    from {{ ref('stg_lanewatch__trace_calls') }} as calls
    inner join {{ ref('int_lanewatch__deliveries') }} as deliveries
        on calls.trace_id = deliveries.trace_id and calls.call_id = deliveries.call_id
    inner join prompted_turns on calls.turn_id = prompted_turns.turn_id
),

{% set step = 'stack, day, conversation_id, turn_id, called_at' %}
steps as (
    select
        {{ step }},
        0 as is_prompt,
        lane,
        is_injected,
        stated_chars
    from calls
    where stated_chars is not null and chars_read is null

    union all

    select
        {{ step }},
        1 as is_prompt,
        {{ lanewatch.null_as('text') }} as lane,
        false as is_injected,
        {{ lanewatch.null_as('bigint') }} as stated_chars
    from prompts
),

-- Where a size is only stated, a result is read until its turn ends. An injection is read until its
-- conversation ends, or its lane injects again in a later turn. After that, both are history.
followed as (
    select
        *,
        case
            when is_injected
                then sum(is_prompt) over (
                    partition by stack, conversation_id order by called_at desc, is_prompt asc
                )
            else sum(is_prompt) over (partition by turn_id order by called_at desc, is_prompt asc)
        end as later_prompts
    from steps
),

stated as (
    select
        stack,
        day,
        lane,
        sum(stated_chars * later_prompts) - case
            when is_injected
                then sum(stated_chars) * coalesce(lead(max(later_prompts)) over (
                    partition by stack, conversation_id, lane, is_injected
                    order by min(called_at), turn_id
                ), 0)
            else 0
        end as chars_read
    from followed
    where is_prompt = 0
    group by stack, day, conversation_id, turn_id, lane, is_injected
),

{% set unknown = lanewatch.null_as('bigint') %}
{% set definitions %}
    coalesce(offers.definition_chars_read, offers.definition_chars * prompted_turns.prompts)
{% endset %}
of_lanes as (
    select
        stack,
        day,
        lane,
        chars_read,
        in_system,
        {{ unknown }} as definition_chars,
        case when chars_read is null and stated_chars is null then 1 else 0 end as unsized_uses
    from calls

    union all

    select
        stack,
        day,
        lane,
        cast(greatest(chars_read, 0) as bigint) as chars_read,
        0 as in_system,
        {{ unknown }} as definition_chars,
        0 as unsized_uses
    from stated

    union all

    select
        prompted_turns.stack,
        prompted_turns.day,
        offers.lane,
        cast(sum({{ definitions }}) as bigint) as chars_read,
        0 as in_system,
        cast(sum({{ definitions }}) as bigint) as definition_chars,
        count(*) - count(offers.definition_chars) as unsized_uses
    from offers
    inner join prompted_turns on offers.turn_id = prompted_turns.turn_id
    group by prompted_turns.stack, prompted_turns.day, offers.lane
),

lane_totals as (
    select
        stack,
        day,
        sum(chars_read) as chars_read,
        sum(in_system) as in_system
    from of_lanes
    group by stack, day
),

-- What a record leaves out of a prompt is worked out from the prompt's tokens.
prompt_totals as (
    select
        stack,
        day,
        count(*) as prompts,
        count(*) * avg(greatest(
            recorded_chars, case when is_partial then input_tokens * {{ chars_per_token }} end
        )) as chars_read,
        count(*) * avg(input_tokens) as tokens,
        sum(system_chars) as system_chars,
        sum(history_chars) as history_chars,
        bool_or(is_partial and input_tokens is not null) as is_size_estimate,
        bool_or(input_tokens is not null) or not bool_or(is_partial) as is_whole_prompt
    from prompts
    group by stack, day
),

{% set own_system %}
    greatest(coalesce(prompt_totals.system_chars, 0) - coalesce(lane_totals.in_system, 0), 0)
{% endset %}
days as (
    select
        prompt_totals.*,
        {{ own_system }} as own_system_chars,
        round(prompt_totals.chars_read) - coalesce(lane_totals.chars_read, 0) - {{ own_system }}
            as other_chars
    from prompt_totals
    left join lane_totals
        on prompt_totals.stack = lane_totals.stack and prompt_totals.day = lane_totals.day
),

standing_parts as (
    select
        traced.name,
        case when traced.name <> 'none' then {{ lanewatch.traced_lane('traced.name') }} end as lane
    from ({{ lanewatch.literal_rows(
        {'name': 'text'}, [['system'], ['history'], ['none']]
    ) }}) as traced
),

-- A document that stands among the earlier messages is its lane's, and not the history's.
of_prompts as (
    select
        days.stack,
        days.day,
        standing_parts.lane,
        case
            when standing_parts.name = 'system' then days.own_system_chars
            when days.other_chars is null then null
            when standing_parts.name = 'history'
                then least(coalesce(days.history_chars, 0), greatest(days.other_chars, 0))
            else greatest(days.other_chars - coalesce(days.history_chars, 0), 0)
        end as chars_read
    from days
    cross join standing_parts
),

parts as (
    select
        stack,
        day,
        lane,
        chars_read,
        definition_chars,
        unsized_uses
    from of_lanes

    union all

    select
        stack,
        day,
        lane,
        cast(chars_read as bigint) as chars_read,
        {{ unknown }} as definition_chars,
        0 as unsized_uses
    from of_prompts
    where chars_read > 0 or lane is null
)

select
    parts.stack,
    parts.day,
    parts.lane,
    days.prompts,
    cast(sum(parts.chars_read) as bigint) as chars,
    cast(sum(parts.definition_chars) as bigint) as definition_chars,
    cast(round(
        1e0 * days.tokens * sum(parts.chars_read)
        / nullif(sum(sum(parts.chars_read)) over (partition by parts.stack, parts.day), 0)
    ) as bigint) as tokens,
    cast(sum(parts.unsized_uses) as bigint) as unsized_uses,
    days.is_size_estimate and parts.lane is null as is_size_estimate,
    days.is_whole_prompt
from parts
inner join days on parts.stack = days.stack and parts.day = days.day
group by
    parts.stack, parts.day, parts.lane, days.prompts, days.tokens, days.is_size_estimate,
    days.is_whole_prompt
