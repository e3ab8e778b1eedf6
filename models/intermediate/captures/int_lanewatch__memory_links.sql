-- One row per memory, and whether its key leads to a save. A deleted save is still a save.

{{ config(enabled=lanewatch.has_input('memory')) }}

with memories as (
    select * from {{ ref('stg_lanewatch__memories') }}
),

saves as (
    select
        install_id,
        save_id
    from {{ ref('stg_lanewatch__saves') }}
    union
    select
        install_id,
        id as save_id
    from {{ ref('stg_lanewatch__later_rows') }}
    where input = 'saves'
),

exports as (
    select
        install_id,
        max(created_at) as newest_at
    from memories
    group by install_id
),

-- What the store wrote after the newest memory of an export is a memory too, of an unknown save.
unexported as (
    select writes.*
    from {{ ref('stg_lanewatch__memory_writes') }} as writes
    left join exports on writes.install_id = exports.install_id
    where
        writes.created_at <= {{ lanewatch.as_of() }}
        and coalesce(writes.created_at > {{ lanewatch.add_minutes('exports.newest_at', 1) }}, true)
)

select
    memories.install_id,
    memories.save_id,
    memories.created_at,
    memories.standing,
    memories.should_have_key,
    saves.save_id is not null as has_save,
    memories.save_id is not null and saves.save_id is null as is_orphan,
    -- It came from some save, and does not say which.
    saves.save_id is null and (memories.should_have_key or memories.is_key_unreadable)
        as is_untraced
from memories
left join saves on memories.install_id = saves.install_id and memories.save_id = saves.save_id

union all

select
    install_id,
    {{ lanewatch.null_as('text') }} as save_id,
    created_at,
    'live' as standing,
    false as should_have_key,
    false as has_save,
    false as is_orphan,
    true as is_untraced
from unexported
