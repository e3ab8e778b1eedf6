-- One row per dated row that should carry a key, and whether it does.

{{ config(enabled=lanewatch.has_input('memory or receipts')) }}

with receipts as (
    select * from {{ ref('int_lanewatch__turn_receipts') }}
    where first_at is not null
),

unfinished as (
    select
        install_id,
        turn_id
    from {{ ref('int_lanewatch__turns') }}
    where log_state = 'unfinished'
)

select
    'memory_source' as key,
    install_id,
    created_at as written_at,
    save_id is not null as has_key,
    cast(1 as bigint) as row_count
from {{ ref('stg_lanewatch__memories') }}
where should_have_key and created_at <= {{ lanewatch.as_of() }}

union all

select
    'receipt_turn' as key,
    install_id,
    first_at as written_at,
    turn_id is not null as has_key,
    receipt_count as row_count
from receipts

union all

-- A receipt is inserted without its lanes and updated later, so one in flight proves nothing.
select
    'receipt_lanes' as key,
    receipts.install_id,
    receipts.first_at as written_at,
    receipts.has_lanes as has_key,
    cast(1 as bigint) as row_count
from receipts
left join unfinished
    on receipts.install_id = unfinished.install_id and receipts.turn_id = unfinished.turn_id
where
    receipts.has_lanes
    or (unfinished.turn_id is null and receipts.last_at <= {{ lanewatch.settled_at() }})
