-- The findings about the stack registry and the launchers. None of them needs a store.

with stack_processes as (
    select * from {{ ref('stg_lanewatch__stack_processes') }}
),

processes as (
    select * from {{ ref('stg_lanewatch__processes') }}
),

named_lanes as (
    select
        stack,
        lane
    from {{ ref('stg_lanewatch__stack_lanes') }}
    union
    select
        stack,
        lane
    from {{ ref('stg_lanewatch__required_lanes') }}
    where is_whole
),

shared_entrypoints as (
    select
        entrypoint,
        {{ lanewatch.sorted_names('stack') }} as stacks,
        count(*) as stack_count
    from {{ ref('stg_lanewatch__stack_entrypoints') }}
    group by entrypoint
    having count(*) > 1
),

launchers as (
    select * from {{ ref('lanewatch', 'launchers') }}
)

select {{ lanewatch.finding(
    'stack_contradiction', '{stack}', 'The stack {stack} declares both lanes_on and lanes_off.'
) }}
from {{ ref('stg_lanewatch__stacks') }}
where has_lanes_on and has_lanes_off

union all

select {{ lanewatch.finding(
    'stack_unknown_process', '{stack}/{process}',
    'The stack {stack} names the process {process}, which is not declared.'
) }}
from stack_processes
where process not in (select processes.process from processes)

union all

select {{ lanewatch.finding(
    'stack_unknown_lane', '{stack}/{lane}', 'The stack {stack} names the lane {lane}, which is not declared.'
) }}
from named_lanes
where lane not in (select lanes.lane from {{ ref('stg_lanewatch__lanes') }} as lanes)

union all

select {{ lanewatch.finding(
    'entrypoint_in_many_stacks', '{entrypoint}', '{entrypoint} is an entrypoint of the stacks {stacks}.',
    evidence='stack_count'
) }}
from shared_entrypoints

union all

select {{ lanewatch.finding(
    'process_in_no_stack', '{process}', 'No stack runs the process {process}.'
) }}
from processes
where process not in (select stack_processes.process from stack_processes)

union all

select {{ lanewatch.finding(
    'launcher_in_no_stack', '{path}', '{path} starts something ({launch_shape}), and no stack lists it.',
    path='path', line='line'
) }}
from launchers
where status = 'in_no_stack'

union all

select {{ lanewatch.finding(
    'launcher_wrong_stack', '{path}', '{path} is listed under {stack}, and exports {exported_stack}.',
    path='path', line='line'
) }}
from launchers
where status = 'wrong_stack'

union all

select {{ lanewatch.finding(
    'launcher_silent', '{path}', '{path} is listed under {stack}, and exports no stack.',
    path='path', line='line'
) }}
from launchers
where status = 'silent'
