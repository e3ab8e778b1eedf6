-- The findings about open faults. Each install and slice is judged alone, and the worst speaks for
-- its subject.

{% set by_finding = 'partition by rule, subject' %}

with faults as (
    select
        *,
        row_number() over (
            {{ by_finding }}
            order by is_total desc, coalesce(bad_after, count_after) desc, fault_id asc
        ) as place,
        dense_rank() over ({{ by_finding }} order by install_id) as install_number,
        count(slice_name) over ({{ by_finding }}, install_id) as slice_count
    from {{ ref('audit_lanewatch__faults') }}
    where ended_at is null
),

counted as (
    select
        *,
        max(install_number) over ({{ by_finding }}) as install_count
    from faults
),

losses as (
    select
        faults.fault_id,
        cast(sum(days.lost_chars) as bigint) as lost_chars
    from faults
    inner join {{ ref('int_lanewatch__event_days') }} as days
        on
            faults.install_id = days.install_id and faults.lane = days.lane
            and faults.stack = coalesce(days.stack, 'unknown')
    where
        faults.measure = 'truncated_rows' and days.last_at >= faults.since_at and not days.is_later
    group by faults.fault_id
),

bad_calls as (
    select
        faults.fault_id,
        max(calls.turn_id) as example,
        cast(floor(sum(calls.lost_chars) / nullif(count(calls.lost_chars), 0)) as bigint)
            as lost_chars,
        cast(floor(
            sum(case when calls.lost_chars is not null then calls.chars end)
            / nullif(count(calls.lost_chars), 0)
        ) as bigint) as chars,
        case
            when 2 * count(nullif(calls.reason = 'garbled', false)) > count(*)
                then 'reaches the model only as an unrendered object'
            when 2 * count(nullif(calls.reason = 'blanked', false)) > count(*)
                then 'its result is blanked under its id'
            when 2 * count(nullif(calls.reason = 'refused', false)) > count(*)
                then 'reaches only model calls that failed'
            else 'reaches no prompt'
        end as fate
    from faults
    inner join {{ ref('int_lanewatch__deliveries') }} as calls
        on faults.stack = calls.stack and faults.lane = calls.lane
    where
        calls.called_at >= faults.since_at
        and coalesce(faults.slice_value = {{ lanewatch.value_of_slice(
            'faults.slice_name', 'calls.stack', 'calls.slices'
        ) }}, true)
        and case faults.measure
            when 'failed_rows' then calls.delivery = 'failed'
            {% for measure, is_bad in lanewatch.bad_calls().items() %}
                when '{{ measure }}' then {{ is_bad }}
            {% endfor %}
        end
    group by faults.fault_id
),

prompts as (
    select
        faults.fault_id,
        max(trials.turn_id) as example,
        cast(round(avg(trials.chars)) as bigint) as chars,
        case
            when min(trials.detail) = max(trials.detail) then min(trials.detail)
        end as detail
    from faults
    inner join {{ ref('audit_lanewatch__prompt_trials') }} as trials
        on faults.measure = trials.measure and faults.subject = trials.subject
    where trials.is_bad and trials.last_at >= faults.since_at
    group by faults.fault_id
),

