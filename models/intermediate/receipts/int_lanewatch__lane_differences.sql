-- One row per lane that is in a turn's log or on its receipts, but not both. Whether that is a gap
-- is for turn_reconciliation to say.

{{ config(enabled=lanewatch.has_input('receipts')) }}

with bits as (
    select * from {{ ref('int_lanewatch__lane_bits') }}
),

lists as (
    select
        lists.lanes_json,
        bits.word,
        bit_or(bits.lane_bit) as lane_mask
    from {{ ref('int_lanewatch__receipt_lists') }} as lists
    inner join bits on lists.lane = bits.lane
    group by lists.lanes_json, bits.word
),

sides as (
    select
        install_id,
        turn_id,
        word,
        lane_mask as log_mask,
        0 as receipt_mask
    from {{ ref('int_lanewatch__turn_parts') }}
    where not is_later

    union all

    select
        receipts.install_id,
        receipts.turn_id,
        lists.word,
        0 as log_mask,
        lists.lane_mask as receipt_mask
    from {{ ref('stg_lanewatch__receipts') }} as receipts
    inner join lists on receipts.lanes_json = lists.lanes_json
),

differing as (
    select
        install_id,
        turn_id,
        word,
        bit_or(log_mask) as log_mask,
        bit_or(receipt_mask) as receipt_mask
    from sides
    where turn_id is not null
    group by install_id, turn_id, word
    having bit_or(log_mask) <> bit_or(receipt_mask)
),

comparable as (
    select differing.*
    from differing
    inner join {{ ref('int_lanewatch__turn_receipts') }} as receipts
        on differing.install_id = receipts.install_id and differing.turn_id = receipts.turn_id
    inner join {{ ref('int_lanewatch__turns') }} as turns
        on differing.install_id = turns.install_id and differing.turn_id = turns.turn_id
)

select
    comparable.install_id,
    comparable.turn_id,
    bits.lane,
    case
        when (comparable.log_mask & bits.lane_bit) = 0 then 'receipt_only' else 'log_only'
    end as direction,
    -- The log may hold it after all, in a row that names no turn.
    unplaced.lane is not null and (comparable.log_mask & bits.lane_bit) = 0 as may_be_logged
from comparable
inner join bits on comparable.word = bits.word
left join {{ ref('int_lanewatch__unplaced_rows') }} as unplaced
    on
        comparable.install_id = unplaced.install_id and comparable.turn_id = unplaced.turn_id
        and bits.lane = unplaced.lane
where (comparable.log_mask & bits.lane_bit) <> (comparable.receipt_mask & bits.lane_bit)
