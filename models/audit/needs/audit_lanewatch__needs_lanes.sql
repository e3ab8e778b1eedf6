-- One row per thing that a rule can need of the log, the receipts and the source:
-- whether this build has it, and what to say if not.

with inputs as (
    select * from {{ ref('stg_lanewatch__inputs') }}
),

health as (
    select * from {{ ref('lanewatch', 'source_health') }}
),

event_days as (
    select * from {{ ref('int_lanewatch__event_days') }}
),

turns as (
    select * from {{ ref('int_lanewatch__turns') }}
),

lanes as (
    select * from {{ ref('int_lanewatch__lane_sources') }}
),

cuts as (
    select * from {{ ref('int_lanewatch__key_cuts') }}
)

select
    'lanes' as need,
    'No lane is declared.' as without_it,
    exists(
        select 1 from lanes
        where is_declared
    ) as is_met

union all

select
    'budgets' as need,
    'No lane has a budget that its rows can be measured against.' as without_it,
    exists(
        select 1 from {{ ref('int_lanewatch__budgeted_uses') }}
        where is_over_budget or (budget_limit is not null and is_over_budget is not null)
    ) as is_met

union all

select
    'complete_scan' as need,
    'The scan missed a live lane, or could not read all of the source.' as without_it,
    exists(
        select 1 from lanes
        where is_scan_complete
    ) as is_met

union all

select
    'lane_evidence' as need,
    'There is no log, receipt or source to look in.' as without_it,
    exists (
        select 1 from health
        where input in ('events', 'receipts') and status = 'ok'
    )
    or exists (
        select 1 from lanes
        where has_run
    ) as is_met

union all

select
    'log' as need,
    'The log has no dated row of any lane.' as without_it,
    exists(
        select 1 from event_days
        where lane is not null and day is not null and not is_later
    ) as is_met

union all

select
    'sizes' as need,
    'The log has no sizes.' as without_it,
    exists(
        select 1 from inputs
        where input = 'events' and status = 'loaded' and has_sizes
    ) as is_met

union all

select
    'states' as need,
    'The log has no states.' as without_it,
    exists(
        select 1 from inputs
        where input = 'events' and status = 'loaded' and (has_states or has_traces)
    ) as is_met

union all

select
    'turns' as need,
    'No event names a turn.' as without_it,
    exists(select 1 from turns) as is_met

union all

select
    'finished_turns' as need,
    'Turns start and none is whole. If they do end, map their kind under values.kind.end.'
        as without_it,
    exists (
        select 1 from turns
        where log_state = 'whole'
    )
    or exists (
        select 1 from event_days
        having not bool_or(event_type = 'start')
    ) as is_met

union all

select
    'attribution' as need,
    'No event belongs to a stack: see seeds/entry_paths.csv.' as without_it,
    exists(
        select 1 from event_days
        where stack is not null and not is_later
    ) as is_met

union all

select
    'receipts' as need,
    'No receipt names a turn.' as without_it,
    exists(
        select 1 from cuts
        where key = 'receipt_turn' and rows_with_key > 0
    ) as is_met

union all

select
    'receipt_lanes' as need,
    'No receipt could be compared with the log.' as without_it,
    exists(
        select 1 from {{ ref('lanewatch', 'turn_reconciliation') }}
        where status in ('match', 'gap')
    ) as is_met

union all

select
    'traces' as need,
    'No trace of an agent was read.' as without_it,
    exists(select 1 from {{ ref('stg_lanewatch__trace_turns') }}) as is_met

union all

select
    'deliveries' as need,
    'The traces show of no result whether it reached the model.' as without_it,
    exists(
        select 1 from {{ ref('int_lanewatch__deliveries') }}
        where delivery in ('reached', 'partly', 'dropped')
    ) as is_met

union all

select
    'trace_coverage' as need,
    'No recent trace of an agent was read.' as without_it,
    exists(select 1 from {{ ref('lanewatch', 'trace_coverage') }}) as is_met
