-- One row per process that a stack names.

with declared as (
    {{ lanewatch.seed_rows('stack_processes') }}
)

select distinct
    stack,
    process
from declared
where stack is not null and process is not null
