-- One row per row of `shifts` and day, from the start of its baseline on.

with shifts as (
    select
        *,
        measure || '/' || coalesce(install_id, '') || '/' || subject as series
    from {{ ref('lanewatch', 'shifts') }}
),

days as (
    select
        shifts.measure,
        shifts.subject,
        shifts.install_id,
        shifts.unit,
        periods.day,
        cast(sum(periods.trials) as bigint) as sample_size,
        sum(periods.amount) / sum(periods.trials) as mean
    from shifts
    inner join {{ ref('audit_lanewatch__shifted_spans') }} as spans on shifts.series = spans.series
    inner join {{ ref('audit_lanewatch__periods') }} as periods on shifts.series = periods.series
    where periods.day >= coalesce(spans.baseline_from, spans.day)
    group by shifts.measure, shifts.subject, shifts.install_id, shifts.unit, periods.day
)

select
    measure,
    subject,
    day,
    sample_size,
    {{ lanewatch.measure_value('mean') }} as value,
    install_id
from days
