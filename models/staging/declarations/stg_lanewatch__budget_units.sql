-- One row per lane whose budget has a stated unit.

with declared as (
    {{ lanewatch.seed_rows('budget_units') }}
)

select
    lane,
    min(coalesce(lower(unit), 'chars')) as unit
from declared
where lane is not null
group by lane
