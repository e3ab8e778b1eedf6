-- One row per shifted series whose bad trials a version or a model separates from its good ones,
-- about as well as the start of the shift does, or better.

{{ config(materialized='ephemeral') }}

with spans as (
    select * from {{ ref('audit_lanewatch__shifted_spans') }}
),

tags as (
    {% for kind in ['version', 'model'] %}
        select
            spans.series,
            '{{ kind }}' as kind,
            measures.{{ kind }} as tag,
            sum(measures.trials) as trials,
            sum(measures.amount) as amount,
            min(measures.first_at) as first_at
        from spans
        inner join {{ ref('audit_lanewatch__measures') }} as measures
            on spans.series = measures.series
        where
            measures.day between coalesce(spans.baseline_from, spans.day) and spans.until_day
            and measures.{{ kind }} is not null
        group by spans.series, measures.{{ kind }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- A tag stands for itself alone, or for itself and all that came after it and kept the fault.
candidates as (
    {% for frame in ['current row and current row', 'current row and unbounded following'] %}
        {% set tagged = 'tagged_' ~ loop.index %}
        select
            series,
            {% for name in ['trials', 'amount'] %}
                sum({{ name }}) over {{ tagged }} as tagged_{{ name }},
                sum({{ name }}) over (partition by series, kind) - sum({{ name }}) over {{ tagged }}
                    as other_{{ name }},
            {% endfor %}
            kind || ' ' || tag as name
        from tags
        window
            {{ tagged }} as (
                partition by series, kind order by first_at, tag rows between {{ frame }}
            )
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

compared as (
    select
        spans.*,
        candidates.name,
        candidates.tagged_trials,
        candidates.tagged_amount,
        candidates.other_trials,
        candidates.tagged_amount / candidates.tagged_trials as tagged_mean,
        candidates.other_amount / nullif(candidates.other_trials, 0) as other_mean
    from candidates
    inner join spans on candidates.series = spans.series
),

-- The variance that a split into two groups explains.
scored as (
    select
        *,
        power(tagged_mean - other_mean, 2) * tagged_trials * other_trials
        / (tagged_trials + other_trials) as by_tag,
        power(after_mean - before_mean, 2) * after_trials * before_trials
        / (after_trials + before_trials) as by_time
    from compared
),

ranked as (
    select
        series,
        name,
        rank() over (partition by series order by floor(by_tag * 1e4 + 0.37) desc) as place
    from scored
    where
        by_tag >= 0.85 * coalesce(by_time, 0)
        and case
            when detector <> 'fault'
                then (tagged_mean - other_mean) * (after_mean - before_mean) > 0
            -- A fault may be a few rows, which can share a tag by chance.
            else
                tagged_amount >= 3 and tagged_mean * other_trials > 4.99
                and tagged_mean > 4.99 * other_mean
        end
)

select
    series,
    {{ lanewatch.sorted_names('name') }} as coincides_with
from ranked
where place = 1
group by series
