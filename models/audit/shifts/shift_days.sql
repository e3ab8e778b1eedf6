-- One row per row of `shifts` and day, from the start of its baseline on.

with days as (
    select
        spans.measure,
        spans.subject,
        spans.install_id,
        spans.unit,
        periods.day,
        cast(sum(periods.trials) as bigint) as sample_size,
        sum(periods.amount) / sum(periods.trials) as mean
    from {{ ref('audit_lanewatch__shifted_spans') }} as spans
    inner join {{ ref('audit_lanewatch__periods') }} as periods on spans.series = periods.series
    where periods.day >= coalesce(spans.baseline_from, spans.day)
    group by spans.measure, spans.subject, spans.install_id, spans.unit, periods.day
)

select
    measure,
    subject,
    day,
    sample_size,
    {{ lanewatch.measure_value('mean') }} as value,
    nullif(install_id, '') as install_id
from days
