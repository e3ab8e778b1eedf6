-- One row per install, measure and subject that has moved away from its own past.

with spans as (
    select * from {{ ref('audit_lanewatch__shifted_spans') }}
),

-- A lane that seems to stop or to shrink while its log loses rows has not been shown to.
shown as (
    select
        spans.*,
        coincidences.coincides_with
    from spans
    left join {{ ref('audit_lanewatch__coincidences') }} as coincidences
        on spans.series = coincidences.series
    left join {{ ref('audit_lanewatch__lossy_logs') }} as lossy
        on
            spans.install_id = lossy.install_id and spans.stack = lossy.stack
            and spans.measure in ('turns_without_lane', 'chars_per_turn')
            and spans.first_at >= lossy.lossy_from and spans.until_at <= lossy.lossy_until
    where lossy.stack is null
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
from shown
