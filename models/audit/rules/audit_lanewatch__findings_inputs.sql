-- The findings about the stores, and about registries that have drifted from their seeds.

with inputs as (
    select * from {{ ref('stg_lanewatch__inputs') }}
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

asked_slices as (
    {{ lanewatch.literal_rows(
        {'slice_name': 'text'}, lanewatch.setting('slices') | batch(1) | list
    ) }}
),

-- A store that is not there may be the one that has the column.
absent_slices as (
    select asked_slices.slice_name
    from asked_slices
    cross join inputs
    group by asked_slices.slice_name
    having not bool_or(
        inputs.status = 'store_missing'
        or {{ lanewatch.lists_column(
            "'" ~ lanewatch.slice_form().prefix ~ "' || asked_slices.slice_name"
        ) }}
    )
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
where not has_rows

union all

select {{ lanewatch.finding(
    'no_evidence', 'slice {slice_name}',
    'No input has {slice_name}, which lanewatch_slices names, so nothing is sliced by it.'
) }}
from absent_slices

union all

select {{ lanewatch.finding(
    'input_missing', '{input}', 'The optional store for {input} is not at {location}.'
) }}
from inputs
where status = 'store_missing' and is_optional

union all

select {{ lanewatch.finding(
    'input_missing', '{input}', 'The table for {input} ({table_name}) is not in {location}.'
) }}
from inputs
where status = 'table_missing'

union all

select {{ lanewatch.finding(
    'input_missing', '{input}',
    'The table for {input} in {location} lacks a column that it needs. Not found: {missing_columns}.'
) }}
from inputs
where status = 'column_missing'

union all

select {{ lanewatch.finding(
    'input_missing', '{input}',
    'The column {mapped_name}, mapped to {input}.{column_name}, is not in {location}.'
) }}
from {{ ref('stg_lanewatch__mapped_columns') }}
where not is_present

union all

select {{ lanewatch.finding(
    'input_missing', 'source', 'The scan could not read {path}, so it accuses no lane.', path='path'
) }}
from {{ ref('stg_lanewatch__scan_files') }}
where outcome in ('missing_tree', 'unreadable')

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
where problem is not null

union all

select {{ lanewatch.finding(
    'registry_out_of_sync', '{path}', '{path} and its seeds ({seeds}) differ in {row_count|row|rows}.',
    evidence='row_count', path='path'
) }}
from drifted_files
