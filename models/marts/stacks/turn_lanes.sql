-- One row per recent turn and declared lane: what became of the lane on that turn?
-- It is a view, since a table would grow as turns times lanes. The published file has it too, with
-- the two tables that it reads, so it may use no SQL that differs by engine.

{{ config(materialized='view') }}

with judged as (
    select
        turns.install_id,
        turns.turn_id,
        turns.first_at,
        turns.stack,
        lanes.lane,
        case
            when (masks.failed_mask & lanes.lane_bit) <> 0 then 'failed'
            when (masks.unknown_state_mask & lanes.lane_bit) <> 0 then 'cant_tell/unreadable_state'
            when (masks.filled_mask & lanes.lane_bit) <> 0 then 'present'
            when (masks.lane_mask & lanes.lane_bit) <> 0 then 'empty'
            when lanes.is_off then 'off_by_design'
            when turns.stack is null then 'cant_tell/no_stack'
            when turns.is_partial or lanes.is_hidden then 'cant_tell/partial_log'
            when (masks.unplaced_mask & lanes.lane_bit) <> 0 then 'cant_tell/unplaced_lane'
            when lanes.is_required then 'missing'
            else 'not_used'
        end as verdict
    from {{ ref('int_lanewatch__turn_masks') }} as turns
    inner join {{ ref('int_lanewatch__lane_terms') }} as lanes
        on coalesce(turns.stack, '') = lanes.stack
    left join {{ ref('int_lanewatch__turn_masks') }} as masks
        on
            turns.install_id = masks.install_id and turns.turn_id = masks.turn_id
            and lanes.word = masks.word
    where turns.word = 0
)

select
    turn_id,
    stack,
    lane,
    {{ lanewatch.status_of('verdict') }} as status,
    {{ lanewatch.reason_of('verdict') }} as reason,
    first_at as turn_at,
    nullif(install_id, '') as install_id
from judged
