-- One row per recent turn and declared lane: what became of the lane on that turn?

with turns as (
    select * from {{ ref('int_lanewatch__turns') }}
    where first_at > {{ lanewatch.window_start('stack') }}
),

masks as (
    select
        parts.install_id,
        parts.turn_id,
        parts.word,
        bit_or(parts.lane_mask) as lane_mask,
        bit_or(parts.failed_mask) as failed_mask,
        bit_or(parts.unknown_state_mask) as unknown_state_mask,
        bit_or(parts.filled_mask) as filled_mask
    from {{ ref('int_lanewatch__turn_parts') }} as parts
    inner join turns on parts.install_id = turns.install_id and parts.turn_id = turns.turn_id
    where not parts.is_later
    group by parts.install_id, parts.turn_id, parts.word
),

lanes as (
    select
        declared.lane,
        bits.word,
        bits.lane_bit
    from {{ ref('stg_lanewatch__lanes') }} as declared
    left join {{ ref('int_lanewatch__lane_bits') }} as bits on declared.lane = bits.lane
),

terms as (
    select * from {{ ref('int_lanewatch__stack_lane_terms') }}
),

judged as (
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
            when terms.is_off then 'off_by_design'
            when turns.stack is null then 'cant_tell/no_stack'
            when
                turns.log_state <> 'whole' or turns.loss_reason is not null
                or turns.has_undated_event or hidden.lane is not null then 'cant_tell/partial_log'
            when unplaced.lane is not null then 'cant_tell/unplaced_lane'
            when terms.is_required then 'missing'
            else 'not_used'
        end as verdict
    from turns
    cross join lanes
    left join masks
        on
            turns.install_id = masks.install_id and turns.turn_id = masks.turn_id
            and lanes.word = masks.word
    left join terms on turns.stack = terms.stack and lanes.lane = terms.lane
    left join {{ ref('int_lanewatch__hidden_lanes') }} as hidden
        on turns.stack = hidden.stack and lanes.lane = hidden.lane
    left join {{ ref('int_lanewatch__unplaced_rows') }} as unplaced
        on
            turns.install_id = unplaced.install_id and turns.turn_id = unplaced.turn_id
            and lanes.lane = unplaced.lane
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
