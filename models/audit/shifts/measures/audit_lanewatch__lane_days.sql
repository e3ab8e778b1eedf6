-- One row per lane that a stack has logged, and day or recent hour of the stack's turns, by source,
-- slices, version and model: how many turns there were, and how many had the lane.
-- Any turn can show that a lane is there. Only a whole one can show that it is not.

{{ config(enabled=lanewatch.has_input('log')) }}

{% set cell = 'install_id, stack, source, slices, version, model, day, hour' %}

with turns as (
    select
        *,
        {{ lanewatch.recent_hour('first_at') }} as hour
    from {{ ref('audit_lanewatch__dated_turns') }}
),

bits as (
    select * from {{ ref('int_lanewatch__lane_bits') }}
),

masks as (
    select
        install_id as mask_install,
        turn_id as mask_turn,
        word,
        bit_or(lane_mask) as lane_mask
    from {{ ref('int_lanewatch__turn_parts') }}
    where turn_id is not null and not is_later
    group by install_id, turn_id, word
),

-- Turns with the same lanes are counted together before their masks are taken apart.
alike as (
    select
        {{ cell }},
        masks.word,
        masks.lane_mask,
        count(*) as seen_turns,
        {{ lanewatch.total('not turns.is_whole') }} as turns,
        min(turns.first_at) as first_at,
        max(turns.first_at) as last_at
    from turns
    inner join masks on turns.install_id = masks.mask_install and turns.turn_id = masks.mask_turn
    group by {{ cell }}, masks.word, masks.lane_mask
),

sightings as (
    select
        {{ cell }},
        bits.lane,
        sum(alike.turns) as turns,
        sum(alike.seen_turns) as seen_turns,
        min(alike.first_at) as first_at,
        max(alike.last_at) as last_at
    from alike
    inner join bits on alike.word = bits.word
    where (alike.lane_mask & bits.lane_bit) <> 0
    group by {{ cell }}, bits.lane
),

lanes as (
    select distinct
        install_id as lane_install,
        stack as lane_stack,
        lane
    from sightings
),

whole_turns as (
    select
        {{ cell }},
        count(*) as turns,
        min(first_at) as first_at,
        max(first_at) as last_at
    from turns
    where is_whole
    group by {{ cell }}
),

counts as (
    select * from sightings

    union all

    select
        {{ cell }},
        lanes.lane,
        whole_turns.turns,
        0 as seen_turns,
        whole_turns.first_at,
        whole_turns.last_at
    from whole_turns
    inner join lanes
        on whole_turns.install_id = lanes.lane_install and whole_turns.stack = lanes.lane_stack
),

summed as (
    select
        {{ cell }},
        lane,
        cast(sum(turns) as bigint) as turns,
        cast(sum(seen_turns) as bigint) as seen_turns,
        min(first_at) as first_at,
        max(last_at) as last_at
    from counts
    group by {{ cell }}, lane
),

-- On a day when a lane is logged with no turn id, it may be on the turns that seem to lack it.
turnless as (
    select distinct
        parts.install_id,
        parts.day,
        bits.lane
    from {{ ref('int_lanewatch__turn_parts') }} as parts
    inner join bits on parts.word = bits.word
    where parts.turn_id is null and not parts.is_later and (parts.lane_mask & bits.lane_bit) <> 0
),

-- Nor is a lane absent where the record would not have shown it.
blind as (
    select distinct
        blind_spots.stack,
        coalesce(blind_spots.version, '') as version,
        cast(blind_spots.seen_at as date) as day,
        bits.lane
    from {{ ref('stg_lanewatch__blind_spots') }} as blind_spots
    inner join bits on {{ lanewatch.is_of_kind('bits.lane', 'blind_spots.lane_kind') }}
    where blind_spots.lane_kind <> '*'

    union

    select
        stack,
        coalesce(version, '') as version,
        cast(first_at as date) as day,
        lane
    from {{ ref('audit_lanewatch__prompt_trials') }}
    where measure = 'turns_without_instructions' and detail = 'elsewhere'
)

select summed.*
from summed
left join turnless
    on
        summed.install_id = turnless.install_id and summed.lane = turnless.lane
        and summed.day = turnless.day
left join blind
    on
        summed.stack = blind.stack and coalesce(summed.version, '') = blind.version
        and summed.day = blind.day and summed.lane = blind.lane
where (turnless.lane is null and blind.lane is null) or summed.seen_turns > 0
