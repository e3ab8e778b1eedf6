-- One row per install, measure and subject with a fault that is open or has just ended.

select
    rule,
    subject,
    measure,
    label,
    unit,
    since_at,
    until_at,
    ended_at is null as is_ongoing,
    count_before,
    bad_before,
    value_before,
    count_after,
    bad_after,
    value_after,
    coincides_with,
    last_seen_at,
    stack,
    lane,
    nullif(install_id, '') as install_id,
    kind,
    slice_name,
    slice_value,
    compared_with
from {{ ref('audit_lanewatch__recent_faults') }}
where is_shown
