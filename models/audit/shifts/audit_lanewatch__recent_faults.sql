-- The faults that are open or have just ended, and the one of each measure and subject to show.

{{ config(materialized='ephemeral') }}

select
    *,
    row_number() over (
        partition by install_id, measure, subject
        order by
            ended_at desc nulls first, rule = 'lane_may_have_stopped' asc, is_total desc,
            coalesce(bad_after, count_after) desc, fault_id asc
    ) = 1 as is_shown
from {{ ref('audit_lanewatch__faults') }}
where coalesce(cleared_at > {{ lanewatch.window_start('alert') }}, true)
