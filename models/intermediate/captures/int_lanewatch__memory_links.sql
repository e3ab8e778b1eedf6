-- One row per memory, and whether its key leads to a save. A deleted save is still a save.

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
