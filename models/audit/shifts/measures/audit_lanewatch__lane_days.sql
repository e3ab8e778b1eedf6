-- One row per install, stack, lane, source, day, version and model: how many whole turns there
-- were, and how many had the lane. The turns since its last sighting have rows of their own.

with sightings as (
    select * from {{ ref('audit_lanewatch__lane_sightings') }}
),

lanes as (
    select distinct
        install_id,
        stack,
        lane,
        last_seen_at,
        cast(last_seen_at as date) as last_seen_on
    from sightings
),

turns as (
    select
        install_id,
        stack,
        source,
        day,
        version,
        model,
        first_at
    from {{ ref('audit_lanewatch__dated_turns') }}
    where is_whole
),

days as (
    select
        install_id,
        stack,
        source,
        day,
        version,
        model,
        min(first_at) as first_at,
        max(first_at) as last_at,
        count(*) as turns
    from turns
    group by install_id, stack, source, day, version, model
),

counts as (
    select
        days.*,
        0 as seen_turns,
        lanes.lane,
        lanes.last_seen_at
    from lanes
    inner join days on lanes.install_id = days.install_id and lanes.stack = days.stack
    where lanes.last_seen_on <> days.day

    union all

    -- Only the day of the last sighting has to be gone through turn by turn.
    select
        turns.*,
        turns.first_at as last_at,
        1 as turns,
        0 as seen_turns,
        lanes.lane,
        lanes.last_seen_at
    from lanes
    inner join turns
        on
            lanes.install_id = turns.install_id and lanes.stack = turns.stack
            and lanes.last_seen_on = turns.day

    union all

    select
        install_id,
        stack,
        source,
        day,
        version,
        model,
        last_at as first_at,
        last_at,
        0 as turns,
        seen_turns,
        lane,
        last_seen_at
    from sightings
),

summed as (
    select
        install_id,
        stack,
        lane,
        source,
        day,
        version,
        model,
        last_seen_at,
        first_at > last_seen_at as is_silent,
        cast(sum(turns) as bigint) as turns,
        cast(sum(seen_turns) as bigint) as seen_turns,
        min(first_at) as first_at,
        max(last_at) as last_at
    from counts
    group by
        install_id, stack, lane, source, day, version, model, last_seen_at, first_at > last_seen_at
)

select
    *,
    'turns_without_lane/' || install_id || '/' || stack || '/' || lane as series,
    -- A scheduler that runs on through a holiday gives no chance to a lane that only chats carry.
    max(seen_turns) over (partition by install_id, stack, lane, source) > 0 as is_from_carrier
from summed
where turns > 0
