-- One row per turn, day, source, stack and word of lane bits.
-- Events that name no turn share a row for each ten minutes and slices. One that is garbled, or
-- that has a lane and no time either, has a row of its own, by its place in the store.

{{ config(enabled=lanewatch.has_input('log')) }}

with events as (
    select
        *,
        cast(occurred_at as date) as day,
        case
            when turn_id is null and (is_garbled or (occurred_at is null and lane is not null))
                then event_number
        end as garbled_number,
        case
            when turn_id is null then floor({{ lanewatch.epoch_seconds('occurred_at') }} / 600)
        end as turnless_period,
        case when turn_id is null then slices end as turnless_slices
    from {{ ref('int_lanewatch__attributed_events') }}
    where {{ lanewatch.in_open_days() }}
),

bits as (
    select * from {{ ref('int_lanewatch__lane_bits') }}
)

select
    events.install_id,
    events.turn_id,
    events.day,
    events.source,
    events.stack,
    coalesce(bits.word, 0) as word,
    events.garbled_number,
    events.is_later,
    coalesce(bit_or(bits.lane_bit), 0) as lane_mask,
    bit_or(case when events.is_failed then bits.lane_bit end) as failed_mask,
    bit_or(case when events.is_state_unknown then bits.lane_bit end) as unknown_state_mask,
    bit_or(case when events.chars = 0 or events.items = 0 then 0 else bits.lane_bit end)
        as filled_mask,
    bit_or(case
        when not events.is_failed and (events.chars = 0 or events.items = 0) then bits.lane_bit
    end) as empty_mask,
    bit_or(case
        when coalesce(events.is_truncated, events.raw_chars > events.chars) then bits.lane_bit
    end) as cut_mask,
    min(events.occurred_at) as first_at,
    max(events.occurred_at) as last_at,
    max(events.version) as version,
    max(events.model) as model,
    max(events.conversation_id) as conversation_id,
    {{ lanewatch.merged_slices('events.slices') }} as slices,
    min(events.seq) as first_seq,
    min(events.event_number) as first_number,
    max(events.event_number) as last_number,
    bool_or(events.event_type = 'start') as has_start,
    bool_or(events.event_type = 'end') as has_end,
    bool_or(events.is_lane_unknown or events.unmapped_lane is not null) as has_unknown_lane,
    bool_or(events.occurred_at is null) as has_undated_event,
    bool_or(events.is_traced) as is_traced,
    bool_or(events.is_gone) as is_gone,
    bool_or(events.is_unlogged) as is_unlogged,
    max(events.unlogged_chars) as unlogged_chars
from events
left join bits on events.lane = bits.lane
group by
    events.install_id, events.turn_id, events.day, events.source, events.stack,
    coalesce(bits.word, 0), events.garbled_number, events.turnless_period, events.turnless_slices,
    events.is_later
