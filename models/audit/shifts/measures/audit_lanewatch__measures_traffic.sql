-- The measures of whether a source still saves, in the columns of audit_lanewatch__measures. Its
-- saves are set against the other traffic, so that a shut laptop is no outage.

{{ config(materialized='ephemeral') }}

with saves as (
    select * from {{ ref('int_lanewatch__save_evidence') }}
),

activity as (
    select
        install_id,
        cast(first_at as date) as day,
        version
    from {{ ref('int_lanewatch__turns') }}

    union all

    select
        install_id,
        cast(saved_at as date) as day,
        version
    from saves
),

install_days as (
    select
        install_id,
        day,
        max(version) as version,
        count(*) as activity
    from activity
    where day is not null
    group by install_id, day
),

save_days as (
    select
        install_id,
        source,
        cast(saved_at as date) as day,
        count(*) as saves,
        max(saved_at) as last_saved_at
    from saves
    group by install_id, source, cast(saved_at as date)
),

-- A day's worth of saves with no readable time may be the very ones that seem absent.
sources as (
    select
        install_id,
        source,
        min(day) as first_day,
        max(day) as last_day
    from save_days
    group by install_id, source
    having
        {{ lanewatch.total('day is null', 'saves') }}
        < avg(case when day is not null then saves end)
),

days as (
    select
        install_days.*,
        sources.source,
        install_days.activity - coalesce(save_days.saves, 0) as traffic,
        case when install_days.day > sources.last_day then 1 else 0 end as part,
        cast(install_days.day as timestamp) as first_at,
        coalesce(save_days.last_saved_at, cast(install_days.day as timestamp)) as last_at
    from sources
    inner join install_days on sources.install_id = install_days.install_id
    left join save_days
        on
            sources.install_id = save_days.install_id and sources.source = save_days.source
            and install_days.day = save_days.day
    where install_days.day >= sources.first_day
),

-- A busy day has about half the usual traffic. The mean is geometric,
-- so that one import cannot move it.
weighed as (
    select
        *,
        exp(avg(case when part = 0 then ln(nullif(traffic, 0)) end) over (
            partition by install_id, source
        )) as usual_traffic,
        count(nullif(traffic, 0)) over (partition by install_id, source) as days_with_traffic
    from days
),

measured as (
    select
        *,
        'traffic_without_saves' as measure,
        activity as trials,
        traffic as amount
    from weighed

    union all

    select
        *,
        'days_without_saves' as measure,
        1 as trials,
        case when traffic = activity then 1 else 0 end as amount
    from weighed
    where traffic < activity or traffic >= 0.49 * usual_traffic
)

select
    measure,
    install_id,
    source as subject,
    day,
    part,
    version,
    {{ lanewatch.null_as('text') }} as model,
    trials,
    amount,
    first_at,
    last_at
from measured
where days_with_traffic >= 5
