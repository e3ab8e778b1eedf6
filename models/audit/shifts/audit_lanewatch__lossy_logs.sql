-- One row per install, stack and source whose log loses rows, and the time in which an absence
-- there proves nothing. That has a day to spare at each end, since a fault is dated by the day.

{{ config(enabled=lanewatch.has_input('log'), materialized=lanewatch.view_or_ephemeral()) }}

select distinct
    episodes.install_id,
    event_days.source,
    coalesce(event_days.stack, 'unknown') as stack,
    {{ lanewatch.add_minutes('episodes.since_at', -1440) }} as lossy_from,
    {{ lanewatch.add_minutes('episodes.until_at', 1440) }} as lossy_until
from {{ ref('audit_lanewatch__episodes') }} as episodes
inner join {{ ref('int_lanewatch__event_days') }} as event_days
    on episodes.install_id = event_days.install_id and episodes.subject = event_days.source
where episodes.rule = 'log_lossy'
