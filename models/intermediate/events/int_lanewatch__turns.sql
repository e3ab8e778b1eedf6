-- One row per turn in the log: when it ran, under which stack, and whether its log is whole.

{{ config(enabled=lanewatch.has_input('log')) }}

{% set parts = ref('int_lanewatch__turn_parts') %}
{% set merges = {
    'first_at': 'min', 'last_at': 'max', 'version': 'max', 'model': 'max', 'conversation_id': 'max',
    'first_seq': 'min', 'has_start': 'bool_or', 'has_end': 'bool_or', 'has_unknown_lane': 'bool_or',
    'has_undated_event': 'bool_or', 'is_traced': 'bool_or', 'is_gone': 'bool_or',
    'is_unlogged': 'bool_or', 'unlogged_chars': 'max',
} %}

with entry_paths as (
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

-- Most turns are one part, which needs no merging.
split_turns as (
    select
        install_id,
        turn_id
    from {{ parts }}
    where turn_id is not null and not is_later
    group by install_id, turn_id
    having count(*) > 1
),

split_parts as (
    select
        parts.*,
        entry_paths.writes_receipts,
        row_number() over (
            partition by parts.install_id, parts.turn_id
            order by
                parts.has_start desc, parts.first_at asc nulls last, parts.first_seq asc nulls last,
                parts.first_number asc nulls last, parts.source asc, parts.stack asc nulls last
        ) as place
    from {{ parts }} as parts
    inner join split_turns
        on parts.install_id = split_turns.install_id and parts.turn_id = split_turns.turn_id
    left join entry_paths on parts.source = entry_paths.source
    where not parts.is_later
),

turns as (
    select
        parts.install_id,
        parts.turn_id,
        parts.source,
        parts.stack,
        parts.slices,
        {% for column in merges %}
            parts.{{ column }},
        {% endfor %}
        coalesce(entry_paths.writes_receipts, false) as expects_receipt,
        coalesce(not entry_paths.writes_receipts, false) as expects_no_receipt
    from {{ parts }} as parts
    left join split_turns
        on parts.install_id = split_turns.install_id and parts.turn_id = split_turns.turn_id
    left join entry_paths on parts.source = entry_paths.source
    where parts.turn_id is not null and not parts.is_later and split_turns.turn_id is null

    union all

    -- A turn in several parts has the source and the stack of the one that opened it.
    select
        install_id,
        turn_id,
        max(case when place = 1 then source end) as source,
        max(case when place = 1 then stack end) as stack,
        {{ lanewatch.merged_slices('slices') }} as slices,
        {% for column, merge in merges.items() %}
            {{ merge }}({{ column }}) as {{ column }},
        {% endfor %}
        coalesce(bool_or(writes_receipts), false) as expects_receipt,
        bool_and(coalesce(not writes_receipts, false)) as expects_no_receipt
    from split_parts
    group by install_id, turn_id
),

with_later_lanes as (
    select distinct
        install_id,
        turn_id
    from {{ parts }}
    where is_later and lane_mask <> 0
),

-- Only the loader finds garbled rows. A constant spares other engines the range join below.
garbled as (
    select
        install_id,
        garbled_number
    from {{ parts }}
    where {{ lanewatch.is_standalone() }} and garbled_number is not null
),

extents as (
    select
        install_id,
        turn_id,
        min(first_number) as first_number,
        max(last_number) as last_number
    from {{ parts }}
    where turn_id is not null and not is_later and exists (select 1 from garbled)
    group by install_id, turn_id
),

beside_garbled_rows as (
    select distinct
        extents.install_id,
        extents.turn_id
    from extents
    inner join garbled
        on
            garbled.garbled_number between extents.first_number - 1 and extents.last_number + 1
            and garbled.install_id in (extents.install_id, '')
)

select
    turns.install_id,
    turns.turn_id,
    turns.source,
    turns.stack,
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
left join with_later_lanes
    on turns.install_id = with_later_lanes.install_id and turns.turn_id = with_later_lanes.turn_id
left join beside_garbled_rows
    on
        turns.install_id = beside_garbled_rows.install_id
        and turns.turn_id = beside_garbled_rows.turn_id
