-- One row per place in the source that writes or mentions a lane.

{{ config(enabled=lanewatch.has_input('source')) }}

with scanned as (
    {{ lanewatch.scan_rows('scan_sites') }}
)

select
    lane,
    path,
    {{ lanewatch.try_integer('line') }} as line,
    language,
    kind
from scanned
