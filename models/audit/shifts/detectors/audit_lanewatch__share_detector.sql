-- One row per span of a share: did its bad trials rise by more than the baseline's own spread
-- allows?

{{ config(materialized='ephemeral') }}

with spans as (
    select * from {{ ref('audit_lanewatch__spans') }}
    where detector in ('share', 'silence') and before_amount < before_trials
),

-- Bad trials come in clumps: a session, a bad hour, a day. The baseline's days then differ more
-- than chance would have them, and that ratio is how many trials count as one. Few days understate
-- it.
clumped as (
    select
        *,
        greatest(
            1,
            (before_mean_squares - before_amount * before_mean)
            / nullif(before_mean * (1 - before_mean) * (before_days - 1), 0)
            * (1 + 3e0 / before_days)
        ) as clump,
        (after_trial_squares / after_trials) / (before_trial_squares / before_trials) as busyness
    from spans
),

-- A day that is busier than usual may be one larger clump.
weighed as (
    select
        *,
        before_trials / clump as before_weight,
        after_trials / (1 + (clump - 1) * greatest(1, busyness)) as after_weight,
        100 * (after_mean - before_mean) / (1 - before_mean) + 1e-6 as percent_lost
    from clumped
),

pooled as (
    select
        *,
        (before_weight * before_mean + after_weight * after_mean) / (before_weight + after_weight)
            as pooled_mean
    from weighed
),

-- How much likelier the trials are under two shares than under one.
scored as (
    select
        *,
        (before_weight + after_weight) * {{ lanewatch.entropy('pooled_mean') }}
        - before_weight * {{ lanewatch.entropy('before_mean') }}
        - after_weight * {{ lanewatch.entropy('after_mean') }} as evidence
    from pooled
)

select
    series,
    age,
    evidence,
    case
        when after_amount < least_count or percent_lost < least_change then false
        -- A worse share becomes the usual one in the end. Next to no good trials never does.
        when after_days > {{ lanewatch.setting('baseline_days') }} and percent_lost < 90 then false
        else evidence >= least_evidence
    end as is_shift
from scored
