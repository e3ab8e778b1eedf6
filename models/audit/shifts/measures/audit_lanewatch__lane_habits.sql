-- One row per install, stack and lane: for how many days it must be silent before that is a
-- warning, to go by how it and the other lanes of its stack come and go. See docs/alarms.md.

{% set by_day = 'partition by series order by day' %}

with lane_days as (
    select * from {{ ref('audit_lanewatch__lane_days') }}
),

-- A day with few turns and no sighting says nothing.
days as (
    select
        series,
        install_id,
        stack,
        day,
        sum(turns) as turns,
        sum(seen_turns) as seen_turns,
        1e0 * sum(seen_turns) / sum(turns) as day_share
    from lane_days
    where is_from_carrier and not is_silent
    group by series, install_id, stack, day
    having sum(seen_turns) > 0 or sum(turns) >= 8
),

marked as (
    select
        *,
        day_share > 0 and lag(day_share) over ({{ by_day }}) = 0 as is_return,
        -- Four days away, and then four in use.
        count(*) over ({{ by_day }} rows between 4 preceding and 3 following) = 8
        and max(day_share) over ({{ by_day }} rows between 4 preceding and 1 preceding) = 0
        and min(day_share) over ({{ by_day }} rows between current row and 3 following) > 0.149
            as starts_spell,
        count(*) over ({{ by_day }} desc) as days_left,
        sum(turns) over ({{ by_day }} desc) - turns as later_turns
    from days
),

lanes as (
    select
        series,
        install_id,
        stack,
        100 * sum(seen_turns) >= 98 * sum(turns) as is_nearly_always_there,
        sum(seen_turns) = sum(turns) as is_always_there,
        2 * sum(seen_turns) >= sum(turns) as is_common,
        {{ lanewatch.total('day_share > 0') }} as days_in_use,
        {{ lanewatch.total('is_return') }} as return_count,
        max(case when is_return then day end) as returned_on,
        min(case when is_return then days_left end) as days_since_return,
        max(case when day_share < 1 then day end) as last_missed_on,
        min(case when day_share < 1 then days_left end) > 7
        and min(case when day_share < 1 then later_turns end) >= 100 as has_had_a_full_week,
        case when bool_or(starts_spell) then 1 else 0 end as has_spells
    from marked
    group by series, install_id, stack
),

in_stacks as (
    select
        *,
        sum(return_count) over in_stack as returns_in_stack,
        (sum(has_spells) over in_stack) - has_spells as other_lanes_with_spells,
        sum(case when is_common and return_count >= 2 then 1 else 0 end) over in_stack
            as common_lanes_that_rest
    from lanes
    window in_stack as (partition by install_id, stack)
),

judged as (
    select
        series,
        return_count >= 3 as rests_often,
        -- One or two absences that are a week behind it were outages, or its birth, and no habit.
        case
            when return_count > 2 then null
            when has_had_a_full_week then last_missed_on
            when days_since_return >= 7 then returned_on
        end as steady_after,
        case
            when is_always_there then 0
            when days_in_use = 1 then null
            when is_nearly_always_there and days_in_use >= 21 and common_lanes_that_rest < 2 then 0
            when other_lanes_with_spells >= 1 and days_in_use < 14 then null
            when other_lanes_with_spells >= 1 and days_in_use < 21 then 56
            when other_lanes_with_spells >= 2 and (days_in_use < 28 or return_count > 0) then 56
            when other_lanes_with_spells >= 2 then 28
            when days_in_use < 7 and not is_nearly_always_there and returns_in_stack > 0 then 5
            when common_lanes_that_rest >= 2 then 3
            else 0
        end as days_to_wait
    from in_stacks
),

silences as (
    select
        series,
        max(last_seen_at) as last_seen_at,
        {{ lanewatch.total('is_silent', 'turns') }} as silent_turns,
        {{ lanewatch.total('not is_silent', 'turns') }} as earlier_turns
    from lane_days
    group by series
)

select
    judged.*,
    silences.last_seen_at,
    silences.silent_turns,
    silences.earlier_turns
from judged
inner join silences on judged.series = silences.series
