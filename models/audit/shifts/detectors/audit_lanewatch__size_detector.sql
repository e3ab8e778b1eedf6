-- One row per span of a size: did it step further than its drift and its noise allow?
-- Sizes are logarithms here, so a step is a ratio.

{{ config(materialized='ephemeral') }}

with spans as (
    select
        *,
        before_days + after_days as all_days,
        before_trials + after_trials as all_trials,
        before_squares + after_squares - before_mean_squares - after_mean_squares as within_days,
        before_mean_squares - before_amount * before_mean
        + after_mean_squares - after_amount * after_mean as between_days,
        after_mean - before_mean as step
    from {{ ref('audit_lanewatch__spans') }}
    where detector in ('size', 'growth')
),

noisy as (
    select
        *,
        coalesce(within_days / nullif(all_trials - all_days, 0), 0) as noise
    from spans
),

-- Noise averages out over many trials. What days differ by beyond their noise is drift, which does
-- not. Steady growth is all drift, and so is never a step.
drifting as (
    select
        *,
        greatest(0, between_days * all_days / (all_days - 2) - noise * all_days) / all_trials
            as drift
    from noisy
),

scored as (
    select
        *,
        step * step / 2
        / (noise / before_trials + noise / after_trials + drift * (1 + 10e0 / all_days) + 1e-4)
            as evidence
    from drifting
)

select
    series,
    age,
    evidence,
    case
        when after_days < 2 or after_trials < least_count then false
        when detector = 'growth' and step < 0 then false
        when abs(step) + 1e-6 < ln(1 + least_change / 100e0) then false
        else evidence >= least_evidence
    end as is_shift
from scored
