-- One row per install, stack and lane: for how many days it must be silent before that is a warning.
-- A rest is a day with 8 turns or more and no sighting. See docs/alarms.md.

{% set by_day = 'partition by install_id, stack, lane order by day' %}

with lane_days as (
    select * from {{ ref('audit_lanewatch__lane_days') }}
),

days as (
    select
        install_id,
        stack,
        lane,
        day,
        sum(turns) as turns,
        sum(seen_turns) as seen_turns,
        1e0 * sum(seen_turns) / sum(turns) as share
    from lane_days
    where is_from_carrier and not is_silent
    group by install_id, stack, lane, day
    having sum(seen_turns) > 0 or sum(turns) >= 8
),

marked as (
    select
        *,
        share > 0 and lag(share) over ({{ by_day }}) = 0 as is_return,
        -- Four days away, and then four in use.
        count(*) over ({{ by_day }} rows between 4 preceding and 3 following) = 8
        and max(share) over ({{ by_day }} rows between 4 preceding and 1 preceding) = 0
        and min(share) over ({{ by_day }} rows between current row and 3 following) >= 0.15
            as starts_spell,
        count(*) over ({{ by_day }} rows between current row and unbounded following) as days_left
    from days
),

lanes as (
    select
        install_id,
        stack,
        lane,
        1e0 * sum(seen_turns) / sum(turns) as share,
        {{ lanewatch.total('share > 0') }} as days_in_use,
        {{ lanewatch.total('is_return') }} as return_count,
        max(case when is_return then day end) as returned_on,
        min(case when is_return then days_left end) as days_since_return,
        case when bool_or(starts_spell) then 1 else 0 end as has_spells
    from marked
    group by install_id, stack, lane
),

in_stacks as (
    select
        *,
        sum(has_spells) over (partition by install_id, stack) - has_spells
            as other_lanes_with_spells,
        sum(case when share >= 0.5 and return_count >= 2 then 1 else 0 end) over (
            partition by install_id, stack
        ) as common_lanes_that_rest
    from lanes
),

silences as (
    select
        install_id,
        stack,
        lane,
        max(last_seen_at) as last_seen_at,
        {{ lanewatch.total('is_silent', 'turns') }} as silent_turns,
        {{ lanewatch.total('not is_silent', 'turns') }} as earlier_turns
    from lane_days
    group by install_id, stack, lane
)

select
    install_id,
    stack,
    lane,
    last_seen_at,
    silent_turns,
    earlier_turns,
    -- One or two absences that are a week behind it were outages, or its birth, and are no habit.
    case when return_count <= 2 and days_since_return >= 7 then returned_on end as steady_since,
    case
        when share = 1 then 0
        when days_in_use = 1 then null
        when other_lanes_with_spells > 0 and days_in_use < 14 then null
        when other_lanes_with_spells > 0 and (return_count > 0 or days_in_use < 28) then 28
        when days_in_use = 2 then 7
        when common_lanes_that_rest >= 2 then 3
        else 0
    end as days_to_wait
from in_stacks
inner join silences using (install_id, stack, lane)
