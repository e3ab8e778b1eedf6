-- What the scan covered: one row per ending that it read, and one per file that gave it trouble.

with scanned as (
    {{ lanewatch.scan_rows('scan_files') }}
)

select
    language,
    nullif(ending, '') as ending,
    outcome,
    coalesce({{ lanewatch.try_integer('file_count') }}, 0) as file_count,
    path
from scanned
