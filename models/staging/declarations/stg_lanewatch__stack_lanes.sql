-- One row per lane in a stack's lanes_on or lanes_off.

with declared as (
    {{ lanewatch.seed_rows('stack_lanes') }}
)

select distinct
    stack,
    lane,
    lower(listed_in) as listed_in
from declared
where stack is not null and lane is not null
