-- The findings about provenance keys and the extractor.

{{ config(enabled=lanewatch.has_input('memory or receipts')) }}

with cuts as (
    select
        *,
        case when install_id = '' then key else install_id || '/' || key end as name
    from {{ ref('int_lanewatch__key_cuts') }}
),

-- From the evidence, not the outcomes: a save can be `kept` or `cant_tell` and still be stuck.
backlog as (
    select
        source,
        case
            when source = 'unknown' then ''
            else ' (' || {{ lanewatch.source_label('source') }} || ')'
        end as of_source,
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
where
    (shape = 'leaky' and recently_leaked_rows > 0)
    -- A key that has just stopped is a small share of a long history, and a large one of its week.
    or (
        shape <> 'never_written' and recently_leaked_rows >= 5
        and recently_leaked_rows * 100 > 2 * recent_rows * {{ lanewatch.setting('leak_percent') }}
    )

union all

select {{ lanewatch.finding(
    'extraction_failed', '{source}', 'Extraction failed for {failed_saves|save|saves}{of_source}.',
    evidence='failed_saves'
) }}
from backlog
where failed_saves > 0

union all

select {{ lanewatch.finding(
    'extraction_stalled', '{source}',
    'Extraction is overdue for {stalled_saves|save|saves}{of_source}.'
    ~ ' The oldest has waited {oldest_hours|hour|hours} ({oldest_days|day|days}).',
    evidence='stalled_saves'
) }}
from stalls
