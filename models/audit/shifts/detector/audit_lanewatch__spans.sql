-- One row per start and span of periods from it on: is that a fault? A verdict reads only its span
-- and what came before, so that time cannot undo it. docs/alarms.md explains the evidence.

{# Spark would plan it anew for each use. #}
{{ config(materialized='table' if target.type == 'spark' else lanewatch.view_or_ephemeral()) }}

{# The evidence that a share is over its limit. #}
{% set limit_evidence = 9 %}
{# A clean past of fewer trials shows less than the limit assumes, so the limit is tried too. #}
{% set short_past = 100 %}

with lengths as (
    {{ lanewatch.literal_rows(
        {'length': 'integer'}, [1, 2, 3, 4, 5, 6, 7, 10, 14, 21, 28, 56, 1000000] | batch(1) | list
    ) }}
),

summed as (
    select
        starts.*,
        {% for name in lanewatch.period_sums() %}
            ends.running_{{ name }} - starts.running_{{ name }} + starts.{{ name }}
                as after_{{ name }},
        {% endfor %}
        ends.place as end_place
    from {{ ref('audit_lanewatch__starts') }} as starts
    cross join lengths
    inner join {{ ref('audit_lanewatch__periods') }} as ends
        on
            starts.series = ends.series
            and least(starts.place + lengths.length - 1, starts.last_place) = ends.place
    where starts.is_share or lengths.length between 2 and 28
),

spans as (
    select
        *,
        after_amount / after_trials as after_mean,
        after_amount / after_trials - usual as step,
        after_trial_squares / after_trials as after_day,
        past_trial_squares / nullif(past_trials, 0) as past_day,
        -- A silence may begin in the middle of its first period.
        after_amount = after_trials
        or (after_periods > 1 and after_trials - after_amount = trials - amount) as is_silent,
        1e0 * (past_trials + after_trials) / (past_periods + after_periods) as usual_day
    from summed
    where case when is_share then after_amount else after_trials end >= least_count
),

weighed as (
    select
        *,
        case
            when compared_with = 'limit' then 1e6
            when compared_with = 'siblings' then least(before_trials, 200)
            else before_trials / greatest(past_clump, 1 + wobble * past_day)
        end as before_weight,
        case
            when compared_with = 'limit' then after_trials
            when compared_with = 'siblings' then least(after_trials, 20 * after_days)
            -- A day that is busier than usual may be one larger clump.
            else after_trials / (1 + greatest(
                (past_clump - 1) * greatest(1, after_day / past_day), wobble * after_day
            ))
        end as after_weight,
        -- Days with little traffic count in part, and a subject that rests for long, in its rests.
        least(after_rests, 2e0 * after_trials * past_days / nullif(past_trials, 0)) as silent_days,
        1e0 * past_rests / nullif(past_days, 0) as rest_share,
        case
            -- The one absence of what is common and long in use was an outage, and is no habit.
            when running_rest_starts - rest_starts = 1 and running_days > 28 and usual <= 0.3 then 1
            else greatest(1, past_rests / (past_rest_starts + 1e0))
        end as rest_length,
        -- The variance of a day's size about its side's mean, and the part that neighbours show.
        (past_mean_squares - past_amount * usual + after_mean_squares - after_amount * after_mean)
        / greatest(past_periods + after_periods - 2, 1) / usual_day as spread,
        (past_step_squares + after_step_squares - step_squares)
        / greatest(past_periods + after_periods - 2, 1) / usual_day as noise
    from spans
    where
        case
            -- A lane that was on nearly every turn is missed as soon as it is off most of them.
            when fault = 'silence'
                then is_silent or (lane is not null and usual <= 0.05 and after_mean > 0.5)
            else direction * (after_mean - faulty) >= -1e-9
        end
),

scored as (
    select
        *,
        case
            when is_share
                then {{ lanewatch.likelihood_ratio(
                    'before_weight', 'usual', 'after_weight', 'after_mean'
                ) }}
            -- Noise averages out over days. The rest is drift, which does not.
            else
                step * step / 2 / (1 + 10e0 / (past_periods + after_periods)) / (
                    spread
                    * (past_day / past_trials + greatest(after_day, usual_day) / after_trials)
                    + greatest(spread - noise, 0.1 * spread, 1e-4)
                )
        end as evidence,
        case
            when is_share and is_silent and compared_with = 'past'
                then
                    {{ lanewatch.likelihood_ratio('past_days', 'rest_share', 'silent_days', '1') }}
                    / rest_length
            else 0
        end as day_evidence,
        -- Each slice is one more chance of a false alarm.
        ln(slice_count) as many_slices,
        -- There are many uncommon lanes, and where the work changes, they come and go with it.
        case
            when measure <> 'turns_without_lane' then 6.5
            when usual > 0.17 and (is_other_work or has_long_rests) then 16
            when usual > 0.3 then 10.5
            else 6.5
        end as least_day_evidence,
        is_even and not (has_long_rests or is_other_work) as is_steady
    from weighed
),

judged as (
    select
        *,
        case
            when fault = 'any' then true
            when compared_with = 'limit' then evidence >= {{ limit_evidence }} + many_slices
            when
                compared_with = 'past' and fault = 'more' and past_amount = 0
                and before_trials < {{ short_past }} and after_mean >= tolerated
                and {{ lanewatch.likelihood_ratio(
                    '1e6', '(tolerated / 2)', 'after_trials', 'after_mean'
                ) }} >= {{ limit_evidence }} + many_slices then true
            -- A new slice may start empty, and has a week to fill.
            when compared_with = 'siblings'
                then after_days >= 7 and evidence >= least_evidence + many_slices
            -- A size that crept to its new level took no step.
            when not is_share
                then
                    after_days >= 2 and direction * jump >= 0.8 * ln(1 + least_change)
                    and not is_other_work
                    and evidence >= least_evidence + many_slices
            -- A total loss can be counted in days. That of what can be an outage needs less, unless
            -- a busy day gives chance many places to begin one.
            when fault = 'more'
                then
                    evidence >= many_slices + case
                        when is_silent and outage_count is not null then 9 + ln(past_day / 4)
                        else least_evidence
                    end
                    or day_evidence >= least_day_evidence + many_slices
            when not is_silent
                then
                    is_steady
                    and after_days >= 2
                    and past_days >= 8
                    and evidence >= 30 + many_slices
            when is_too_new then false
            when day_evidence >= least_day_evidence + many_slices then true
            else
                evidence >= least_evidence + many_slices and before_trials >= 50
                and (past_amount = 0 or (
                    is_steady and (was_mended or past_rests <= 1)
                    and (past_days >= 8 or usual <= 0.02)
                ))
        end as is_fault
    from scored
)

select * from judged
where
    is_fault
    -- The silence of a lane that seldom rests is a note until it is a fault.
    or (
        measure = 'turns_without_lane' and slice_name = '' and end_place = last_place
        and after_mean = 1 and least(before_trials, after_trials) >= 50 and past_rest_starts < 3
        and after_days <= {{ lanewatch.setting('baseline_days') }}
        and (usual <= 0.5 or evidence >= least_evidence)
    )
