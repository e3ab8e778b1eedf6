-- One row per file that starts something that outlives it, or that a stack lists.

with scanned as (
    select * from {{ ref('stg_lanewatch__scan_launchers') }}
),

entrypoints as (
    select * from {{ ref('stg_lanewatch__stack_entrypoints') }}
),

files as (
    select
        scanned.path,
        min(entrypoints.stack) as stack,
        bool_or(scanned.is_executable) as is_executable,
        min(scanned.launch_shape) as launch_shape,
        min(scanned.line) as line,
        {{ lanewatch.sorted_names('scanned.exported_stack') }} as exported_stack,
        bool_or(scanned.exported_stack = entrypoints.stack) as exports_its_stack
    from scanned
    left join entrypoints on scanned.path = entrypoints.entrypoint
    group by scanned.path
),

judged as (
    select
        *,
        case
            when not is_executable then 'module'
            when stack is null then 'in_no_stack'
            when not exports_its_stack then 'wrong_stack'
            when exported_stack is null then 'silent'
            else 'declared'
        end as verdict
    from files
)

select
    path,
    stack,
    verdict as status,
    exported_stack,
    launch_shape,
    line,
    {{ lanewatch.label_of('launcher', 'verdict') }} as label
from judged
