-- One row per retired lane, with the last day on which its rows are expected.

with declared as (
    {{ lanewatch.seed_rows('retired_lanes') }}
)

select
    lane,
    max({{ lanewatch.parse_day('retired_on') }}) as retired_on
from declared
where lane is not null
group by lane
