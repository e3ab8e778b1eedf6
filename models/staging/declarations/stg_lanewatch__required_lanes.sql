-- One row per lane that must be on every finished turn of a stack. Half a row requires nothing.

with declared as (
    {{ lanewatch.seed_rows('required_lanes') }}
)

select distinct
    stack,
    lane,
    stack is not null and lane is not null as is_whole
from declared
where stack is not null or lane is not null
