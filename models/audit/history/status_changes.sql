-- One row per change in a lane's status. A lane's first status is no change.

select
    subject as lane,
    topic as previous_status,
    state as status,
    detail as reason,
    as_of as changed_at,
    build_number
from {{ ref('audit_lanewatch__full_journal') }}
where entry = 'status' and topic is not null
