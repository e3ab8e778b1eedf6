-- One row per period (a day, or a part of one) of each suspect series, with its running sums and
-- those of its baseline: the periods before it, which no holiday can empty.

{% set in_order = 'partition by series order by day, part' %}
{% set baseline_days = lanewatch.setting('baseline_days') %}

with suspects as (
    select series from {{ ref('audit_lanewatch__series') }}
    where is_suspect
),

grouped as (
    select
        series,
        day,
        part,
        cast(sum(trials) as bigint) as trials,
        sum(amount) as amount,
        coalesce(min(case when amount > 0 then first_at end), min(first_at)) as first_at,
        max(last_at) as last_at
    from {{ ref('audit_lanewatch__measures') }}
    where series in (select suspects.series from suspects)
    group by series, day, part
),

-- The sums of these give the spread between periods, that between neighbours, and their usual
-- length.
periods as (
    select
        *,
        1 as days,
        amount * amount / trials as mean_squares,
        coalesce(
            power(amount / trials - lag(amount / trials) over ({{ in_order }}), 2)
            / (1e0 / trials + 1e0 / lag(trials) over ({{ in_order }})),
            0
        ) as step_squares,
        1e0 * trials * trials as trial_squares
    from grouped
)

select
    *,
    {% for name in lanewatch.period_sums() %}
        sum({{ name }}) over ({{ in_order }} rows unbounded preceding) as running_{{ name }},
        sum({{ name }}) over baseline as before_{{ name }},
    {% endfor %}
    (sum(amount) over just_after / sum(trials) over just_after)
    - (sum(amount) over just_before / sum(trials) over just_before) as jump,
    min(day) over baseline as baseline_from,
    lag(part) over ({{ in_order }}) as previous_part,
    lag(last_at) over ({{ in_order }}) as previous_at,
    sum(amount) over (
        {{ in_order }} rows between {{ lanewatch.setting('alert_days') }} preceding and 1 preceding
    ) as previous_week_amount,
    count(*) over ({{ in_order }} rows between 1 following and unbounded following) as age
from periods
window
    baseline as ({{ in_order }} rows between {{ baseline_days }} preceding and 1 preceding),
    just_before as ({{ in_order }} rows between 3 preceding and 1 preceding),
    just_after as ({{ in_order }} rows between current row and 1 following)
