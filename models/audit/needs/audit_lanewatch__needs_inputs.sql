-- One row per thing that a rule can need of the stores and the declarations:
-- whether this build has it, and what to say if not.

with inputs as (
    select * from {{ ref('stg_lanewatch__inputs') }}
),

health as (
    select * from {{ ref('lanewatch', 'source_health') }}
),

stacks as (
    select * from {{ ref('stg_lanewatch__stacks') }}
),

required as (
    select * from {{ ref('stg_lanewatch__required_lanes') }}
),

scan_files as (
    select * from {{ ref('stg_lanewatch__scan_files') }}
)

select
    'stores' as need,
    'No store is configured.' as without_it,
    exists(
        select 1 from inputs
        where status <> 'not_configured'
    ) as is_met

union all

select
    'anything_to_read' as need,
    'No store or source tree is configured.' as without_it,
    exists (
        select 1 from inputs
        where status <> 'not_configured'
    )
    or exists (select 1 from scan_files) as is_met

union all

select
    'rows' as need,
    'No input has a row.' as without_it,
    exists(
        select 1 from health
        where status = 'ok'
    ) as is_met

union all

select
    'registry_files' as need,
    'No registry file is read in this build.' as without_it,
    exists(select 1 from {{ ref('stg_lanewatch__registry_rows') }}) as is_met

union all

select
    'declarations' as need,
    'No lane, stack or process is declared, and no seed is at fault.' as without_it,
    exists (select 1 from {{ ref('stg_lanewatch__lanes') }})
    or exists (select 1 from stacks)
    or exists (select 1 from {{ ref('stg_lanewatch__processes') }})
    or exists (select 1 from {{ ref('audit_lanewatch__declaration_faults') }}) as is_met

union all

select
    'known_dead_lanes' as need,
    'The project has no known_dead_lanes seed.' as without_it,
    exists(
        select 1 from {{ ref('stg_lanewatch__seeds') }}
        where seed = 'known_dead_lanes'
    ) as is_met

union all

select
    'stacks' as need,
    'No stack is declared.' as without_it,
    exists(select 1 from stacks) as is_met

union all

select
    'stack_terms' as need,
    'No stack is declared, and no lane is required.' as without_it,
    exists (select 1 from stacks)
    or exists (
        select 1 from required
        where is_whole
    ) as is_met

union all

select
    'processes' as need,
    'No process is declared.' as without_it,
    exists(select 1 from {{ ref('stg_lanewatch__processes') }}) as is_met

union all

select
    'required_lanes' as need,
    'No lane is required in seeds/required_lanes.csv.' as without_it,
    exists(
        select 1 from required
        where is_whole
    ) as is_met

union all

select
    'receipt_sources' as need,
    'No source writes receipts in seeds/entry_paths.csv.' as without_it,
    exists(
        select 1 from {{ ref('stg_lanewatch__entry_paths') }}
        where writes_receipts
    ) as is_met

union all

select
    'scan' as need,
    'No source was scanned.' as without_it,
    exists(
        select 1 from scan_files
        where file_count > 0 and outcome not in ('unreadable', 'missing_tree')
    ) as is_met
