-- The findings about the ids that join saves, the queue and memories.

{{ config(enabled=lanewatch.has_input('memory')) }}

{% set alert_start = lanewatch.window_start('alert') %}

with saves as (
    select * from {{ ref('stg_lanewatch__saves') }}
),

oldest as (
    select
        install_id,
        min(saved_at) as saved_at
    from saves
    group by install_id
),

-- A row that is repeated whole, as by a second export, is one save.
save_ids as (
    select
        save_id is null as is_blank,
        count(*) as row_count,
        min(saved_at) <> max(saved_at) or min(source) <> max(source) as is_shared,
        coalesce(max(saved_at) > {{ alert_start }}, true) as is_recent
    from saves
    where not is_deleted
    group by install_id, save_id
),

id_faults as (
    select
        {{ lanewatch.total('true', 'row_count') }} as all_rows,
        {{ lanewatch.total('is_blank', 'row_count') }} as blank_rows,
        {{ lanewatch.total('is_shared and not is_blank', 'row_count') }} as shared_rows,
        bool_or(is_blank and is_recent) as has_recent_blank,
        bool_or(is_shared and not is_blank and is_recent) as has_recent_shared
    from save_ids
),

known_saves as (
    select distinct
        install_id,
        save_id
    from saves
),

-- Rows older than every save have outlived theirs, and the newest may have overtaken theirs.
queue_rows as (
    select
        queue.progress,
        known_saves.save_id is null as is_orphan,
        coalesce(queue.changed_at > {{ alert_start }}, true) as is_recent
    from {{ ref('stg_lanewatch__extractions') }} as queue
    left join known_saves
        on queue.install_id = known_saves.install_id and queue.save_id = known_saves.save_id
    left join oldest on queue.install_id = oldest.install_id
    where
        coalesce(queue.changed_at >= oldest.saved_at, true)
        and coalesce(queue.changed_at <= {{ lanewatch.settled_at() }}, true)
),

queue_faults as (
    select
        count(*) as all_rows,
        {{ lanewatch.total('is_orphan') }} as orphans,
        bool_or(is_orphan and is_recent and progress in ('failed', 'waiting')) as hides_open_work
    from queue_rows
),

keyed_memories as (
    select
        links.install_id,
        links.is_orphan,
        coalesce(links.created_at >= oldest.saved_at, true) as is_among_saves,
        coalesce(links.created_at > {{ alert_start }}, true) as is_recent
    from {{ ref('int_lanewatch__memory_links') }} as links
    left join oldest on links.install_id = oldest.install_id
    where links.should_have_key and links.standing <> 'later' and links.save_id is not null
),

orphan_counts as (
    select
        install_id,
        {{ lanewatch.total('is_orphan') }} as all_orphans,
        {{ lanewatch.total('is_among_saves') }} as memories,
        {{ lanewatch.total('is_among_saves and is_orphan') }} as orphans,
        {{ lanewatch.total('is_among_saves and is_recent') }} as recent_memories,
        {{ lanewatch.total('is_among_saves and is_recent and is_orphan') }} as recent_orphans
    from keyed_memories
    group by install_id
),

memory_faults as (
    select
        *,
        case
            when install_id = '' then 'memory_source' else install_id || '/memory_source'
        end as key_name,
        case when install_id = '' then '' else ' in install ' || install_id end as in_install,
        (orphans >= 5 and orphans * 5 > memories)
        or (recent_orphans >= 10 and recent_orphans * 2 > recent_memories) as is_broken
    from orphan_counts
),

respelled as (
    select count(*) as save_count from {{ ref('int_lanewatch__respelled_saves') }}
)

select {{ lanewatch.finding(
    'broken_link', 'saves',
    '{blank_rows} of {all_rows|save|saves} had no id, and got no verdict.', evidence='blank_rows'
) }}
from id_faults
where has_recent_blank or blank_rows * 5 > all_rows

union all

select {{ lanewatch.finding(
    'broken_link', 'saves',
    '{shared_rows} of {all_rows} saves share their id with a different save, and are judged as one.',
    evidence='shared_rows'
) }}
from id_faults
where has_recent_shared or shared_rows * 5 > all_rows

union all

select {{ lanewatch.finding(
    'broken_link', 'extractions',
    'No save was found for {orphans} of {all_rows|row|rows} of the queue.', evidence='orphans'
) }}
from queue_faults
where
    (hides_open_work or (orphans >= 5 and orphans * 5 > all_rows))
    -- A queue may also serve what the mapping says is no save.
    and not exists (
        select 1 from {{ ref('stg_lanewatch__inputs') }} as inputs
        where inputs.is_filtered
    )

union all

select {{ lanewatch.finding(
    'broken_link', 'memories',
    'The key of {orphans} of {memories} memories{in_install} leads to no save.', evidence='orphans'
) }}
from memory_faults
where is_broken

union all

select {{ lanewatch.finding(
    'broken_link', 'memories',
    'Memories spell the id of {save_count|save|saves} in another way, such as with other zeros,'
    ~ ' letter case, separators or rounding.',
    evidence='save_count'
) }}
from respelled
where save_count > 0

union all

select {{ lanewatch.finding(
    'orphan_provenance', '{key_name}',
    'The save of {all_orphans|memory|memories} does not exist.', evidence='all_orphans'
) }}
from memory_faults
where all_orphans > 0 and not is_broken
