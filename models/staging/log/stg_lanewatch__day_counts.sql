-- One row per day of the longest window: how many events a warehouse holds for it. It needs only
-- their times, and shows the sums by day where rows came later than lanewatch_late_days, or went.

{{ config(enabled=lanewatch.counts_days()) }}

-- depends_on: {{ ref('stg_lanewatch__inputs') }}

{% set input = lanewatch.input('events') %}

with events as (
    select cast({{ lanewatch.time_of(input, 'at') }} as date) as day
    from {{ input.relation }}
    where
        {{ lanewatch.stored_time_of(input, 'at') }}
        > {{ lanewatch.as_of(days=lanewatch.judged_days() + 2) }}
)

select
    day,
    count(*) as row_count
from events
where day >= date '{{ lanewatch.first_judged_day() }}'
group by day
