-- One row per turn that has receipts, and one per receipt that names no turn.

{{ config(enabled=lanewatch.has_input('receipts')) }}

with lists as (
    select distinct
        lanes_json,
        is_unreadable
    from {{ ref('int_lanewatch__receipt_lists') }}
),

receipts as (
    select
        receipts.install_id,
        receipts.turn_id,
        receipts.receipt_id,
        receipts.receipt_at,
        receipts.is_date_ambiguous,
        receipts.is_unreadable,
        receipts.is_turn_unreadable,
        coalesce(trim(receipts.lanes_json) <> '', false) as has_lanes,
        coalesce(lists.is_unreadable, false) as has_unreadable_lanes
    from {{ ref('stg_lanewatch__receipts') }} as receipts
    left join lists on receipts.lanes_json = lists.lanes_json
)

select
    install_id,
    turn_id,
    coalesce(
        {{ lanewatch.to_text('min(' ~ lanewatch.try_integer('receipt_id') ~ ')') }}, min(receipt_id)
    ) as receipt_id,
    min(receipt_at) as first_at,
    max(receipt_at) as last_at,
    count(*) as receipt_count,
    bool_or(has_lanes) as has_lanes,
    bool_and(has_lanes) as is_filled_in,
    bool_or(has_unreadable_lanes) as has_unreadable_lanes,
    false as is_turn_unreadable,
    {{ lanewatch.total('is_unreadable or has_unreadable_lanes') }} as unreadable_rows,
    {{ lanewatch.total('is_date_ambiguous') }} as ambiguous_rows
from receipts
where turn_id is not null
group by install_id, turn_id

union all

select
    install_id,
    turn_id,
    receipt_id,
    receipt_at as first_at,
    receipt_at as last_at,
    1 as receipt_count,
    has_lanes,
    has_lanes as is_filled_in,
    has_unreadable_lanes,
    is_turn_unreadable,
    case when is_unreadable or has_unreadable_lanes then 1 else 0 end as unreadable_rows,
    case when is_date_ambiguous then 1 else 0 end as ambiguous_rows
from receipts
where turn_id is null
