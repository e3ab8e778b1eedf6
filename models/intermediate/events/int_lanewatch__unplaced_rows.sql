-- One row per turn and lane that was logged with no turn id while the turn ran, give or take its
-- grace. A row with no lane stands for such a receipt. The turn cannot be said to lack either.

{{ config(enabled=lanewatch.has_input('log')) }}

{% set grace = lanewatch.setting('turn_grace_minutes') %}

with turnless as (
    select
        parts.install_id,
        bits.lane,
        parts.first_at,
        parts.last_at
    from {{ ref('int_lanewatch__turn_parts') }} as parts
    inner join {{ ref('int_lanewatch__lane_bits') }} as bits on parts.word = bits.word
    where parts.turn_id is null and (parts.lane_mask & bits.lane_bit) <> 0

    union all

    select
        install_id,
        {{ lanewatch.null_as('text') }} as lane,
        min(first_at) as first_at,
        max(first_at) as last_at
    from {{ ref('int_lanewatch__turn_receipts') }}
    where turn_id is null
    group by install_id, floor({{ lanewatch.epoch_seconds('first_at') }} / 600)
),

offsets as (
    {{ lanewatch.literal_rows({'hours': 'integer'}, [[-2], [-1], [0], [1], [2]]) }}
),

-- Matching on the hour first spares the engine a range join over the whole log.
nearby_hours as (
    select
        turnless.*,
        floor({{ lanewatch.epoch_seconds('turnless.first_at') }} / 3600) + offsets.hours as hour
    from turnless
    cross join offsets
)

{% for edge in ['first_at', 'last_at'] %}
    select
        turns.install_id,
        turns.turn_id,
        nearby_hours.lane
    from {{ ref('int_lanewatch__turns') }} as turns
    inner join nearby_hours
        on
            turns.install_id = nearby_hours.install_id
            and floor({{ lanewatch.epoch_seconds('turns.' ~ edge) }} / 3600) = nearby_hours.hour
    where
        nearby_hours.last_at >= {{ lanewatch.add_minutes('turns.first_at', -grace) }}
        and nearby_hours.first_at <= {{ lanewatch.add_minutes('turns.last_at', grace) }}
    {{ 'union' if not loop.last }}
{% endfor %}
