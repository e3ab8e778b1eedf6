-- One row per turn in the log: when it ran, under which stack, and whether its log is whole.

with parts as (
    select * from {{ ref('int_lanewatch__turn_parts') }}
),

entry_paths as (
    select * from {{ ref('stg_lanewatch__entry_paths') }}
),

event_log as (
    select * from {{ ref('stg_lanewatch__inputs') }}
    where input = 'events'
),

logs as (
    select
        install_id,
        min(first_at) as oldest_at,
        bool_or(event_type in ('start', 'end') and not is_traced) as marks_turns
    from {{ ref('int_lanewatch__event_days') }}
    where not is_later
    group by install_id
),

turns as (
    select
        parts.install_id,
        parts.turn_id,
        count(*) as part_count,
        min(parts.source) as source,
        min(parts.stack) as stack,
        min(parts.first_at) as first_at,
        max(parts.last_at) as last_at,
        max(parts.version) as version,
        max(parts.model) as model,
        max(parts.conversation_id) as conversation_id,
        {{ lanewatch.merged_slices('parts.slices') }} as slices,
        min(parts.first_seq) as first_seq,
        min(parts.first_number) as first_number,
        max(parts.last_number) as last_number,
        bool_or(parts.has_start) as has_start,
        bool_or(parts.has_end) as has_end,
        coalesce(bool_or(entry_paths.writes_receipts), false) as expects_receipt,
        bool_and(coalesce(not entry_paths.writes_receipts, false)) as expects_no_receipt,
        bool_or(parts.has_unknown_lane) as has_unknown_lane,
        bool_or(parts.has_undated_event) as has_undated_event,
        bool_or(parts.is_traced) as is_traced,
        bool_or(parts.is_gone) as is_gone,
        bool_or(parts.is_unlogged) as is_unlogged,
        max(parts.unlogged_chars) as unlogged_chars
    from parts
    left join entry_paths on parts.source = entry_paths.source
    where parts.turn_id is not null and not parts.is_later
    group by parts.install_id, parts.turn_id
),

-- A turn in several parts has the source and the stack of the one that opened it.
ranked as (
    select
        parts.install_id,
        parts.turn_id,
        parts.source,
        parts.stack,
        row_number() over (
            partition by parts.install_id, parts.turn_id
            order by
                parts.has_start desc, parts.first_at asc nulls last, parts.first_seq asc nulls last,
                parts.first_number asc nulls last, parts.source asc, parts.stack asc nulls last
        ) as place
    from parts
    inner join turns on parts.install_id = turns.install_id and parts.turn_id = turns.turn_id
    where turns.part_count > 1 and not parts.is_later
),

openers as (
    select * from ranked
    where place = 1
),

with_later_lanes as (
    select distinct
        install_id,
        turn_id
    from parts
    where is_later and lane_mask <> 0
),

beside_garbled_rows as (
    select distinct
        turns.install_id,
        turns.turn_id
    from turns
    inner join parts as garbled
        on
            garbled.garbled_number between turns.first_number - 1 and turns.last_number + 1
            and garbled.install_id in (turns.install_id, '')
    -- Only the loader finds garbled rows. A constant spares other engines this range join.
    where {{ lanewatch.is_standalone() }} and garbled.garbled_number is not null
)

select
    turns.install_id,
    turns.turn_id,
    coalesce(openers.source, turns.source) as source,
    case when turns.part_count = 1 then turns.stack else openers.stack end as stack,
    turns.first_at,
    turns.last_at,
    turns.version,
    turns.model,
    turns.conversation_id,
    turns.slices,
    case
        when turns.is_traced then case when turns.has_end then 'whole' else 'unfinished' end
        when not logs.marks_turns or not event_log.maps_turn_ends
            then case
                when turns.last_at is null then 'unreadable'
                when turns.last_at > {{ lanewatch.settled_at() }} then 'unfinished'
                else 'whole'
            end
        when not turns.has_end then 'unfinished'
        when not turns.has_start and event_log.maps_turn_starts then 'no_start'
        else 'whole'
    end as log_state,
    -- Why a lane could be absent from a whole turn without having been absent from its prompt.
    case
        when turns.has_unknown_lane or beside_garbled_rows.turn_id is not null then 'unreadable'
        when with_later_lanes.turn_id is not null then 'later'
        when turns.first_at = logs.oldest_at and turns.first_seq > 1 then 'pruned'
    end as loss_reason,
    turns.has_undated_event,
    turns.expects_receipt,
    turns.expects_no_receipt,
    turns.is_gone,
    turns.is_unlogged,
    turns.unlogged_chars
from turns
cross join event_log
inner join logs on turns.install_id = logs.install_id
left join openers on turns.install_id = openers.install_id and turns.turn_id = openers.turn_id
left join with_later_lanes
    on turns.install_id = with_later_lanes.install_id and turns.turn_id = with_later_lanes.turn_id
left join beside_garbled_rows
    on
        turns.install_id = beside_garbled_rows.install_id
        and turns.turn_id = beside_garbled_rows.turn_id
