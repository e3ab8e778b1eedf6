-- One row per install, stack, lane that should log, source, day, version and model on which the
-- lane was seen. Any turn can show that a lane is there. Only whole turns are counted.

with turns as (
    select * from {{ ref('audit_lanewatch__dated_turns') }}
),

parts as (
    select * from {{ ref('int_lanewatch__turn_parts') }}
    where not is_later
),

bits as (
    select * from {{ ref('int_lanewatch__lane_bits') }}
),

turn_masks as (
    select
        install_id,
        turn_id,
        word,
        bit_or(lane_mask) as lane_mask,
        max(last_at) as last_at
    from parts
    group by install_id, turn_id, word
),

-- Turns with the same lanes are counted together before their masks are taken apart.
masks as (
    select
        turns.install_id,
        turns.stack,
        turns.source,
        turns.day,
        turns.version,
        turns.model,
        turn_masks.word,
        turn_masks.lane_mask,
        {{ lanewatch.total('turns.is_whole') }} as seen_turns,
        max(turns.first_at) as last_at
    from turns
    inner join turn_masks
        on turns.install_id = turn_masks.install_id and turns.turn_id = turn_masks.turn_id
    group by
        turns.install_id, turns.stack, turns.source, turns.day, turns.version, turns.model,
        turn_masks.word, turn_masks.lane_mask
),

sightings as (
    select
        masks.install_id,
        masks.stack,
        bits.lane,
        masks.source,
        masks.day,
        masks.version,
        masks.model,
        cast(sum(masks.seen_turns) as bigint) as seen_turns,
        max(masks.last_at) as last_at
    from masks
    inner join bits on masks.word = bits.word
    where (masks.lane_mask & bits.lane_bit) <> 0
    group by
        masks.install_id, masks.stack, bits.lane, masks.source, masks.day, masks.version,
        masks.model
),

-- A lane that is now logged with no turn id is still there.
turnless as (
    select
        turn_masks.install_id,
        bits.lane,
        max(turn_masks.last_at) as last_at
    from turn_masks
    inner join bits on turn_masks.word = bits.word
    where turn_masks.turn_id is null and (turn_masks.lane_mask & bits.lane_bit) <> 0
    group by turn_masks.install_id, bits.lane
)

select
    sightings.*,
    max(greatest(sightings.last_at, turnless.last_at)) over (
        partition by sightings.install_id, sightings.stack, sightings.lane
    ) as last_seen_at
from sightings
left join turnless on sightings.install_id = turnless.install_id and sightings.lane = turnless.lane
left join {{ ref('stg_lanewatch__lanes') }} as declared on sightings.lane = declared.lane
left join {{ ref('int_lanewatch__stack_lane_terms') }} as terms
    on sightings.stack = terms.stack and sightings.lane = terms.lane
left join {{ ref('int_lanewatch__tool_offers') }} as offers
    on sightings.stack = offers.stack and sightings.lane = offers.lane
where
    not coalesce(terms.is_off, false) and coalesce(declared.emits, 'log') not in ('none', 'receipt')
    and coalesce(offers.offer_status, 'offered') = 'offered'
