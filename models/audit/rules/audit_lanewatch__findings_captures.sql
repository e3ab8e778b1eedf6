-- The findings about provenance keys and the extractor.

with cuts as (
    select
        *,
        case when install_id = '' then key else install_id || '/' || key end as name
    from {{ ref('int_lanewatch__key_cuts') }}
),

orphans as (
    select
        memories.install_id,
        count(*) as memory_count
    from {{ ref('stg_lanewatch__memories') }} as memories
    left join {{ ref('stg_lanewatch__saves') }} as saves
        on memories.install_id = saves.install_id and memories.save_id = saves.save_id
    where
        memories.should_have_key and memories.standing <> 'later'
        and memories.save_id is not null and saves.save_id is null
    group by memories.install_id
),

-- From the evidence, not the outcomes: a save can be `kept` or `cant_tell` and still be stuck.
backlog as (
    select
        source,
        {{ lanewatch.source_label('source') }} as source_label,
        {{ lanewatch.total('has_failed') }} as failed_saves,
        {{ lanewatch.total(
            'not has_failed and waiting_since < ' ~ lanewatch.as_of(hours=lanewatch.setting('stall_hours'))
        ) }} as stalled_saves,
        cast(floor((
            {{ lanewatch.epoch_seconds(lanewatch.as_of()) }}
            - {{ lanewatch.epoch_seconds('min(case when not has_failed then waiting_since end)') }}
        ) / 3600) as bigint) as oldest_hours
    from {{ ref('int_lanewatch__save_evidence') }}
    group by source
),

stalls as (
    select
        *,
        cast(floor(oldest_hours / 24.0) as bigint) as oldest_days
    from backlog
    where stalled_saves > 0
)

select {{ lanewatch.finding(
    'cut_too_early', '{name}',
    'The cut of {name} is declared at {declared_cut_at}, and the key is absent from the next {early_rows|row|rows}.',
    evidence='early_rows'
) }}
from cuts
where early_rows > 0

union all

select {{ lanewatch.finding(
    'provenance_leak', '{name}',
    '{name} is absent from {leaked_rows} of {rows_after_cut|row|rows} since its cut, {recently_leaked_rows} of them recent.',
    evidence='recently_leaked_rows'
) }}
from cuts
where shape = 'leaky' and recently_leaked_rows > 0

union all

select {{ lanewatch.finding(
    'orphan_provenance', '{cuts.name}',
    'The save of {orphans.memory_count|memory|memories} does not exist.',
    evidence='orphans.memory_count'
) }}
from orphans
inner join cuts on orphans.install_id = cuts.install_id and cuts.key = 'memory_source'

union all

select {{ lanewatch.finding(
    'extraction_failed', '{source}', 'Extraction failed for {failed_saves|save|saves} ({source_label}).',
    evidence='failed_saves'
) }}
from backlog
where failed_saves > 0

union all

select {{ lanewatch.finding(
    'extraction_stalled', '{source}',
    'Extraction is overdue for {stalled_saves|save|saves} ({source_label}).'
    ~ ' The oldest has waited {oldest_hours|hour|hours} ({oldest_days|day|days}).',
    evidence='stalled_saves'
) }}
from stalls
