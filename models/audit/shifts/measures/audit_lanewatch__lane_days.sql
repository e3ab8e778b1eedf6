-- One row per install, stack, lane that should log, day, version and model: how many turns there
-- were, and how many had the lane. The turns since its last sighting have rows of their own.

-- Any turn can show that a lane is there. Only a whole one can show that it is not, and is counted.
with turns as (
    select
        install_id,
        turn_id,
        source,
        version,
        model,
        first_at,
        cast(first_at as date) as day,
        coalesce(stack, 'unknown') as stack,
        log_state = 'whole' and loss_reason is null as is_whole
    from {{ ref('int_lanewatch__turns') }}
    where first_at is not null and not {{ lanewatch.is_future('first_at') }}
),

turn_masks as (
    select
        install_id,
        turn_id,
        word,
        bit_or(lane_mask) as lane_mask
    from {{ ref('int_lanewatch__turn_parts') }}
    where not is_later
    group by install_id, turn_id, word
),

{% set keys = 'install_id, stack, source, day, version, model' %}

-- Turns with the same lanes are counted together before their masks are taken apart.
masks as (
    select
        {{ keys }},
        word,
        lane_mask,
        {{ lanewatch.total('is_whole') }} as turns,
        max(first_at) as last_at
    from turns
    inner join turn_masks using (install_id, turn_id)
    group by {{ keys }}, word, lane_mask
),

sightings as (
    select
        {{ keys }},
        lane,
        sum(turns) as turns,
        max(last_at) as last_at
    from masks
    inner join {{ ref('int_lanewatch__lane_bits') }} using (word)
    where (lane_mask & lane_bit) <> 0
    group by {{ keys }}, lane
),

-- A lane that is now logged with no turn id is still there.
turnless as (
    select
        install_id,
        lane,
        max(last_at) as last_at
    from {{ ref('int_lanewatch__turn_parts') }}
    inner join {{ ref('int_lanewatch__lane_bits') }} using (word)
    where turn_id is null and not is_later and (lane_mask & lane_bit) <> 0
    group by install_id, lane
),

lanes as (
    select
        install_id,
        stack,
        lane,
        greatest(max(sightings.last_at), max(turnless.last_at)) as last_seen_at
    from sightings
    left join turnless using (install_id, lane)
    left join {{ ref('stg_lanewatch__lanes') }} as declared using (lane)
    left join {{ ref('int_lanewatch__stack_lane_terms') }} as terms using (stack, lane)
    where
        not coalesce(terms.is_off, false)
        and coalesce(declared.emits, 'log') not in ('none', 'receipt')
    group by install_id, stack, lane
),

days as (
    select
        {{ keys }},
        count(*) as turns,
        min(first_at) as first_at,
        max(first_at) as last_at
    from turns
    where is_whole
    group by {{ keys }}
),

last_days as (
    select
        *,
        cast(last_seen_at as date) as day
    from lanes
),

-- Only the day of the last sighting has to be gone through turn by turn.
counts as (
    select
        {{ keys }},
        lane,
        last_seen_at,
        turns,
        first_at,
        last_at
    from lanes
    inner join days using (install_id, stack)
    where day <> cast(last_seen_at as date)

    union all

    select
        {{ keys }},
        lane,
        last_seen_at,
        1 as turns,
        first_at,
        first_at as last_at
    from last_days
    inner join turns using (install_id, stack, day)
    where is_whole
),

together as (
    select
        {{ keys }},
        lane,
        last_seen_at,
        first_at > last_seen_at as is_silent,
        turns,
        0 as seen_turns,
        first_at,
        last_at
    from counts

    union all

    select
        {{ keys }},
        lane,
        last_seen_at,
        false as is_silent,
        0 as turns,
        turns as seen_turns,
        last_at as first_at,
        last_at
    from sightings
    inner join lanes using (install_id, stack, lane)
),

by_source as (
    select
        {{ keys }},
        lane,
        last_seen_at,
        is_silent,
        cast(sum(turns) as bigint) as turns,
        cast(sum(seen_turns) as bigint) as seen_turns,
        min(first_at) as first_at,
        max(last_at) as last_at
    from together
    group by {{ keys }}, lane, last_seen_at, is_silent
)

select
    *,
    -- A scheduler that runs on through a holiday gives no chance to a lane that only chats carry.
    max(seen_turns) over (partition by install_id, stack, lane, source) > 0 as is_from_carrier
from by_source
where turns > 0
