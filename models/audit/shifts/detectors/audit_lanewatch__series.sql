-- One row per series that is still written to, with its line of the catalog. One that the others
-- have outlived by the alert window is gone, and raises nothing.

with series as (
    select
        series,
        measure,
        install_id,
        subject,
        max(stack) as stack,
        max(lane) as lane,
        count(distinct day) as days,
        sum(trials) as trials,
        sum(amount) as amount,
        max(part) as last_part,
        max(case when amount > 0 then last_at end) as last_bad_at,
        max(day) as last_day,
        max(max(day)) over () as newest_day
    from {{ ref('audit_lanewatch__measures') }}
    group by series, measure, install_id, subject
)

select
    catalog.*,
    series.series,
    series.install_id,
    series.subject,
    series.stack,
    series.lane,
    series.days > catalog.least_days and series.trials > catalog.least_trials
    and (catalog.unit <> 'percent' or series.amount < series.trials) as has_baseline,
    -- Most series have nothing to look into, and are spared the running sums.
    case catalog.detector
        when 'fault' then series.last_bad_at > {{ lanewatch.window_start('alert') }}
        when 'silence' then series.last_part = 1
        else series.amount > 0
    end as is_suspect
from series
inner join {{ ref('audit_lanewatch__measure_catalog') }} as catalog
    on series.measure = catalog.measure
where series.last_day + {{ lanewatch.setting('alert_days') }} >= series.newest_day