worded as (
    select
        counted.*,
        coalesce(bad_calls.example, prompts.example) as example,
        prompts.chars as prompt_chars,
        prompts.detail as prompt_detail,
        coalesce(' ' || prompts.detail, '') as prompt_remark,
        bad_calls.fate,
        cast(counted.since_at as date) as since_on,
        cast(counted.last_seen_at as date) as last_seen_on,
        {{ lanewatch.from_source('counted.subject') }} as from_source,
        coalesce(' in ' || nullif(counted.stack, 'unknown'), '') as in_stack,
        {% for side in ['before', 'after'] %}
            counted.count_{{ side }} - counted.bad_{{ side }} as good_{{ side }},
            cast(round(counted.value_{{ side }}) as bigint) as rounded_{{ side }},
            100 - cast(round(counted.value_{{ side }}) as bigint) as good_percent_{{ side }},
            cast(round(counted.value_{{ side }}, 1) as decimal(18, 1)) as tenths_{{ side }},
        {% endfor %}
        case when counted.compared_with = 'siblings' then 'Elsewhere' else 'Until then' end
            as usually,
        case
            when losses.lost_chars > 0
                then {{ lanewatch.words(' They lost {losses.lost_chars|character|characters}.') }}
            when counted.measure = 'failed_rows' and bad_calls.example is not null
                then {{ lanewatch.words(' One is a call in the turn {bad_calls.example}.') }}
            when counted.rule = 'lane_failing' then ''
            when bad_calls.lost_chars = bad_calls.chars
                then {{ lanewatch.words(' Each lost about {bad_calls.lost_chars} characters.') }}
            when bad_calls.lost_chars > 0
                then {{ lanewatch.words(
                    ' Each lost about {bad_calls.lost_chars} of its {bad_calls.chars} characters.'
                ) }}
            else ''
        end
        || case
            when counted.slice_name is null then ''
            when counted.slice_count = 1
                then {{ lanewatch.words(
                    ' That is only where {counted.slice_name} is {counted.slice_value}.'
                ) }}
            else {{ lanewatch.words(
                ' That is where {counted.slice_name} is {counted.slice_value}; slices affected: {counted.slice_count}.'
            ) }}
        end
        || case
            when counted.install_id = '' then ''
            else {{ lanewatch.words(
                ' That is in install {counted.install_id}; installs affected: {counted.install_count}.'
            ) }}
        end as remarks
    from counted
    left join losses on counted.fault_id = losses.fault_id
    left join bad_calls on counted.fault_id = bad_calls.fault_id
    left join prompts on counted.fault_id = prompts.fault_id
    where counted.place = 1
)

