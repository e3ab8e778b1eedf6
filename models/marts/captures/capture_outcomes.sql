-- One row per save: what came of it? `nothing` is said only of a save that is known to be read.

with saves as (
    select * from {{ ref('int_lanewatch__save_evidence') }}
),

cuts as (
    select * from {{ ref('int_lanewatch__key_cuts') }}
    where key = 'memory_source'
),

births as (
    select * from {{ ref('int_lanewatch__key_births') }}
    where key = 'surviving_memory'
),

respelled as (
    select * from {{ ref('int_lanewatch__respelled_saves') }}
),

unsure as (
    select * from {{ ref('int_lanewatch__unsure_saves') }}
),

judged as (
    select
        saves.*,
        case
            when saves.live_count > 0 and (
                saves.saved_at < cuts.trusted_from or saves.is_waiting or saves.has_failed
                or (saves.saved_at is null and cuts.trusted_from is not null)
                or respelled.save_id is not null
            ) then 'kept/at_least'
            when saves.live_count > 0 then 'kept'
            when cuts.shape = 'never_written' then 'cant_tell/no_key'
            when saves.saved_at is null or saves.is_processing_unknown then 'cant_tell/unknown_time'
            when saves.saved_at < cuts.trusted_from then 'cant_tell/before_key'
            when
                not saves.has_read_marker
                or (saves.is_read_record_partial and not (saves.has_failed or saves.is_waiting))
                then 'cant_tell/no_read_marker'
            when saves.has_failed then 'not_read_yet/extraction_failed'
            when saves.is_waiting then 'not_read_yet/waiting'
            when saves.has_unreadable_value then 'cant_tell/unreadable_value'
            when respelled.save_id is not null then 'cant_tell/id_respelled'
            when saves.retired_count > 0 then 'nothing/all_retired'
            when saves.facts_written > 0 then 'cant_tell/unlinked_facts'
            when saves.is_read_to_end and not saves.has_fact_count and unsure.save_id is not null
                then 'cant_tell/key_unreliable'
            when
                saves.is_read_to_end and not saves.has_fact_count
                and coalesce(saves.saved_at < births.born_at, true) then 'cant_tell/before_memories'
            when saves.is_read_to_end and saves.is_repeat then 'nothing/duplicate'
            when saves.is_read_to_end then 'nothing/read_no_facts'
            when saves.readable_count = 0 then 'nothing/no_readable_messages'
            else 'cant_tell/no_read_record'
        end as verdict
    from saves
    inner join cuts on saves.install_id = cuts.install_id
    left join births on saves.install_id = births.install_id
    left join respelled
        on saves.install_id = respelled.install_id and saves.save_id = respelled.save_id
    left join unsure on saves.install_id = unsure.install_id and saves.save_id = unsure.save_id
)

select
    save_id,
    saved_at,
    {{ lanewatch.status_of('verdict') }} as outcome,
    {{ lanewatch.reason_of('verdict') }} as reason,
    case when {{ lanewatch.status_of('verdict') }} in ('kept', 'nothing') then live_count end
        as memory_count,
    message_count,
    exchange_count,
    case
        when is_waiting or has_failed then true
        when not has_read_marker or is_read_record_partial then null
        when is_read_to_end or is_scanned or readable_count = 0 then false
    end as has_unread,
    case when verdict = 'kept/at_least' then 'at least ' else '' end
    || case
        when live_count = 1 then '1 memory '
        when live_count > 1 then live_count || ' memories '
        else ''
    end
    || {{ lanewatch.label_of('save', 'verdict') }} as label,
    {{ lanewatch.source_label('source') }} as source_label,
    source,
    facts_written,
    waiting_since,
    nullif(install_id, '') as install_id
from judged
