-- The measures of what saves give.

{{ config(enabled=lanewatch.has_input('memory'), materialized='ephemeral') }}

{% set shares = ['empty_saves', 'saves_without_memory', 'saves_short_of_facts'] %}
{% set described = ['size_band', 'slices', 'version', 'model'] %}
{% set alike = (['install_id', 'source'] + described + shares) | join(', ') %}

with results as (
    select * from {{ ref('audit_lanewatch__save_results') }}
),

save_days as (
    select
        {{ alike }},
        count(*) as saves,
        count(memories_per_save) as fruitful_saves,
        sum(memories_per_save) as log_memories,
        min(saved_at) as first_at,
        max(saved_at) as last_at
    from results
    group by {{ alike }}, cast(saved_at as date), {{ lanewatch.recent_hour('saved_at', 60) }}
),

-- Beside sources that yield, one that gives little is likely, and one that is never read is a
-- choice.
barren as (
    select
        *,
        min(coalesce(saves_without_memory, 0)) over by_source = 1
        and case
            when install_has_memories then count(nullif(is_read, false)) over by_source >= 50
            else count(*) over by_source >= 20
        end as is_barren
    from results
    where not source_has_memories
    window by_source as (partition by install_id, source)
),

kinded as (
    select
        memories.*,
        coalesce(memories.slices, '') as slice_key,
        saves.source
    from {{ ref('stg_lanewatch__memories') }} as memories
    left join {{ ref('int_lanewatch__save_evidence') }} as saves
        on memories.install_id = saves.install_id and memories.save_id = saves.save_id
    where memories.kind is not null and memories.standing <> 'later'
),

sources as (
    select distinct
        install_id,
        slice_key,
        source
    from kinded
    where source is not null
),

-- A memory that names no save may have come from any source of its slices, and counts for each.
memory_days as (
    select
        kinded.install_id,
        coalesce(kinded.source, sources.source, 'unknown') as source,
        kinded.slices,
        kinded.kind,
        count(*) as memories,
        min(kinded.created_at) as first_at,
        max(kinded.created_at) as last_at
    from kinded
    left join sources
        on
            kinded.install_id = sources.install_id
            and case when kinded.source is null then kinded.slice_key end = sources.slice_key
    group by
        kinded.install_id, coalesce(kinded.source, sources.source, 'unknown'), kinded.slices,
        kinded.kind, cast(kinded.created_at as date),
        {{ lanewatch.recent_hour('kinded.created_at', 60) }}
),

kinds as (
    select distinct kind from kinded
),

kind_days as (
    select
        memory_days.*,
        kinds.kind as sought
    from memory_days
    cross join kinds
)

{% for name in shares %}
    select {{ lanewatch.measure(name, 'source', 'saves', 'saves * ' ~ name, has=described) }}
    from save_days
    where {{ name }} is not null

    union all
{% endfor %}

select {{ lanewatch.measure(
    'memories_per_save', 'source', 'fruitful_saves', 'log_memories', has=described
) }}
from save_days

union all

select {{ lanewatch.measure('barren_saves', 'source', 1, 1, at='saved_at') }}
from barren
where is_barren

union all

select {{ lanewatch.measure(
    'memories_without_kind', 'source', 'memories',
    'case when kind = sought then 0 else memories end', has=['slices'], kind='sought'
) }}
from kind_days
