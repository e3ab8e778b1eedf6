-- One row per install and source of saves that has other traffic to be judged by: on how many busy
-- days it has saved nothing, and whether its own past makes that unlikely. Saves come in clumps,
-- so the evidence is days, not saves. The baseline ends with the last save. See docs/alarms.md.

{{ config(materialized='ephemeral') }}

with save_days as (
    select * from {{ ref('audit_lanewatch__save_days') }}
),

sources as (
    select
        install_id,
        source,
        min(day) as first_day,
        max(day) as last_day,
        max(last_at) as last_saved_at,
        {{ lanewatch.total('day is null', 'saves') }} as undated_saves
    from save_days
    group by install_id, source
),

activity as (
    select
        install_id,
        cast(first_at as date) as day,
        count(*) as amount
    from {{ ref('int_lanewatch__turns') }}
    group by install_id, cast(first_at as date)

    union all

    select
        install_id,
        day,
        saves as amount
    from save_days
),

install_days as (
    select
        install_id,
        day,
        sum(amount) as amount
    from activity
    group by install_id, day
),

-- A source's traffic is the turns, and the saves of every other source.
days as (
    select
        sources.*,
        install_days.day,
        install_days.day > sources.last_day as is_silent,
        coalesce(save_days.saves, 0) as saves,
        install_days.amount - coalesce(save_days.saves, 0) as traffic,
        row_number() over (
            partition by sources.install_id, sources.source, install_days.day > sources.last_day
            order by install_days.day desc
        ) as days_back
    from sources
    inner join install_days
        on sources.install_id = install_days.install_id and sources.first_day <= install_days.day
    left join save_days
        on
            sources.install_id = save_days.install_id and sources.source = save_days.source
            and install_days.day = save_days.day
    where install_days.amount > coalesce(save_days.saves, 0)
),

-- A busy day has about half the usual traffic. The mean is geometric, so one import cannot move it.
weighed as (
    select
        *,
        traffic >= 0.49 * exp(avg(case when not is_silent then ln(traffic) end) over (
            partition by install_id, source
        )) as is_busy
    from days
    where is_silent or days_back <= {{ lanewatch.setting('baseline_days') }}
),

counted as (
    select
        install_id,
        source,
        last_saved_at,
        undated_saves,
        max(day) as last_active_on,
        {{ lanewatch.total('is_busy and is_silent') }} as silent_days,
        {{ lanewatch.total('is_busy and not is_silent') }} as baseline_days,
        {{ lanewatch.total('is_busy and saves > 0') }} as saving_days,
        {{ lanewatch.total('is_busy and not is_silent and saves = 0') }} as idle_days,
        {{ lanewatch.total('is_busy', 'saves') }} as baseline_saves
    from weighed
    group by install_id, source, last_saved_at, undated_saves
)

select
    *,
    case
        when saving_days < 5 then null
        -- A day's worth of saves with no readable time may be the very ones that seem absent.
        when undated_saves * saving_days >= baseline_saves then null
        when silent_days < 3 then false
        -- The chance of so many idle days in a row, with their rate taken on the high side.
        else
            silent_days * ln((idle_days + sqrt(idle_days) + 0.5) / (baseline_days + 1)) < ln(0.0001)
    end as is_quiet
from counted
