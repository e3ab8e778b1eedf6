-- One row per dated save that has had its chance to give a memory, with a column for each measure
-- of saves. A measure is NULL where the save counts on neither side.

{{ config(enabled=lanewatch.has_input('memory')) }}

with described as (
    select
        install_id,
        save_id,
        max(size) as size,
        max(slices) as slices
    from {{ ref('stg_lanewatch__saves') }}
    where size is not null or slices is not null
    group by install_id, save_id
),

saves as (
    select
        evidence.*,
        described.size as save_size,
        described.slices as save_slices,
        outcomes.outcome,
        coalesce(outcomes.reason, '') as reason,
        evidence.live_count + evidence.retired_count as memory_count
    from {{ ref('int_lanewatch__save_evidence') }} as evidence
    inner join {{ ref('lanewatch', 'capture_outcomes') }} as outcomes
        on
            evidence.install_id = coalesce(outcomes.install_id, '')
            and evidence.save_id = outcomes.save_id
    left join described
        on evidence.install_id = described.install_id and evidence.save_id = described.save_id
    where evidence.saved_at is not null
),

memories as (
    select * from {{ ref('int_lanewatch__memory_links') }}
),

installs as (
    select
        memories.install_id,
        bool_or(memories.has_save) as has_key,
        max(
            {{ lanewatch.epoch_seconds('memories.created_at') }}
            - {{ lanewatch.epoch_seconds('saves.saved_at') }}
        ) as longest_delay,
        {{ lanewatch.total('memories.is_untraced and memories.created_at is null') }} * 100
        > count(*) * {{ lanewatch.setting('leak_percent') }} as has_unplaced_memories
    from memories
    left join saves on memories.install_id = saves.install_id and memories.save_id = saves.save_id
    group by memories.install_id
),

-- A memory that does not name its save is put down to the last save before it.
timeline as (
    select
        install_id,
        save_id,
        saved_at as moment,
        false as is_memory
    from saves

    union all

    select
        install_id,
        save_id,
        created_at as moment,
        true as is_memory
    from memories
    where is_untraced and created_at is not null
),

neighbours as (
    select
        *,
        lead(is_memory, 1, false) over (partition by install_id order by moment, is_memory, save_id)
            as precedes_a_memory
    from timeline
),

joined as (
    select
        saves.*,
        neighbours.precedes_a_memory,
        installs.longest_delay,
        installs.has_unplaced_memories,
        installs.install_id is not null as install_has_memories,
        coalesce(installs.has_key, false) as has_key,
        max(saves.memory_count) over by_source > 0 as source_has_memories,
        max(case when saves.memory_count > 0 then saves.save_size end) over by_source
            as largest_kept,
        cast(power(2, floor(ln(greatest(saves.save_size, 1)) / ln(2) + 1e-9)) as bigint) as band,
        max(case
            when
                saves.reason in ('key_unreliable', 'before_memories', 'no_read_marker')
                or saves.reason = 'before_key'
                then saves.saved_at
        end) over by_source as last_hidden_at
    from saves
    inner join neighbours
        on saves.install_id = neighbours.install_id and saves.save_id = neighbours.save_id
    left join installs on saves.install_id = installs.install_id
    where not neighbours.is_memory
    window by_source as (partition by saves.install_id, saves.source)
),

-- With no read marker, a save has had its chance after twice the longest that a memory ever took.
settled as (
    select * from joined
    where
        not (is_repeat or is_waiting or has_failed or has_unreadable_value)
        and reason <> 'id_respelled'
        and (
            is_read_to_end or memory_count > 0 or precedes_a_memory
            or saved_at < {{ lanewatch.as_of(hours=lanewatch.setting('stall_hours')) }}
            or {{ lanewatch.epoch_seconds('saved_at') }} + 2 * longest_delay
            < {{ lanewatch.epoch_seconds(lanewatch.settled_at()) }}
        )
)

select
    install_id,
    save_id,
    source,
    version,
    model,
    saved_at,
    save_slices as slices,
    -- Bands double in width. All that is larger than any save that gave a memory is one band.
    case
        when save_size > largest_kept then {{ lanewatch.words('{largest_kept + 1} or more') }}
        when save_size > 0 then {{ lanewatch.words('{band} to {2 * band - 1}') }}
    end as size_band,
    install_has_memories,
    source_has_memories,
    is_read_to_end as is_read,
    case
        -- A time that showed its kept saves and hid its empty ones would flatter the baseline.
        when saved_at <= last_hidden_at then null
        when outcome = 'nothing' and memory_count = 0 then 1
        when is_read_to_end and memory_count > 0 and reason <> 'at_least' then 0
    end as empty_saves,
    case
        when has_unplaced_memories then null
        when memory_count > 0 or precedes_a_memory then 0
        else 1
    end as saves_without_memory,
    case
        when not has_key or precedes_a_memory or reason in ('before_key', 'at_least') then null
        when facts_written > memory_count then 1
        when facts_written > 0 then 0
    end as saves_short_of_facts,
    case when reason <> 'at_least' then ln(nullif(memory_count, 0)) end as memories_per_save
from settled
