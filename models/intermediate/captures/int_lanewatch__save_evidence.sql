-- One row per save, with all that its messages, extractions and memories say of it.

{{ config(enabled=lanewatch.has_input('memory')) }}

with saves as (
    select
        install_id,
        save_id,
        min(saved_at) as saved_at,
        min(source) as source,
        min(version) as version,
        min(model) as model,
        min(content_hash) as content_hash,
        max(processed_at) as processed_at,
        bool_or(may_be_deleted) as may_be_deleted,
        bool_or(processing <> 'untracked') as is_tracked,
        bool_or(processing = 'waiting') as is_unprocessed,
        bool_or(processing = 'unknown') as is_processing_unknown,
        bool_and(processing = 'done') as is_processed,
        bool_or(progress = 'failed') as is_marked_failed,
        coalesce(bool_or(progress = 'done'), false) as is_marked_done,
        bool_or(progress = 'unknown') as has_odd_state,
        bool_or(has_error) as has_error
    from {{ ref('stg_lanewatch__saves') }}
    where save_id is not null and not is_deleted
    group by install_id, save_id
),

messages as (
    select * from {{ ref('int_lanewatch__save_messages') }}
),

extractions as (
    select
        install_id,
        save_id,
        bool_or(progress = 'failed') as has_failed,
        bool_or(has_error and progress = 'done') as has_error,
        bool_or(progress = 'waiting') as is_queued,
        bool_or(progress = 'deferred') as is_deferred,
        bool_and(progress = 'done') as is_done,
        bool_or(is_unreadable) as is_unreadable,
        cast(sum(facts_written) as bigint) as facts_written,
        count(facts_written) = count(*) as has_fact_count,
        max(span_end) as span_end,
        max(changed_at) as changed_at,
        max(version) as version,
        max(model) as model,
        min(case when progress = 'waiting' then changed_at end) as queued_at
    from {{ ref('stg_lanewatch__extractions') }}
    group by install_id, save_id
),

memories as (
    select
        install_id,
        save_id,
        {{ lanewatch.total("standing = 'live'") }} as live_count,
        {{ lanewatch.total("standing = 'retired'") }} as retired_count,
        bool_or(standing = 'later') as has_later,
        bool_or(standing = 'unknown') as has_unknown
    from {{ ref('stg_lanewatch__memories') }}
    group by install_id, save_id
),

watermarks as (
    select
        install_id,
        max(last_scanned) as last_scanned
    from {{ ref('stg_lanewatch__watermarks') }}
    group by install_id
),

-- A save's own state is about its reading only if some save is done or has failed.
read_states as (
    select distinct install_id from {{ ref('stg_lanewatch__saves') }}
    where progress in ('done', 'failed')
),

-- The queue knows more than the save's own row. An error beside a memory is left over from an
-- earlier attempt, and one on a row that says it is done may be.
troubles as (
    select
        saves.install_id,
        saves.save_id,
        coalesce(
            extractions.has_failed,
            saves.is_marked_failed
            or (saves.has_error and not saves.is_marked_done and memories.save_id is null),
            false
        ) as has_failed,
        memories.save_id is null and coalesce(
            extractions.has_error,
            saves.has_error or (saves.has_odd_state and read_states.install_id is not null)
        ) as is_in_doubt
    from saves
    left join read_states on saves.install_id = read_states.install_id
    left join extractions
        on saves.install_id = extractions.install_id and saves.save_id = extractions.save_id
    left join memories
        on saves.install_id = memories.install_id and saves.save_id = memories.save_id
),

queues as (
    select distinct install_id from extractions
),

-- A messages table that names none of the saves is about something else, and proves nothing.
message_logs as (
    select
        messages.install_id,
        bool_or(messages.save_id is null and messages.unreadable_rows > 0) as has_unplaced_messages
    from messages
    left join saves on messages.install_id = saves.install_id and messages.save_id = saves.save_id
    group by messages.install_id
    having count(saves.save_id) > 0
),

kept_contents as (
    select
        saves.install_id,
        saves.content_hash,
        min(saves.saved_at) as first_kept_at
    from saves
    inner join memories
        on saves.install_id = memories.install_id and saves.save_id = memories.save_id
    where memories.live_count > 0
    group by saves.install_id, saves.content_hash
),

absent_inputs as (
    select count(*) > 0 as is_any_absent
    from {{ ref('stg_lanewatch__inputs') }}
    where
        input in ('messages', 'extractions', 'watermark')
        and status not in ('loaded', 'not_configured')
)

select
    saves.install_id,
    saves.save_id,
    saves.saved_at,
    saves.source,
    coalesce(extractions.version, saves.version) as version,
    coalesce(extractions.model, saves.model) as model,
    coalesce(memories.live_count, 0) as live_count,
    coalesce(memories.retired_count, 0) as retired_count,
    coalesce(
        saves.may_be_deleted or memories.has_unknown or extractions.is_unreadable
        or troubles.is_in_doubt,
        false
    ) as has_unreadable_value,
    coalesce(memories.live_count, 0) = 0
    and coalesce(saves.saved_at >= kept_contents.first_kept_at, false) as is_repeat,
    greatest(saves.processed_at, extractions.changed_at) as read_at,
    saves.is_processing_unknown,
    saves.is_tracked or queues.install_id is not null or watermarks.last_scanned is not null
    or troubles.has_failed as has_read_marker,
    absent_inputs.is_any_absent
    or (watermarks.install_id is not null and watermarks.last_scanned is null)
        as is_read_record_partial,
    troubles.has_failed,
    coalesce(
        saves.is_unprocessed or extractions.is_queued or extractions.is_deferred
        or memories.has_later or messages.last_readable_number > watermarks.last_scanned,
        false
    ) as is_waiting,
    messages.last_readable_number <= watermarks.last_scanned as is_scanned,
    -- A finished extraction speaks only for the messages in its span.
    saves.is_processed or (
        coalesce(extractions.is_done, false) and not coalesce(
            extractions.span_end >= messages.first_number
            and extractions.span_end < messages.last_readable_number,
            false
        )
    ) as is_read_to_end,
    -- A new message has no time of arrival, and a deferred save waits for a person: neither stalls.
    case
        when extractions.is_queued then coalesce(extractions.queued_at, saves.saved_at)
        when saves.is_unprocessed then saves.saved_at
        when
            extractions.save_id is null and messages.first_readable_number > watermarks.last_scanned
            then saves.saved_at
    end as waiting_since,
    extractions.facts_written,
    coalesce(extractions.has_fact_count, false) as has_fact_count,
    case when message_logs.install_id is not null then coalesce(messages.message_count, 0) end
        as message_count,
    case when not message_logs.has_unplaced_messages then coalesce(messages.readable_count, 0) end
        as readable_count,
    case
        when messages.save_id is not null then messages.exchange_count
        when message_logs.install_id is not null then 0
    end as exchange_count
from saves
cross join absent_inputs
left join messages on saves.install_id = messages.install_id and saves.save_id = messages.save_id
left join extractions
    on saves.install_id = extractions.install_id and saves.save_id = extractions.save_id
left join memories on saves.install_id = memories.install_id and saves.save_id = memories.save_id
left join watermarks on saves.install_id = watermarks.install_id
left join troubles on saves.install_id = troubles.install_id and saves.save_id = troubles.save_id
left join queues on saves.install_id = queues.install_id
left join message_logs on saves.install_id = message_logs.install_id
left join kept_contents
    on
        saves.install_id = kept_contents.install_id
        and saves.content_hash = kept_contents.content_hash
