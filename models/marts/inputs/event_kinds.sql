-- One row per kind of event in the log, the unknown ones too, and what lanewatch takes it to be.

select
    kind,
    event_type as read_as,
    cast(sum(row_count) as bigint) as row_count,
    max(last_at) as newest_at
from {{ ref('int_lanewatch__event_days') }}
where not is_later
group by kind, event_type
