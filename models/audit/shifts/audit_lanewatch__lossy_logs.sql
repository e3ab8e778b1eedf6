-- One row per install, stack and source whose log loses rows, and the time in which an absence
-- there proves nothing. That has a day to spare at each end, since a shift is dated by the day.

{{ config(materialized='ephemeral') }}

select distinct
    spans.install_id,
    event_days.source,
    coalesce(event_days.stack, 'unknown') as stack,
    {{ lanewatch.add_minutes('spans.first_at', -1440) }} as lossy_from,
    {{ lanewatch.add_minutes('spans.until_at', 1440) }} as lossy_until
from {{ ref('audit_lanewatch__shifted_spans') }} as spans
inner join {{ ref('int_lanewatch__event_days') }} as event_days
    on spans.install_id = event_days.install_id and spans.subject = event_days.source
where spans.measure = 'damaged_turns'
