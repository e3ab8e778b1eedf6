-- The findings about the stores, and about registries that have drifted from their seeds.
-- What the project names must be there, unless it is optional. What a preset looks for need not.

{% set named = [] %}
{% for role, written in lanewatch.setting('inputs').items() if written is mapping %}
    {% set is_required = 'false' if written.get('optional') else 'true' %}
    {% if ['table', 'query', 'source', 'ref'] | select('in', written) | list %}
        {% do named.append([role, none, none, is_required]) %}
    {% endif %}
    {% for column, how in (written.get('columns') or {}).items() if how %}
        {% set name = how if how is string else how.get('needs', []) | join(' or ') %}
        {% do named.append([role, column, name, is_required]) %}
    {% endfor %}
{% endfor %}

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

-- A row with no column stands for the table.
named as (
    {{ lanewatch.literal_rows(
        {'input': 'text', 'column_name': 'text', 'mapped_name': 'text', 'is_required': 'boolean'},
        named
    ) }}
),

absences as (
    select
        inputs.input,
        coalesce(named.is_required, false) and not inputs.is_optional as is_required,
        case
            when inputs.status = 'table_missing'
                then {{ lanewatch.words(
                    'The table for {inputs.input} ({table_name}) is not in {location}.'
                ) }}
            else {{ lanewatch.words(
                'The table for {inputs.input} in {location} lacks a column that it needs. Not found: {missing_columns}.'
            ) }}
        end as absence
    from inputs
    left join named on inputs.input = named.input and named.column_name is null
    where inputs.status in ('table_missing', 'column_missing')

    union all

    select
        inputs.input,
        named.is_required and not inputs.is_optional as is_required,
        {{ lanewatch.words(
            'The column {mapped_name}, mapped to {inputs.input}.{column_name}, is not in {location}.'
        ) }} as absence
    from inputs
    inner join named on inputs.input = named.input and named.column_name is not null
    where
        inputs.status in ('loaded', 'column_missing')
        and not {{ lanewatch.lists_column('named.column_name') }}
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
cross join met
where met.has_store and not stores.has_rows

union all

select {{ lanewatch.finding('no_evidence', '{input}', '{absence}') }}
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

select {{ lanewatch.finding('input_missing', '{input}', '{absence}') }}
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
