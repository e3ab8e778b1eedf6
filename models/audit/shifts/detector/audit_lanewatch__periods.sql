-- One row per period of each suspect series, with its running sums and those of its baseline: the
-- periods before it, which no holiday can empty. A period is a day with trials. A day's share would
-- hide a run of bad hours, so the run that is going on and the longest recent one are cut out.

{% set by_hour = 'partition by series order by day, hour rows unbounded preceding' %}
{% set in_order = 'partition by series order by day, hour' %}
{#- Saves are few enough to be told apart by the minute. -#}
{% set hour = 'case when series.is_share then ' ~ lanewatch.recent_hour(
    'slices.first_at', 'case when series.lane is null then 60 else 3600 end'
) ~ ' else 0 end' %}
{% set side_of = (
    'case when numbered.run > {0} then 2 when numbered.run = {0} and numbered.is_bad then 1 else 0 end'
) %}

with hours as (
    select
        series.series,
        slices.day,
        {{ hour }} as hour,
        cast(sum(slices.trials) as bigint) as trials,
        sum(slices.amount) as amount,
        series.is_share and sum(slices.amount) = sum(slices.trials) as is_bad,
        min(case when slices.amount > 0 then slices.first_at end) as first_bad_at,
        min(slices.first_at) as first_at,
        max(slices.last_at) as last_at
    from {{ ref('audit_lanewatch__slices') }} as slices
    inner join {{ ref('audit_lanewatch__series') }} as series
        on
            slices.topic = series.topic and slices.slice_name = series.slice_name
            and slices.slice_value = series.slice_value
    where series.is_suspect
    group by series.series, series.is_share, slices.day, {{ hour }}
),

-- Bad hours in a row share the number of the hour before them.
numbered as (
    select
        *,
        sum(case when is_bad then 0 else 1 end) over ({{ by_hour }}) as run
    from hours
),

runs as (
    select
        series,
        run,
        sum(case when is_bad then trials else 0 end) as trials,
        max(run) over (partition by series) as last_run,
        max(sum(case when is_bad then trials else 0 end)) over (partition by series) as longest
    from numbered
    where hour > 0
    group by series, run
),

cuts as (
    select
        series,
        min(case when trials = longest and trials >= 8 then run end) as longest_run,
        max(case when run = last_run and trials >= 3 then run end) as last_run
    from runs
    group by series
),

grouped as (
    select
        numbered.series,
        numbered.day,
        min(numbered.hour) as hour,
        cast(sum(numbered.trials) as bigint) as trials,
        sum(numbered.amount) as amount,
        coalesce(min(numbered.first_bad_at), min(numbered.first_at)) as first_at,
        max(numbered.last_at) as last_at,
        bool_and(bool_and(numbered.is_bad)) over (partition by numbered.series, numbered.day)
            as is_rest
    from numbered
    left join cuts on numbered.series = cuts.series
    group by
        numbered.series, numbered.day,
        {{ side_of.format('cuts.longest_run') }},
        {{ side_of.format('cuts.last_run') }}
),

-- A rest is a day with no good trial. The squares give the spread between periods, that between
-- neighbours, and their usual length.
periods as (
    select
        *,
        1 as periods,
        case when day = lag(day) over ({{ in_order }}) then 0 else 1 end as days,
        case when is_rest then 1 else 0 end as rests,
        case when is_rest and not lag(is_rest, 1, false) over ({{ in_order }}) then 1 else 0 end
            as rest_starts,
        amount * amount / trials as mean_squares,
        coalesce(
            power(amount / trials - lag(amount / trials) over ({{ in_order }}), 2)
            / (1e0 / trials + 1e0 / lag(trials) over ({{ in_order }})),
            0
        ) as step_squares,
        1e0 * trials * trials as trial_squares
    from grouped
),

-- A sum of counts would otherwise be a slow number of 128 bits.
{% set counts = ['periods', 'days', 'rests', 'rest_starts', 'trials'] %}
running as (
    select
        {% for name in lanewatch.period_sums() %}
            {% if name in counts %}
                cast(sum({{ name }}) over ({{ by_hour }}) as bigint) as running_{{ name }},
            {% else %}
                sum({{ name }}) over ({{ by_hour }}) as running_{{ name }},
            {% endif %}
        {% endfor %}
        *
    from periods
)

{% set baseline_days = lanewatch.setting('baseline_days') %}
select
    *,
    {% for name in lanewatch.period_sums() %}
        running_{{ name }} - {{ name }}
        - coalesce(lag(running_{{ name }}, {{ baseline_days + 1 }}) over ({{ in_order }}), 0)
            as past_{{ name }},
    {% endfor %}
    {% for name in ['trials', 'amount'] %}
        running_{{ name }} - {{ name }} - lag(running_{{ name }}, 8) over ({{ in_order }})
            as week_{{ name }},
    {% endfor %}
    (sum(amount) over just_after / sum(trials) over just_after)
    - (sum(amount) over just_before / sum(trials) over just_before) as jump,
    coalesce(lag(day, {{ baseline_days }}) over ({{ in_order }}), min(day) over by_series)
        as past_from,
    lag(day, 7) over ({{ in_order }}) as week_from,
    lag(amount / trials) over ({{ in_order }}) as previous_mean,
    max(case when amount < trials then last_at end) over ({{ by_hour }}) as last_good_at,
    running_periods as place,
    count(*) over by_series as last_place
from running
window
    by_series as (partition by series),
    just_before as ({{ in_order }} rows between 3 preceding and 1 preceding),
    just_after as ({{ in_order }} rows between current row and 1 following)
