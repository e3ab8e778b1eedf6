-- One row per period (a day, or a part of one) of each series that is still written to, with its
-- running sums and those of its baseline: the periods before it, which no holiday can empty.

{% set in_order = 'partition by series order by day, part' %}

with grouped as (
    select
        series,
        measure,
        install_id,
        subject,
        max(stack) as stack,
        max(lane) as lane,
        day,
        part,
        cast(sum(trials) as bigint) as trials,
        sum(amount) as amount,
        sum(squares) as squares,
        coalesce(min(case when amount > 0 then first_at end), min(first_at)) as first_at,
        max(last_at) as last_at
    from {{ ref('audit_lanewatch__measures') }}
    group by series, measure, install_id, subject, day, part
),

-- With these two, sums give the spread between periods and the usual length of one.
periods as (
    select
        *,
        1 as days,
        amount * amount / trials as mean_squares,
        1e0 * trials * trials as trial_squares
    from grouped
),

summed as (
    select
        *,
        {% for name in ['days', 'trials', 'amount', 'squares', 'mean_squares', 'trial_squares'] %}
            sum({{ name }}) over ({{ in_order }} rows unbounded preceding) as running_{{ name }},
            sum({{ name }}) over baseline as before_{{ name }},
        {% endfor %}
        min(day) over baseline as baseline_from,
        max(part) over baseline as previous_part,
        max(last_at) over baseline as previous_at,
        sum(amount) over (
            {{ in_order }} rows between {{ lanewatch.setting('alert_days') }} preceding and 1 preceding
        ) as previous_week_amount,
        count(*) over ({{ in_order }} rows between 1 following and unbounded following) as age,
        max(day) over (partition by series) as last_day
    from periods
    window baseline as (
        {{ in_order }} rows between {{ lanewatch.setting('baseline_days') }} preceding and 1 preceding
    )
)

select *
from summed
inner join {{ ref('audit_lanewatch__measure_catalog') }} using (measure)
-- A series that the others have outlived by the alert window is gone, and raises nothing.
where last_day + {{ lanewatch.setting('alert_days') }} >= (select max(periods.day) from periods)
