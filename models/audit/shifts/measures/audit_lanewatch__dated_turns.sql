-- One row per turn that has a day. Only a whole turn can show that a lane was not there.

{{ config(enabled=lanewatch.has_input('log'), materialized=lanewatch.view_or_ephemeral()) }}

select
    install_id,
    turn_id,
    source,
    slices,
    version,
    model,
    first_at,
    cast(first_at as date) as day,
    coalesce(stack, 'unknown') as stack,
    log_state = 'whole' and loss_reason is null as is_whole
from {{ ref('int_lanewatch__turns') }}
where first_at is not null and not {{ lanewatch.is_future('first_at') }}
