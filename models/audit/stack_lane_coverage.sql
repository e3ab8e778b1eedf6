-- One row per stack and declared lane: is the lane there, and if not, is that on purpose?

with terms as (
    select * from {{ ref('int_lanewatch__stack_lane_terms') }}
),

days as (
    select * from {{ ref('int_lanewatch__event_days') }}
    where in_stack and (not is_later or {{ lanewatch.is_future('last_at') }})
),

lanes as (
    select
        stack,
        lane,
        {{ lanewatch.total('day is not null and not is_later', 'row_count') }} as log_rows,
        bool_or(day is null or is_later) as has_undated_rows
    from days
    group by stack, lane
),

traffic as (
    select
        stack,
        bool_or(unknown_lane_rows > 0 or unmapped_lane is not null) as has_unknown_lanes
    from days
    where day is not null and not is_later
    group by stack
),

faulty as (
    select distinct
        stack,
        lane
    from {{ ref('audit_lanewatch__all_faults') }}
    where
        cleared_at is null and rule in (
            'required_lane_missing', 'lane_went_quiet', 'lane_went_empty', 'lane_failing',
            'lane_not_delivered'
        )
),

judged as (
    select
        terms.stack,
        terms.lane,
        case
            when traffic.stack is not null then coalesce(lanes.log_rows, 0)
        end as log_rows,
        case
            when terms.has_both_lists then 'cant_tell/both_lists'
            when terms.is_off and lanes.log_rows > 0 then 'off_but_seen'
            when terms.is_off then 'off_by_design'
            when lanes.log_rows > 0 and faulty.lane is not null then 'faulty'
            when lanes.log_rows > 0 then 'present'
            when traffic.stack is null then 'cant_tell/no_traffic'
            when
                lanes.has_undated_rows or hidden.lane is not null
                or (terms.is_required and traffic.has_unknown_lanes)
                then 'cant_tell/unreadable_events'
            when terms.is_required then 'missing'
            when terms.is_allowed then 'allowed_unseen'
            else 'unassigned'
        end as verdict
    from terms
    left join lanes on terms.stack = lanes.stack and terms.lane = lanes.lane
    left join faulty on terms.stack = faulty.stack and terms.lane = faulty.lane
    left join {{ ref('int_lanewatch__hidden_lanes') }} as hidden
        on terms.stack = hidden.stack and terms.lane = hidden.lane
    left join traffic on terms.stack = traffic.stack
)

select
    stack,
    lane,
    {{ lanewatch.status_of('verdict') }} as status,
    {{ lanewatch.reason_of('verdict') }} as reason,
    log_rows,
    {{ lanewatch.label_of('coverage', 'verdict') }} as label
from judged
