-- One row per span of a size: did it step further than its days differ among themselves?
-- Sizes are logarithms here, so a step is a ratio.

{{ config(materialized='ephemeral') }}

with spans as (
    select
        *,
        after_mean - before_mean as step,
        before_days + after_days as all_days,
        1e0 * (before_trials + after_trials) / (before_days + after_days) as usual_day
    from {{ ref('audit_lanewatch__spans') }}
    where detector in ('size', 'growth')
),

-- The variance of a day about its side's mean, and the part of it that neighbouring days also show.
variances as (
    select
        *,
        (
            before_mean_squares - before_amount * before_mean
            + after_mean_squares - after_amount * after_mean
        ) / (all_days - 2) / usual_day as spread,
        (before_step_squares + after_step_squares - step_squares) / (all_days - 2) / usual_day
            as noise
    from spans
),

-- Noise averages out over days. The rest is drift, which does not, and steady growth is all drift.
errors as (
    select
        *,
        spread * before_trial_squares / before_trials / before_trials
        + spread * greatest(after_trial_squares / after_trials, usual_day) / after_trials
        + greatest(spread - noise, 0.1 * spread, 1e-4) as step_variance
    from variances
),

-- Few days understate a variance.
scored as (
    select
        *,
        step * step / (2 * step_variance * (1 + 10e0 / all_days)) as evidence
    from errors
)

select
    series,
    age,
    evidence,
    case
        when after_days < 2 or after_trials < least_count then false
        when detector = 'growth' and step < 0 then false
        when abs(step) < ln(1 + least_change / 100e0) then false
        -- A size that crept to its new level took no step.
        when sign(step) * jump < 0.8 * ln(1 + least_change / 100e0) then false
        else evidence >= least_evidence
    end as is_shift
from scored
