-- One row per episode whose bad trials a version or a model separates from its good ones,
-- about as well as the start of the episode does, or better.

{{ config(materialized=lanewatch.view_or_ephemeral()) }}

with tags as (
    select
        fault_id,
        name as kind,
        value as tag,
        before_trials + after_trials as trials,
        before_amount + after_amount as amount,
        first_at
    from {{ ref('audit_lanewatch__breakdowns') }}
    where not is_slice
),

-- A tag stands for itself alone, or for itself and all that came after it and kept the fault.
candidates as (
    {% for frame in ['current row and current row', 'current row and unbounded following'] %}
        {% set tagged = 'tagged_' ~ loop.index %}
        select
            fault_id,
            {% for name in ['trials', 'amount'] %}
                sum({{ name }}) over {{ tagged }} as tagged_{{ name }},
                sum({{ name }}) over (partition by fault_id, kind)
                - sum({{ name }}) over {{ tagged }} as other_{{ name }},
            {% endfor %}
            kind || ' ' || tag as name
        from tags
        window
            {{ tagged }} as (
                partition by fault_id, kind order by first_at, tag rows between {{ frame }}
            )
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

compared as (
    select
        spans.*,
        spans.after_amount / spans.after_trials - spans.before_amount / spans.before_trials as step,
        candidates.name,
        candidates.tagged_trials,
        candidates.tagged_amount,
        candidates.other_trials,
        candidates.tagged_amount / candidates.tagged_trials as tagged_mean,
        candidates.other_amount / nullif(candidates.other_trials, 0) as other_mean
    from candidates
    inner join {{ ref('audit_lanewatch__episodes') }} as spans
        on candidates.fault_id = spans.fault_id
),

-- The variance that a split into two groups explains.
scored as (
    select
        *,
        power(tagged_mean - other_mean, 2) * tagged_trials * other_trials
        / (tagged_trials + other_trials) as by_tag,
        power(step, 2) * after_trials * before_trials / (after_trials + before_trials) as by_time
    from compared
),

ranked as (
    select
        fault_id,
        name,
        rank() over (partition by fault_id order by floor(by_tag * 1e4 + 0.37) desc) as place
    from scored
    where
        compared_with <> 'siblings' and by_tag >= 0.85 * coalesce(by_time, 0)
        and case
            when compared_with = 'past' and fault <> 'any'
                then (tagged_mean - other_mean) * step > 0
            -- A fault may be a few rows, which can share a tag by chance.
            else
                tagged_amount >= 3 and tagged_mean * other_trials > 4.99
                and tagged_mean > 4.99 * other_mean
        end
)

select
    fault_id,
    {{ lanewatch.sorted_names('name') }} as coincides_with
from ranked
where place = 1
group by fault_id
