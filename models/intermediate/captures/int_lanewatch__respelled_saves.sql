-- One row per save whose id some memory seems to spell in another way, as 7 for 007.

{{ config(enabled=lanewatch.has_input('memory')) }}

with saves as (
    select distinct
        install_id,
        save_id
    from {{ ref('stg_lanewatch__saves') }}
    where save_id is not null and not is_deleted
),

orphan_keys as (
    select distinct
        install_id,
        save_id
    from {{ ref('int_lanewatch__memory_links') }}
    where is_orphan and standing <> 'later'
),

-- Rounding loses digits, so a rounded id on one side may stand for any long number on the other.
long_orphans as (
    select
        install_id,
        bool_or({{ lanewatch.is_rounded_id('save_id') }}) as is_any_rounded,
        bool_or({{ lanewatch.matches('save_id', '^[0-9]{12,}$') }}) as is_any_long
    from orphan_keys
    group by install_id
)

select
    saves.install_id,
    saves.save_id
from saves
inner join orphan_keys
    on
        saves.install_id = orphan_keys.install_id
        and {{ lanewatch.loose_id('saves.save_id') }}
        = {{ lanewatch.loose_id('orphan_keys.save_id') }}

union

select
    saves.install_id,
    saves.save_id
from saves
inner join long_orphans on saves.install_id = long_orphans.install_id
where
    (long_orphans.is_any_rounded and {{ lanewatch.matches('saves.save_id', '^[0-9]{12,}$') }})
    or (long_orphans.is_any_long and {{ lanewatch.is_rounded_id('saves.save_id') }})
