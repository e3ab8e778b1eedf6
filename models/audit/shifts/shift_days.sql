-- One row per row of `shifts` and day, from the start of its baseline on.

with days as (
    select
        faults.measure,
        faults.subject,
        faults.install_id,
        faults.unit,
        periods.day,
        cast(sum(periods.trials) as bigint) as sample_size,
        sum(periods.amount) / sum(periods.trials) as mean
    from {{ ref('audit_lanewatch__recent_faults') }} as faults
    inner join {{ ref('audit_lanewatch__periods') }} as periods on faults.series = periods.series
    where faults.is_shown and periods.day >= faults.baseline_from
    group by faults.measure, faults.subject, faults.install_id, faults.unit, periods.day
)

select
    measure,
    subject,
    day,
    sample_size,
    {{ lanewatch.measure_value('mean') }} as value,
    nullif(install_id, '') as install_id
from days