{% set were_bad = ' {usually} {bad_before} of {count_before} did ({rounded_before}%).' %}
{% set were_good = ' {usually} {good_before} of {count_before} did ({good_percent_before}%).' %}
{% set rows = '{bad_after} of {count_after|row|rows} of {lane}{in_stack}' %}
{% set results = '{bad_after} of {count_after} results of {lane}{in_stack}' %}
{% set share_such_as = ' ({rounded_after}%), such as in the turn {example}.' %}
{% set absent = (
    '{lane}{in_stack} is absent from {bad_after} of {count_after} turns, and was last seen on {last_seen_on}.',
    ' Until then it was on {good_before} of {count_before} turns ({good_percent_before}%).'
) %}
{% set lossy = (
    '{bad_after} of {count_after} turns{from_source} lack some or all of their rows in the log ({rounded_after}%).',
    were_bad
) %}
{% set in_turns = '{bad_after} of {count_after} turns{in_stack}' %}
{% set such_as = ' One is the turn {example}.' %}
{% set no_instructions = (
    in_turns ~ " called the model without the agent's instructions{prompt_remark}, and so lost about"
    ~ ' {prompt_chars} characters each.' ~ such_as, were_bad
) %}
{#- For each measure, what is so since the fault began, and what it is compared with. -#}
{% set wordings = {
    'turns_without_lane': absent,
    'empty_rows': (rows ~ ' held nothing ({rounded_after}%).', were_bad),
    'failed_rows': (rows ~ ' failed ({rounded_after}%).', were_bad),
    'failed_runs': ('{lane}{in_stack} failed {bad_after} times, such as in the turn {example}. Its'
        ~ ' error and exit status are in the log of that turn.', ''),
    'truncated_rows': ('{lane}{in_stack} was cut in {bad_after} of {count_after|row|rows}.',
        ' Until then it was in {bad_before} of {count_before}.'),
    'dropped_calls': ('{lane} is fetched in the stack {stack} and {fate}, on {bad_after} of'
        ~ ' {count_after|call|calls}, such as in the turn {example}.',
        ' Until then that was so on {bad_before} of {count_before}.'),
    'partial_calls': (results ~ ' reached the model in part or not at all' ~ share_such_as, were_bad),
    'cut_calls': (results ~ ' reached the model cut short' ~ share_such_as, were_bad),
    'garbled_calls': (results ~ ' reached the model with an unrendered object, like [object Object], in'
        ~ ' place of their text' ~ share_such_as, were_bad),
    'turns_with_garbled_system': ('{bad_after} of {count_after} turns{in_stack} had an unrendered object, like'
        ~ ' [object Object], in their system prompt ({rounded_after}%).', were_bad),
    'repeated_error_calls': (results ~ ' declared no failure, but repeated the last error message whatever'
        ~ ' was asked' ~ share_such_as, were_bad),
    'turns_with_lane_gone': ('{lane} was not on offer, or was unavailable, on {bad_after} of {count_after}'
        ~ ' turns{in_stack}, though it is in regular use there or in another stack.', ''),
    'turns_asking_in_vain': ('the model asked for {lane}, which is not on offer, on {bad_after} of'
        ~ ' {count_after} turns{in_stack}.', ''),
    'turns_losing_instructions': no_instructions,
    'turns_without_instructions': no_instructions,
    'turns_without_history': ('{bad_after} of {count_after} follow-ups{in_stack} carried none of their'
        ~ " conversation's history, and so lost about {prompt_chars} characters each." ~ such_as, were_bad),
    'turns_repeating_history': (in_turns ~ ' sent earlier exchanges more than once, which added about'
        ~ ' {prompt_chars} characters to a prompt.' ~ such_as, were_bad),
    'turns_with_cut_prompt': (in_turns ~ ' sent a prompt of which the model read only a part{prompt_remark},'
        ~ ' and so lost about {prompt_chars} characters each.' ~ such_as, were_bad),
    'turns_with_failed_model': (in_turns ~ ' had a call of the model {prompt_detail} that failed, with no'
        ~ ' retry that succeeded ({rounded_after}%).' ~ such_as, were_bad),
    'chars_per_turn': ('{lane}{in_stack} had about {rounded_after} characters a turn, over {count_after} turns.',
        ' Until then it had about {rounded_before}.'),
    'chars_per_row': ('{lane}{in_stack} had about {rounded_after} characters a row, over {count_after} rows.',
        ' Until then it had about {rounded_before}.'),
    'items_per_row': ('{lane}{in_stack} had about {tenths_after} items a row, over {count_after} rows.',
        ' Until then it had about {tenths_before}.'),
    'damaged_turns': lossy,
    'turns_with_lost_rows': lossy,
    'traffic_without_saves': ('there were {good_after|save|saves}{from_source} to {bad_after} turns or other saves.',
        ' Until then there were {good_before} to {bad_before}. The last was on {last_seen_on}.'),
    'traffic_without_memories': ('there were {good_after|new memory|new memories} to {bad_after} turns.',
        ' Until then there were {good_before} to {bad_before}. The last was on {last_seen_on}.'),
    'empty_saves': ('{good_after} of {count_after} read saves{from_source} gave a memory ({good_percent_after}%).',
        were_good),
    'saves_without_memory': ('{good_after} of {count_after} saves{from_source} led to a memory ({good_percent_after}%).',
        were_good),
    'memories_without_kind': ('{good_after} of {count_after} memories{from_source} were of the kind {kind}.',
        ' {usually} {good_before} of {count_before} were ({good_percent_before}%).'),
    'barren_saves': ('none of the {count_after} saves{from_source} has led to a memory.', ''),
    'saves_short_of_facts': ('{bad_after} of {count_after} saves{from_source} have fewer memories than the'
        ~ ' extractor counted ({rounded_after}%).', were_bad),
    'memories_per_save': ('{count_after} saves{from_source} gave about {tenths_after} memories each.',
        ' Until then a save gave about {tenths_before}.'),
} %}
{% set cases = [] %}
{% for measure, (now, before) in wordings.items() %}
    {% set branch = "when '{}' then {} || case when count_before is null then '' else {} end" %}
    {% do cases.append(branch.format(
        measure, lanewatch.words(now), lanewatch.words(before) or "''"
    )) %}
{% endfor %}
{% set what = 'case measure ' ~ cases | join('\n') ~ ' end' %}

select {{ lanewatch.finding(
    '{rule}', '{subject}', '{message}', evidence='coalesce(bad_after, count_after)', lane='lane',
    seen_at='coalesce(last_seen_at, until_at)', since_at='since_at', coincides_with='coincides_with'
) }}
from (
    select
        *,
        'Since ' || {{ lanewatch.to_text('since_on') }} || ', ' || {{ what }}
        || case when rule = 'lane_may_have_stopped' then ' So far that could be a rest.' else '' end
        || remarks as message
    from worded
    where rule <> 'required_lane_missing'
) as messages
