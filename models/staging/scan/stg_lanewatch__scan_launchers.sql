-- One row per file that starts something or that a stack lists, and per stack that it exports.

{{ config(enabled=lanewatch.has_input('source')) }}

with scanned as (
    {{ lanewatch.scan_rows('scan_launchers') }}
)

select
    path,
    coalesce({{ lanewatch.parse_flag('is_executable') }}, false) as is_executable,
    launch_shape,
    {{ lanewatch.try_integer('line') }} as line,
    exported_stack
from scanned
