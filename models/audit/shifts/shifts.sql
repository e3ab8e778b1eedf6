-- One row per install, measure and subject that has moved away from its own past.

with spans as (
    select * from {{ ref('audit_lanewatch__shifted_spans') }}
),

coincidences as (
    select * from {{ ref('audit_lanewatch__coincidences') }}
)

select
    raised_rule as rule,
    subject,
    measure,
    label,
    unit,
    first_at as since_at,
    until_at,
    end_age = 0 as is_ongoing,
    {% for side in ['before', 'after'] %}
        cast({{ side }}_trials as bigint) as count_{{ side }},
        case when unit = 'percent' then cast({{ side }}_amount as bigint) end as bad_{{ side }},
        {{ lanewatch.measure_value(side ~ '_mean') }} as value_{{ side }},
    {% endfor %}
    coincides_with,
    case when detector = 'silence' then last_good_at end as last_seen_at,
    stack,
    lane,
    nullif(install_id, '') as install_id
from spans
left join coincidences using (series)
-- A lane that seems to stop or to shrink while its log loses rows has not been shown to.
where
    measure not in ('turns_without_lane', 'chars_per_turn') or not exists (
        select 1 from {{ ref('audit_lanewatch__lossy_logs') }} as lossy
        where
            lossy.install_id = spans.install_id and lossy.stack = coalesce(spans.stack, 'unknown')
            and spans.first_at >= lossy.lossy_from and spans.until_at <= lossy.lossy_until
    )
