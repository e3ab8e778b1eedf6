-- One row per recent turn and declared lane: what became of the lane on that turn?

with turns as (
    select * from {{ ref('int_lanewatch__turns') }}
    where first_at > {{ lanewatch.window_start('stack') }}
),

uses as (
    select
        install_id,
        turn_id,
        lane,
        sum(failed_rows) > 0 as has_failed,
        bool_or(is_state_unknown) as is_state_unknown,
        sum(chars) = 0 and sum(unsized_rows) = 0 as is_empty
    from {{ ref('int_lanewatch__lane_uses') }}
    where first_at > {{ lanewatch.window_start('stack') }}
    group by install_id, turn_id, lane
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
            when uses.has_failed then 'failed'
            when uses.is_state_unknown then 'cant_tell/unreadable_state'
            when uses.is_empty then 'empty'
            when uses.lane is not null then 'present'
            when terms.is_off then 'off_by_design'
            when turns.stack is null then 'cant_tell/no_stack'
            when turns.log_state <> 'whole' or turns.doubt is not null or turns.has_undated_event
                then 'cant_tell/partial_log'
            when terms.is_required then 'missing'
            else 'not_used'
        end as verdict
    from turns
    cross join {{ ref('stg_lanewatch__lanes') }} as lanes
    left join uses
        on
            turns.install_id = uses.install_id and turns.turn_id = uses.turn_id
            and lanes.lane = uses.lane
    left join terms on turns.stack = terms.stack and lanes.lane = terms.lane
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
