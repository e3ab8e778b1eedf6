-- One row per save that no memory points to, and that may have a memory all the same: some memory
-- of its time does not say where it came from. The key is judged around each save, because a bad
-- week is lost in a good year's share, and a bad year says nothing against a good week.

{{ config(enabled=lanewatch.has_input('memory')) }}

with saves as (
    select * from {{ ref('int_lanewatch__save_evidence') }}
    where live_count = 0 and saved_at is not null
),

cuts as (
    select * from {{ ref('int_lanewatch__key_cuts') }}
    where key = 'memory_source'
),

memories as (
    select
        links.*,
        links.created_at is null or {{ lanewatch.is_future('links.created_at') }} as is_undated,
        coalesce(links.created_at < cuts.trusted_from, false) as is_before_key
    from {{ ref('int_lanewatch__memory_links') }} as links
    inner join cuts on links.install_id = cuts.install_id
    where links.has_save or links.is_untraced
),

-- An undated memory may be of any save. Keys of which none leads to a save are of another kind.
unsound_installs as (
    select install_id
    from memories
    group by install_id
    having bool_or(is_untraced and is_undated) or not bool_or(has_save)
),

-- A save's memories are written between its arrival and its reading: surely within a day of them,
-- whatever the time zones, and usually within minutes.
reaches as (
    {{ lanewatch.literal_rows(
        {'reach': 'text', 'side': 'integer', 'minutes': 'integer'},
        [['minutes', -1, 15], ['minutes', 1, 15], ['day', -1, 1440], ['day', 1, 1440]]
    ) }}
),

-- Memories and the edges of each save's periods share one timeline. What lies in a period is then
-- the running count at its end less that at its start, with no range join.
timeline as (
    select
        saves.install_id,
        saves.save_id,
        reaches.reach,
        reaches.side,
        {{ lanewatch.add_minutes(
            'case when reaches.side = 1 then greatest(saves.read_at, saves.saved_at)'
            ~ ' else saves.saved_at end',
            'reaches.side * reaches.minutes'
        ) }} as moment,
        0 as memory_count,
        0 as untraced_count
    from saves
    cross join reaches

    union all

    select
        install_id,
        {{ lanewatch.null_as('text') }} as save_id,
        {{ lanewatch.null_as('text') }} as reach,
        0 as side,
        created_at as moment,
        1 as memory_count,
        case when is_untraced then 1 else 0 end as untraced_count
    from memories
    where not (is_undated or is_before_key)
),

running as (
    select
        install_id,
        save_id,
        reach,
        side * sum(memory_count) over so_far as memory_count,
        side * sum(untraced_count) over so_far as untraced_count
    from timeline
    window so_far as (
        partition by install_id order by moment, side
        rows between unbounded preceding and current row
    )
),

periods as (
    select
        install_id,
        save_id,
        reach,
        sum(memory_count) as memory_count,
        sum(untraced_count) as untraced_count
    from running
    where save_id is not null
    group by install_id, save_id, reach
)

select
    install_id,
    save_id
from periods
where
    (reach = 'minutes' and untraced_count > 0)
    or untraced_count * 100 > memory_count * {{ lanewatch.setting('leak_percent') }}

union

select
    saves.install_id,
    saves.save_id
from saves
inner join unsound_installs on saves.install_id = unsound_installs.install_id
