-- One row per lane with a producer that the scan cannot see.

with declared as (
    {{ lanewatch.seed_rows('external_producers') }}
)

select distinct lane
from declared
where lane is not null
