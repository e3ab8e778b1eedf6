-- One row per entrypoint that a stack lists.

with declared as (
    {{ lanewatch.seed_rows('stack_entrypoints') }}
)

select distinct
    stack,
    case when entrypoint like './%' then substr(entrypoint, 3) else entrypoint end as entrypoint
from declared
where stack is not null and entrypoint is not null
