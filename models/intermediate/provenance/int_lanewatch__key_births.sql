-- One row per key and install: the time from which rows carry the key. That is the first row with
-- it, unless a few were filled in later and a long keyless stretch follows them.
-- Pruning leaves the same shape, so `surviving_memory` asks the same of saves and their memories.

{{ config(enabled=lanewatch.has_input('memory or receipts')) }}

with linked_saves as (
    select distinct
        install_id,
        save_id
    from {{ ref('int_lanewatch__memory_links') }}
    where has_save and standing <> 'later'
),

key_rows as (
    select
        key,
        install_id,
        written_at,
        has_key,
        row_count
    from {{ ref('int_lanewatch__key_rows') }}

    union all

    select
        'surviving_memory' as key,
        saves.install_id,
        saves.saved_at as written_at,
        linked_saves.save_id is not null as has_key,
        1 as row_count
    from {{ ref('stg_lanewatch__saves') }} as saves
    left join linked_saves
        on saves.install_id = linked_saves.install_id and saves.save_id = linked_saves.save_id
    where saves.saved_at is not null and not saves.is_deleted
),

days as (
    select
        key,
        install_id,
        min(written_at) as first_row_at,
        min(case when has_key then written_at end) as first_keyed_at,
        cast(sum(row_count) as bigint) as all_rows,
        {{ lanewatch.total('has_key', 'row_count') }} as keyed_rows
    from key_rows
    group by key, install_id, cast(written_at as date)
),

dated as (
    select
        *,
        min(first_row_at) over whole as oldest_at,
        min(first_keyed_at) over whole as oldest_keyed_at
    from days
    window whole as (partition by key, install_id)
),

-- Each day splits the rows since the first day with the key into an earlier and a later part.
splits as (
    select
        *,
        (sum(keyed_rows) over so_far) - keyed_rows as earlier_keyed,
        (sum(all_rows) over so_far) - all_rows as earlier_rows,
        first_value(all_rows) over so_far as first_day_rows,
        sum(keyed_rows) over (partition by key, install_id) as total_keyed,
        sum(all_rows) over (partition by key, install_id) as total_rows
    from dated
    where first_row_at > oldest_keyed_at or first_keyed_at = oldest_keyed_at
    window so_far as (partition by key, install_id order by first_row_at)
),

-- The best split leaves the earlier part furthest behind its share of the keys.
ranked as (
    select
        *,
        row_number() over (
            partition by key, install_id
            order by earlier_rows * total_keyed - earlier_keyed * total_rows desc, first_row_at asc
        ) as place
    from splits
    where first_keyed_at is not null
)

select
    key,
    install_id,
    oldest_at,
    case
        when
            earlier_rows - first_day_rows >= 5 and total_keyed > 2 * earlier_keyed
            and (total_keyed - earlier_keyed) * earlier_rows
            >= 5 * earlier_keyed * (total_rows - earlier_rows)
            then first_keyed_at
        else oldest_keyed_at
    end as born_at
from ranked
where place = 1
