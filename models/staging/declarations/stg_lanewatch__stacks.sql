-- One row per declared stack. An empty list of lanes is still a declared list.

with declared as (
    {{ lanewatch.seed_rows('stacks') }}
)

select
    stack,
    coalesce(bool_or({{ lanewatch.parse_flag('has_lanes_on') }}), false) as has_lanes_on,
    coalesce(bool_or({{ lanewatch.parse_flag('has_lanes_off') }}), false) as has_lanes_off,
    count(*) as declarations
from declared
where stack is not null
group by stack
