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
        {{ lanewatch.total('not turns.is_whole') }} as partial_turns,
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
        sum(alike.partial_turns) as partial_turns,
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
        install_id,
        stack,
        lane
    from sightings
),

cells as (
    select
        {{ cell }},
        {{ lanewatch.total('is_whole') }} as whole_turns,
        min(case when is_whole then first_at end) as first_at,
        max(case when is_whole then first_at end) as last_at
    from turns
    group by {{ cell }}
),

summed as (
    select
        {% for column in cell.split(', ') %}
            cells.{{ column }},
        {% endfor %}
        lanes.lane,
        cast(cells.whole_turns + coalesce(sightings.partial_turns, 0) as bigint) as turns,
        cast(coalesce(sightings.seen_turns, 0) as bigint) as seen_turns,
        least(cells.first_at, sightings.first_at) as first_at,
        greatest(cells.last_at, sightings.last_at) as last_at
    from cells
    inner join lanes on cells.install_id = lanes.install_id and cells.stack = lanes.stack
    left join sightings
        on
            cells.install_id = sightings.install_id and cells.stack = sightings.stack
            and cells.day = sightings.day and cells.hour = sightings.hour
            and coalesce(cells.slices, '') = coalesce(sightings.slices, '')
            {% for column in ['source', 'version', 'model'] %}
                and cells.{{ column }} is not distinct from sightings.{{ column }}
            {% endfor %}
            and lanes.lane = sightings.lane
    where cells.whole_turns > 0 or sightings.lane is not null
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
