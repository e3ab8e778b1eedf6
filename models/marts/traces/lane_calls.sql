-- One row per call of a tool, a retriever or a memory in the liveness window: did what it fetched
-- reach the model? int_lanewatch__deliveries has the verdict.

with deliveries as (
    select * from {{ ref('int_lanewatch__deliveries') }}
)

select
    turn_id,
    stack,
    lane,
    called_at,
    delivery,
    reason,
    items_fetched,
    items_delivered,
    chars,
    call_id,
    version,
    model,
    {{ lanewatch.label_of('delivery', 'verdict') }} as label,
    store,
    lost_chars,
    reads_like_error,
    span_id,
    code_location
from deliveries
where called_at > {{ lanewatch.window_start('liveness') }}
