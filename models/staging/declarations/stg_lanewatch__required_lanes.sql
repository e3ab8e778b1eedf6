-- One row per lane that must be on every finished turn of a stack.

with declared as (
    {{ lanewatch.seed_rows('required_lanes') }}
)

select distinct
    stack,
    lane
from declared
where stack is not null and lane is not null
