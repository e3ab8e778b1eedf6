-- One row per span of periods in which a series may have shifted, with its sums before and after
-- the start. Each start takes the end that fits it best, and counts only if that end is recent.

{% set baseline_days = lanewatch.setting('baseline_days') %}

with periods as (
    select
        periods.*,
        {% for name in [
            'measure', 'install_id', 'subject', 'stack', 'lane', 'rule', 'detector', 'unit', 'label',
            'least_days', 'least_trials', 'least_count', 'least_change', 'least_evidence',
        ] %}
            series.{{ name }},
        {% endfor %}
        periods.amount / periods.trials as mean,
        periods.before_amount / periods.before_trials as before_mean
    from {{ ref('audit_lanewatch__periods') }} as periods
    inner join {{ ref('audit_lanewatch__series') }} as series on periods.series = series.series
),

-- The first period must itself show half of the least change.
starts as (
    select * from periods
    where
        coalesce(before_days, 0) >= least_days and coalesce(before_trials, 0) >= least_trials
        and case detector
            when 'fault' then amount > 0 and coalesce(previous_week_amount, 0) = 0
            when 'silence' then part = 1 and previous_part = 0
            when 'share' then mean - before_mean > (1 - before_mean) * least_change / 201
            else
                age < {{ baseline_days }}
                and abs(mean - before_mean) > ln(1 + least_change / 100e0) / 2
        end
),

paired as (
    select
        starts.*,
        {% for name in lanewatch.period_sums() %}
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
        after_amount / after_trials as after_mean
    from paired
),

-- Engines differ in the last digits of a float, so fits are compared with those cut off.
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
