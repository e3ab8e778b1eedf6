-- One row per version of a stack and lane that differs from the version before, by the measure that
-- says most. It must work on a test run of a dozen turns, so it asks less than an alarm does.

{#- The log likelihood ratio that is enough where one version was steady: 1 chance in 1,000. -#}
{% set steady_evidence = 5 %}
{#- A version is steady if at most this share of its trials is bad. -#}
{% set steady_share = 0.1 %}
{#- Code decides these, and not the question. So one has changed if a version has no bad trial, and
    the other has only bad ones, or this many. -#}
{% set least_lost = 3 %}
{% set lost_by_code = (
    'dropped_calls', 'garbled_calls', 'turns_with_garbled_system', 'turns_losing_instructions',
    'turns_without_history', 'turns_repeating_history', 'turns_with_cut_prompt',
    'turns_with_failed_model',
) %}
{#- From none bad to all bad is a change with this many trials on each side. It takes more where the
    question decides, as it does whether a result is empty or long, or is asked for at all. -#}
{% set flip_trials = {
    'empty_rows': 3, 'cut_calls': 3, 'partial_calls': 3, 'truncated_rows': 3, 'unclear_calls': 3,
    'turns_without_lane': 4, 'turns_without_offer': 4,
} %}
{% set usual_flip_trials = 2 %}
{#- How far the logarithm of a size strays by chance, and how many sizes make a typical one. -#}
{% set spread = "case when unit = 'items' then 0.5 else 1 end" %}
{% set least_sizes = 5 %}
{% set subject = 'case when measures.lane is null then measures.stack else measures.subject end' %}
{% set of_lane = 'install_id, stack, version, subject, lane, is_chosen' %}

with catalog as (
    select * from {{ ref('audit_lanewatch__measure_catalog') }}
),

-- The model chooses which tools to call, so their use follows the questions.
chosen as (
    select distinct lane as chosen_lane from {{ ref('stg_lanewatch__trace_calls') }}
    where is_tool
),

figures as (
    select
        measures.install_id,
        measures.stack,
        measures.version,
        -- What is of no lane is of the stack, so that one model is compared with another.
        {{ subject }} as subject,
        measures.measure,
        min(measures.lane) as lane,
        bool_or(coalesce(chosen.chosen_lane is not null or measures.lane like 'tool:%', false))
            as is_chosen,
        min(measures.first_at) as first_at,
        sum(measures.trials) as trials,
        sum(measures.amount) as amount,
        max(case when measures.amount > 0 then measures.first_at end) as since_at,
        max(case when measures.amount > 0 then measures.last_at end) as until_at
    from {{ ref('audit_lanewatch__measures') }} as measures
    left join chosen on measures.lane = chosen.chosen_lane
    where measures.stack is not null and measures.version is not null
    group by measures.install_id, measures.stack, measures.version, {{ subject }}, measures.measure
),

versions as (
    select
        install_id,
        stack,
        version,
        lag(version) over (
            partition by install_id, stack
            order by min(first_at), {{ lanewatch.to_text('version') }}
        ) as previous_version
    from figures
    group by install_id, stack, version
),

-- A version that lacked a lane lost none of its results. So a lane can be broken from its start.
baselines as (
    select
        {{ of_lane }},
        measure,
        trials,
        amount
    from figures

    union all

    select distinct
        {{ of_lane }},
        catalog.measure,
        0 as trials,
        0 as amount
    from (
        select {{ of_lane }} from figures
        where
            amount = trials
            and measure
            = case when is_chosen then 'turns_without_offer' else 'turns_without_lane' end
    ) as absent
    inner join catalog on catalog.measure in ('dropped_calls', 'garbled_calls', 'failed_rows')
),

pairs as (
    select
        versions.install_id,
        versions.stack,
        versions.version,
        versions.previous_version,
        earlier.subject,
        earlier.lane,
        earlier.measure,
        earlier.trials as trials_before,
        earlier.amount as amount_before,
        later.trials as trials_after,
        later.amount as amount_after,
        later.since_at,
        later.until_at,
        earlier.amount * 1e0 / greatest(earlier.trials, 1) as mean_before,
        later.amount * 1e0 / later.trials as mean_after,
        earlier.is_chosen
    from versions
    inner join baselines as earlier
        on
            versions.install_id = earlier.install_id and versions.stack = earlier.stack
            and versions.previous_version = earlier.version
    inner join figures as later
        on
            versions.install_id = later.install_id and versions.stack = later.stack
            and versions.version = later.version
            and earlier.subject = later.subject and earlier.measure = later.measure
),

weighed as (
    select
        pairs.*,
        catalog.label,
        catalog.unit,
        catalog.measure_place,
        least(catalog.least_change, 50) / 100e0 as least_share,
        ln(1 + catalog.least_change / 100e0) as least_step,
        greatest(catalog.least_evidence, 2 * {{ steady_evidence }}) as alarm_evidence,
        abs(pairs.mean_after - pairs.mean_before) as step,
        least(pairs.mean_before, pairs.mean_after) as lower_mean,
        least(pairs.trials_before, pairs.trials_after) as fewer_trials,
        case
            when catalog.unit = 'percent'
                then {{ lanewatch.likelihood_ratio(
                    'pairs.trials_before', 'pairs.mean_before', 'pairs.trials_after', 'pairs.mean_after'
                ) }}
            else
                power((pairs.mean_after - pairs.mean_before) / {{ spread }}, 2)
                / (2e0 / pairs.trials_before + 2e0 / pairs.trials_after)
        end as evidence
    from pairs
    inner join catalog on pairs.measure = catalog.measure
),

compared as (
    select
        *,
        case
            when trials_before = 0 then step = 1 and trials_after >= {{ least_lost }}
            when unit <> 'percent'
                then
                    fewer_trials >= {{ least_sizes }} and step >= least_step
                    and evidence
                    >= case when is_chosen then alarm_evidence else {{ steady_evidence }} end
            when step < least_share * (1 - lower_mean) then false
            when lower_mean = 0 and measure in {{ lost_by_code }}
                then step = 1 or amount_before + amount_after >= {{ least_lost }}
            when step = 1 and fewer_trials >= case measure
                {% for measure, trials in flip_trials.items() %}
                    when '{{ measure }}' then {{ trials }}
                {% endfor %}
                else {{ usual_flip_trials }}
            end then true
            when lower_mean <= {{ steady_share }} then evidence >= {{ steady_evidence }}
            else evidence >= alarm_evidence
        end as has_changed
    from weighed
),

-- A lane that holds others, as a system prompt does, shrinks when one of them is lost.
explained as (
    select
        *,
        bool_or(
            has_changed and unit = 'percent' and mean_after > mean_before and not is_chosen
            and measure <> 'unclear_calls'
        ) over (partition by install_id, stack, version) as has_lost_a_lane
    from compared
),

judged as (
    select
        *,
        case
            when not has_changed then null
            when measure = 'unclear_calls'
                then case when mean_after > mean_before then 'cant_tell' end
            when is_chosen and measure = 'turns_without_lane' then 'different'
            when unit = 'percent' and mean_after > mean_before then 'worse'
            when unit = 'percent' then 'better'
            when mean_after < mean_before and not has_lost_a_lane then 'worse'
            else 'different'
        end as change
    from explained
),

ranked as (
    select
        *,
        row_number() over (
            partition by install_id, stack, version, subject
            order by
                case change when 'worse' then 1 when 'cant_tell' then 2 else 3 end, measure_place
        ) as place
    from judged
    where change is not null
)

select
    install_id,
    stack,
    version,
    previous_version,
    subject,
    lane,
    change,
    measure,
    label,
    unit,
    {% for side in ['before', 'after'] %}
        cast(trials_{{ side }} as bigint) as count_{{ side }},
        cast(case when unit = 'percent' then amount_{{ side }} end as bigint) as bad_{{ side }},
        {{ lanewatch.measure_value('mean_' ~ side) }} as value_{{ side }},
    {% endfor %}
    since_at,
    until_at
from ranked
where place = 1
