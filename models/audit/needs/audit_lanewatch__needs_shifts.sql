-- One row per thing that a rule can need of the past:
-- whether this build has it, and what to say if not.

with judged_rules as (
    select rule from {{ ref('audit_lanewatch__series') }}
    where has_baseline
    union
    select rule from {{ ref('audit_lanewatch__faults') }}
    where ended_at is null
)

{% for need, rule, without_it in [
    ('capture_baseline', 'capture_went_quiet', 'No source has dated saves on 4 days that had turns or saves from elsewhere.'),
    ('yield_baseline', 'yield_dropped', 'No source has 20 saves on 4 days, up to its latest, of which an empty one would show.'),
    ('memory_baseline', 'memories_stopped', 'No source has 20 saves on 4 days, some of which led to a memory, and no memories came beside turns.'),
    ('fact_baseline', 'facts_not_stored', 'No source has 20 saves on 4 days with a count of facts and memories that name them.'),
    ('count_baseline', 'yield_jumped', 'No source has 20 saves on 4 days with memories that name them.'),
    ('empty_baseline', 'lane_went_empty', 'No lane has 20 rows on 4 days with a size or a count of items.'),
    ('size_baseline', 'lane_size_shifted', 'No lane has a size or a count of items in 20 rows on 4 days.'),
    ('log_baseline', 'log_lossy', 'No source has 20 turns on 4 days.'),
] %}
    select
        '{{ need }}' as need,
        '{{ without_it }}' as without_it,
        exists(
            select 1 from judged_rules
            where rule = '{{ rule }}'
        ) as is_met

    union all
{% endfor %}

{% for need, rule, without_it in [
    ('instructions', 'system_prompt_lost', 'No stack has enough recorded prompts with instructions.'),
    ('follow_ups', 'history_lost', 'No stack has enough recorded follow-ups, under a conversation id, of an agent that is known to carry history.'),
    ('histories', 'history_repeated', 'No stack has enough recorded prompts with earlier exchanges.'),
    ('token_counts', 'prompt_cut', 'No stack has enough recorded prompts with a count of input tokens.'),
    ('model_calls', 'model_calls_failing', 'No stack has enough calls of one model.'),
] %}
    select
        '{{ need }}' as need,
        '{{ without_it }}' as without_it,
        exists (
            select 1 from {{ ref('audit_lanewatch__prompt_trials') }} as trials
            inner join {{ ref('audit_lanewatch__measure_catalog') }} as catalog
                on trials.measure = catalog.measure
            where catalog.rule = '{{ rule }}'
            group by trials.measure, trials.subject, catalog.least_count
            having count(*) >= catalog.least_count
        ) as is_met

    union all
{% endfor %}

select
    'lane_baseline' as need,
    'No lane has a baseline of 50 whole turns in one stack.' as without_it,
    exists (
        select 1 from {{ ref('audit_lanewatch__lane_days') }}
        group by install_id, stack, lane
        having sum(turns) >= 50
    ) as is_met

union all

select
    'two_stacks' as need,
    'No install has two stacks with 50 recent whole turns each, and a lane on half of them.'
        as without_it,
    exists(select 1 from {{ ref('audit_lanewatch__stack_differences') }}) as is_met

union all

select
    'truncation' as need,
    'No row of the log says whether it was cut, and no trace shows a result in a prompt.'
        as without_it,
    exists (
        select 1 from {{ ref('int_lanewatch__event_days') }}
        where truncated_rows is not null
    )
    or exists (
        select 1 from {{ ref('int_lanewatch__deliveries') }}
        where delivery in ('reached', 'partly')
    ) as is_met

union all

select
    'offers' as need,
    'No turn records its offer of a tool that was used or asked for.' as without_it,
    exists(select 1 from {{ ref('int_lanewatch__offer_turns') }}) as is_met

union all

select
    'prompt_text' as need,
    'No trace records the text of a result or of a system prompt.' as without_it,
    exists (
        select 1 from {{ ref('int_lanewatch__delivery_evidence') }}
        where unrendered_chars is not null
    )
    or exists (
        select 1 from {{ ref('stg_lanewatch__trace_turns') }}
        where unrendered_chars is not null
    ) as is_met

union all

select
    'memories' as need,
    'There is no table of memories.' as without_it,
    exists(
        select 1 from {{ ref('stg_lanewatch__inputs') }}
        where input = 'memories' and status = 'loaded'
    ) as is_met

union all

select
    'settled_saves' as need,
    'No source has 20 saves that have had time to give a memory.' as without_it,
    exists (
        select 1 from {{ ref('audit_lanewatch__save_results') }}
        group by install_id, source
        having count(saves_without_memory) >= 20
    ) as is_met

union all

select
    'dated_rows' as need,
    'No input has dated rows on 3 days.' as without_it,
    exists(select 1 from {{ ref('audit_lanewatch__input_pauses') }}) as is_met
