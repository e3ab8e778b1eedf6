-- One row per thing that a rule can need of saves, memories and their keys:
-- whether this build has it, and what to say if not.

with health as (
    select * from {{ ref('lanewatch', 'source_health') }}
),

cuts as (
    select * from {{ ref('int_lanewatch__key_cuts') }}
)

select
    'declared_cuts' as need,
    'No cut is declared for a key that has rows.' as without_it,
    exists(
        select 1 from cuts
        where declared_cut_at is not null and rows_with_key + rows_without_key > 0
    ) as is_met

union all

select
    'keys' as need,
    'No key was ever written.' as without_it,
    exists(
        select 1 from cuts
        where rows_with_key > 0
    ) as is_met

union all

select
    'memory_key' as need,
    'No memory records its save.' as without_it,
    exists(
        select 1 from cuts
        where key = 'memory_source' and rows_with_key > 0
    ) as is_met

union all

select
    'saves' as need,
    'There are no saves.' as without_it,
    exists(
        select 1 from health
        where input = 'saves' and status = 'ok'
    ) as is_met

union all

select
    'extractions' as need,
    'There is no extraction queue.' as without_it,
    exists(
        select 1 from health
        where input = 'extractions' and status = 'ok'
    ) as is_met

union all

select
    'read_markers' as need,
    'The record of what was read is absent, or a part of it is.' as without_it,
    exists(
        select 1 from {{ ref('int_lanewatch__save_evidence') }}
        where has_read_marker and (not is_read_record_partial or waiting_since is not null)
    ) as is_met
