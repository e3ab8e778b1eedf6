-- One row per declared process.

with declared as (
    {{ lanewatch.seed_rows('processes') }}
)

select
    process,
    count(*) as declarations
from declared
where process is not null
group by process
