-- The findings about the stores, and about registries that have drifted from their seeds.

with inputs as (
    select * from {{ ref('stg_lanewatch__inputs') }}
),

needs as (
    select * from {{ ref('audit_lanewatch__needs_inputs') }}
),

scan_files as (
    select * from {{ ref('stg_lanewatch__scan_files') }}
),

health as (
    select * from {{ ref('lanewatch', 'source_health') }}
),

registry_rows as (
    select * from {{ ref('stg_lanewatch__registry_rows') }}
),

seed_rows as (
    select * from {{ ref('stg_lanewatch__seeds') }}
    where content is not null
),

absences as (
    select
        is_required,
        coalesce(input, 'slice ' || absent_name) as absent_input,
        case what
            when 'table' then {{ lanewatch.words(
                'The table for {input} ({absent_name}) is not in {location}.'
            ) }}
            when 'needed_column' then {{ lanewatch.words(
                'The table for {input} in {location} lacks a column that it needs. Not found: {absent_name}.'
            ) }}
            when 'mapped_column' then {{ lanewatch.words(
                'The column {absent_name}, mapped to {input}.{column_name}, is not in {location}.'
            ) }}
            when 'slice' then {{ lanewatch.words(
                'No input has {absent_name}, which lanewatch_slices names, so nothing is sliced by it.'
            ) }}
        end as absence
    from {{ ref('stg_lanewatch__absences') }}
),

met as (
    select
        bool_or(need = 'stores' and is_met) as has_store,
        bool_or(need = 'scan' and is_met) as has_source,
        bool_or(need = 'declarations' and is_met) as has_declarations
    from needs
),

both_sides as (
    select
        path,
        seed,
        content,
        1 as weight
    from registry_rows
    where content is not null

    union all

    select
        files.path,
        seed_rows.seed,
        seed_rows.content,
        -1 as weight
    from seed_rows
    inner join registry_rows as files on seed_rows.seed = files.seed
    where files.content is null and files.problem is null
),

drifted as (
    select
        path,
        seed
    from both_sides
    group by path, seed, content
    having sum(weight) <> 0
),

drifted_files as (
    select
        path,
        {{ lanewatch.sorted_names('seed') }} as seeds,
        count(*) as row_count
    from drifted
    group by path
),

explained as (
    select
        health.*,
        coalesce(' ' || causes.cause, '') as cause
    from health
    left join {{ ref('audit_lanewatch__unreadable_causes') }} as causes
        on health.input = causes.input
),

unmapped_kinds as (
    select
        {{ lanewatch.sorted_names('kind') }} as kinds,
        cast(sum(row_count) as bigint) as row_count
    from {{ ref('int_lanewatch__event_days') }}
    where unmapped_lane is not null and in_alert and not is_later
)

select {{ lanewatch.finding(
    'no_evidence', '{store}', 'The store {store} is not at {location}.', path='location'
) }}
from inputs
where status = 'store_missing' and not is_optional

union all

select {{ lanewatch.finding(
    'no_evidence', 'all stores', 'No input has a row, so there is nothing to audit in {locations}.'
) }}
from (
    select
        {{ lanewatch.sorted_names('location') }} as locations,
        bool_or(status = 'ok' and input <> 'watermark') as has_rows
    from health
) as stores
cross join met
where met.has_store and not stores.has_rows

union all

select {{ lanewatch.finding('no_evidence', '{absent_input}', '{absence}') }}
from absences
where is_required

union all

select {{ lanewatch.finding(
    'no_evidence', 'source', 'The source tree {path} does not exist.', path='path'
) }}
from scan_files
where outcome = 'missing_tree'

union all

-- Without a store, a check rests on its source, or if it names none on its declarations.
{% if lanewatch.setting('scan').get('trees') %}
    select {{ lanewatch.finding(
        'no_evidence', 'source', 'No source file was scanned, and no store is configured.'
    ) }}
    from met
    where not has_store and not has_source
{% else %}
    select {{ lanewatch.finding(
        'no_evidence', 'all stores', 'No store, source tree or declaration is configured.'
    ) }}
    from met
    where not has_store and not has_source and not has_declarations
{% endif %}

union all

select {{ lanewatch.finding('no_evidence', '{path}', '{problem}', path='path') }}
from registry_rows
where seed = 'missing'

union all

select {{ lanewatch.finding(
    'input_missing', '{input}', 'The optional store for {input} is not at {location}.'
) }}
from inputs
where status = 'store_missing' and is_optional

union all

select {{ lanewatch.finding('input_missing', '{absent_input}', '{absence}') }}
from absences
where not is_required

union all

select {{ lanewatch.finding(
    'input_missing', 'source', 'The scan could not read {path}, so it accuses no lane.', path='path'
) }}
from scan_files
where outcome = 'unreadable'

union all

select {{ lanewatch.finding(
    'unreadable_rows', '{input}',
    '{recent_unreadable_rows|row|rows} of {input} in {location}, recent or undated, had a value that cannot be read.{cause}',
    evidence='recent_unreadable_rows'
) }}
from explained
where recent_unreadable_rows > 0

union all

select {{ lanewatch.finding(
    'unreadable_rows', 'events',
    '{row_count|recent event names|recent events name} a lane under a kind that is not mapped ({kinds}).'
    ~ ' List each kind under values.kind, as inject or other.',
    evidence='row_count'
) }}
from unmapped_kinds
where row_count > 0

union all

select {{ lanewatch.finding(
    'ambiguous_dates', '{input}',
    '{ambiguous_dates|date|dates} of {input} in {location} could have the day or the month first, as 03/04/2026 could.',
    evidence='ambiguous_dates'
) }}
from health
where ambiguous_dates > 0

union all

select {{ lanewatch.finding('registry_out_of_sync', '{path}', '{problem}', path='path') }}
from registry_rows
where seed is null  -- The file is there, and cannot be read.

union all

select {{ lanewatch.finding(
    'registry_out_of_sync', '{path}', '{path} and its seeds ({seeds}) differ in {row_count|row|rows}.',
    evidence='row_count', path='path'
) }}
from drifted_files
