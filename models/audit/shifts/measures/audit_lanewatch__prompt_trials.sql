-- One row per measure of prompts, subject and turn that could show its fault: whether it does, in
-- which way, and by how many characters.

{{ config(enabled=lanewatch.has_input('traces')) }}

{% set of_turn = 'stack, turn_id, called_at, version, model, slices' %}

with instructions as (
    select * from {{ ref('int_lanewatch__instructions') }}
    where instructions not in ('never_had', 'helper')
),

histories as (
    select * from {{ ref('int_lanewatch__histories') }}
),

cuts as (
    select * from {{ ref('int_lanewatch__prompt_cuts') }}
),

-- A failed call may name no model. It is that of its agent, if the agent has only one.
named_calls as (
    select
        *,
        coalesce(
            model,
            case
                when min(model) over by_agent = max(model) over by_agent
                    then min(model) over by_agent
            end,
            'unknown'
        ) as asked_model
    from {{ ref('int_lanewatch__model_calls') }}
    where verdict <> 'cant_tell/cancelled'
    window by_agent as (partition by stack, agent)
),

calls as (
    select
        {{ of_turn }},
        asked_model,
        verdict = 'failed' as has_failed,
        {{ lanewatch.epoch_seconds('called_at') }} as called_second,
        lag({{ lanewatch.epoch_seconds('called_at') }}) over (
            partition by stack, asked_model order by called_at, turn_id, model_call_id
        ) as previous_second
    from named_calls
),

failed_models as (
    select
        stack as failed_stack,
        asked_model as failed_model,
        max(called_second) + greatest(max(called_second - previous_second), 86400) as due_second
    from calls
    group by stack, asked_model
    having bool_or(has_failed)
),

-- A model that has rested for longer than ever, and for a day, has been replaced. The calls of the
-- others then end its fault. Failures of an unknown model are a share of all the stack's turns.
attempts as (
    select
        {{ of_turn }},
        asked_model,
        has_failed
    from calls

    union all

    select
        {{ of_turn }},
        failed_models.failed_model as asked_model,
        false as has_failed
    from calls
    inner join failed_models on calls.stack = failed_models.failed_stack
    where
        (calls.called_second > failed_models.due_second or failed_models.failed_model = 'unknown')
        and not calls.has_failed
),

{% set no_text = lanewatch.null_as('text') %}
{#- Each measure: its rows, its lane, what its subject ends in, when a row is bad, and the
    characters at stake. -#}
{% set measures = [
    ('turns_losing_instructions', "instructions where instructions <> 'absent'",
        'system_lane', 'system_lane', "instructions like 'lost/%'", 'lost_chars'),
    ('turns_without_instructions', 'instructions',
        'system_lane', 'system_lane', "instructions not in ('present', 'elsewhere')", 'lost_chars'),
    ('turns_without_history', "histories where history in ('carried', 'held_by_provider', 'summarised', 'lost')",
        "'history'", "'history'", "history = 'lost'", 'earlier_chars'),
    ('turns_repeating_history', 'histories where is_repeated is not null',
        "'history'", "'history'", 'is_repeated', 'extra_chars'),
    ('turns_with_cut_prompt', 'cuts', no_text, none, 'is_cut', 'lost_chars'),
    ('turns_with_failed_model', 'attempts', no_text, 'asked_model', 'has_failed', lanewatch.null_as('bigint')),
] %}
{#- What else is known of a turn. A finding has these words if its bad turns agree. -#}
{% set details = {
    'turns_losing_instructions': "case instructions when 'lost/after_result' then 'after a tool result'"
        ~ " when 'lost/on_follow_up' then 'on a follow-up' end",
    'turns_without_instructions': "case when instructions = 'elsewhere' then instructions end",
    'turns_with_cut_prompt': lanewatch.words('({token_limit} tokens at most)'),
    'turns_with_failed_model': 'asked_model',
} %}
trials as (
    {% for name, rows, lane, ending, is_bad, chars in measures %}
        select
            '{{ name }}' as measure,
            stack{{ " || '/' || " ~ ending if ending }} as subject,
            {{ lane }} as lane,
            {{ of_turn }},
            coalesce({{ is_bad }}, false) as is_bad,
            cast(round({{ chars }}) as bigint) as chars,
            {{ details.get(name, no_text) }} as detail
        from {{ rows }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    measure,
    subject,
    turn_id,
    '' as install_id,
    min(stack) as source,
    {% for name in ['stack', 'lane', 'version', 'slices'] %}
        min({{ name }}) as {{ name }},
    {% endfor %}
    coalesce(min(case when is_bad then model end), min(model)) as model,
    min(called_at) as first_at,
    max(called_at) as last_at,
    bool_or(is_bad) as is_bad,
    max(case when is_bad then chars end) as chars,
    case when bool_or(is_bad) then min(case when is_bad then detail end) else min(detail) end
        as detail
from trials
group by measure, subject, turn_id
