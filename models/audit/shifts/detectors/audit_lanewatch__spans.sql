-- One row per span of periods in which a series may have shifted, with its sums before and after the
-- start. Each start takes the end that fits it best, and counts only if that end is recent.

{% set baseline_days = lanewatch.setting('baseline_days') %}

with periods as (
    select * from {{ ref('audit_lanewatch__periods') }}
),

starts as (
    select * from periods
    where
        coalesce(before_days, 0) >= least_days and coalesce(before_trials, 0) >= least_trials
        and case detector
            when 'fault' then amount > 0 and coalesce(previous_week_amount, 0) = 0
            when 'silence' then part = 1 and previous_part = 0
            when 'share' then amount * before_trials > before_amount * trials
            else age < {{ baseline_days }}
        end
),

paired as (
    select
        starts.*,
        {% for name in ['days', 'trials', 'amount', 'squares', 'mean_squares', 'trial_squares'] %}
            ends.running_{{ name }} - starts.running_{{ name }} + starts.{{ name }}
                as after_{{ name }},
        {% endfor %}
        ends.day as until_day,
        ends.last_at as until_at,
        ends.age as end_age
    from starts
    inner join periods as ends on starts.series = ends.series and starts.age >= ends.age
    where
        ends.age = 0
        or (starts.age < {{ baseline_days }} and starts.detector not in ('fault', 'silence'))
),

compared as (
    select
        *,
        before_amount / before_trials as before_mean,
        after_amount / after_trials as after_mean
    from paired
),

ranked as (
    select
        *,
        row_number() over (
            partition by series, age
            order by
                floor(after_trials * power(after_mean - before_mean, 2) * 1e6 + 0.37) desc,
                end_age asc
        ) as fit
    from compared
    where detector <> 'share' or after_mean > before_mean
)

select * from ranked
where fit = 1 and (end_age = 0 or until_at > {{ lanewatch.window_start('alert') }})
