-- One row per lane that is agreed to be dead.

with declared as (
    {{ lanewatch.seed_rows('known_dead_lanes') }}
)

select distinct lane
from declared
where lane is not null
