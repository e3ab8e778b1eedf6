-- The findings about files of traces that give nothing to audit.

{{ config(enabled=lanewatch.has_input('traces')) }}

with files as (
    select * from {{ ref('stg_lanewatch__trace_files') }}
)

select {{ lanewatch.finding(
    'no_evidence', 'all stores',
    'The traces have {span_count|span|spans} and no agent spans: none could be read as a call of a'
    ~ ' model, a tool, a retriever or a memory.'
) }}
from (select cast(sum(span_count) as bigint) as span_count from files) as totals
where span_count > 0 and not exists (select 1 from {{ ref('stg_lanewatch__trace_turns') }})

union all

-- Where no store has a row, that is `no_evidence`.
select {{ lanewatch.finding(
    'input_missing', '{store}',
    'The store {store} has never held a trace or a log, so nothing in {location} was audited.'
) }}
from {{ ref('stg_lanewatch__inputs') }} as inputs
where
    inputs.input = 'traces' and inputs.status = 'loaded'
    and inputs.store not in (
        select files.store from files
        where files.span_count > 0 or files.problem is not null
        union all
        select coalesce(turns.store, '') from {{ ref('stg_lanewatch__trace_turns') }} as turns
    )
    and exists (
        select 1 from {{ ref('lanewatch', 'source_health') }} as health
        where health.status = 'ok'
    )

union all

select {{ lanewatch.finding(
    'unreadable_rows', 'traces',
    '{path} {problem}. Export it again as docs/exports.md says, or move it out of the store.',
    path='path'
) }}
from files
where problem is not null

union all

select {{ lanewatch.finding(
    'unreadable_rows', 'traces', '{path} has {bad_records|record|records} that cannot be read as spans.',
    evidence='bad_records', path='path'
) }}
from files
where problem is null and bad_records > 0
