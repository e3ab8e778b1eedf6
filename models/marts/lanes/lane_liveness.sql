-- One row per lane that is declared, seen or produced: is it live, and if not, why not?

with lanes as (
    select * from {{ ref('int_lanewatch__lane_sources') }}
),

claimed as (
    select distinct lane
    from {{ ref('lanewatch', 'receipt_log_gaps') }}
    where direction = 'receipt_only' and turn_at > {{ lanewatch.window_start('liveness') }}
),

unmapped as (
    select distinct unmapped_lane as lane
    from {{ ref('int_lanewatch__event_days') }}
    where in_liveness and not is_later
),

undeclared_names as (
    select distinct lower(lane) as folded_name
    from lanes
    where not is_declared and log_rows + undated_rows > 0
),

inputs as (
    select
        bool_or(input = 'events' and status = 'loaded') as has_log,
        bool_or(input = 'receipts' and status <> 'not_configured') as expects_receipts,
        bool_or(
            (input in ('events', 'receipts') or input like 'trace%')
            and status not in ('loaded', 'not_configured')
        ) as is_any_absent
    from {{ ref('stg_lanewatch__inputs') }}
),

receipts as (
    select bool_or(rows_with_key > 0) as list_lanes
    from {{ ref('int_lanewatch__key_cuts') }}
    where key = 'receipt_lanes'
),

traffic as (
    select
        coalesce(sum(log_rows), 0) as dated_rows,
        coalesce(sum(undated_rows), 0) as undated_rows
    from lanes
),

judged as (
    select
        lanes.*,
        inputs.has_log,
        receipts.list_lanes,
        case
            when not lanes.is_declared and (
                lanes.producer_count > 0 or lanes.is_offered
                or (lanes.undated_rows + lanes.undated_receipts > 0 and lanes.retired_on is null)
                or (
                    lanes.log_rows + lanes.receipt_rows > 0
                    and coalesce(cast(lanes.last_seen_at as date) > lanes.retired_on, true)
                )
            ) then 'undeclared'
            when not lanes.is_declared then 'retired'
            when lanes.log_rows > 0 and lanes.filled_rows = 0 then 'live/always_empty'
            when lanes.log_rows > 0 then 'live'
            when unmapped.lane is not null then 'cant_tell/unmapped_kind'
            when undeclared_names.folded_name is not null then 'cant_tell/other_letter_case'
            when lanes.is_uninstrumented then 'cant_tell/uninstrumented'
            when lanes.is_withdrawn then 'retired/withdrawn'
            when claimed.lane is not null and not lanes.has_unknown_times then 'receipt_only'
            when
                lanes.emits = 'none'
                and lanes.producer_status not in ('found', 'external', 'offered')
                and not lanes.has_unknown_times then 'dead/declared_none'
            when
                lanes.producer_status = 'none' and lanes.receipt_claims = 0
                and not inputs.is_any_absent and not lanes.has_unknown_times
                and (receipts.list_lanes or not inputs.expects_receipts) then 'dead/no_producer'
            when not inputs.has_log then 'cant_tell/no_log'
            when traffic.dated_rows + traffic.undated_rows = 0 then 'cant_tell/no_traffic'
            when
                (not receipts.list_lanes or lanes.receipt_claims > 0)
                and (lanes.emits = 'receipt' or lanes.producer_status = 'none')
                then 'cant_tell/no_receipts'
            when lanes.has_unknown_times or traffic.dated_rows = 0 then 'cant_tell/unknown_time'
            when lanes.earlier_rows > 0 then 'quiet'
            when lanes.producer_status in ('found', 'external', 'offered') then 'unexercised'
            else 'cant_tell/' || lanes.producer_status
        end as verdict
    from lanes
    cross join inputs
    cross join receipts
    cross join traffic
    left join claimed on lanes.lane = claimed.lane
    left join unmapped on lanes.lane = unmapped.lane
    left join undeclared_names on lower(lanes.lane) = undeclared_names.folded_name
)

select
    lane,
    emits,
    {{ lanewatch.status_of('verdict') }} as status,
    {{ lanewatch.reason_of('verdict') }} as reason,
    case when has_log and (log_rows > 0 or not has_unknown_times) then log_rows end as log_rows,
    case when list_lanes then receipt_rows end as receipt_rows,
    last_seen_at,
    producer_status,
    case when has_run then producer_count end as producer_count,
    {{ lanewatch.label_of('lane', 'verdict') }} as label
from judged
