-- One row per recent turn and word of lane bits in which it has a lane. All have the first word.

{% set masks = ['lane_mask', 'failed_mask', 'unknown_state_mask', 'filled_mask'] %}

with turns as (
    select
        install_id,
        turn_id,
        stack,
        first_at,
        log_state <> 'whole' or loss_reason is not null or has_undated_event as is_partial
    from {{ ref('int_lanewatch__turns') }}
    where first_at > {{ lanewatch.window_start('stack') }}
),

pieces as (
    select
        install_id,
        turn_id,
        word,
        {% for mask in masks %}
            {{ mask }},
        {% endfor %}
        0 as unplaced_mask
    from {{ ref('int_lanewatch__turn_parts') }}
    where not is_later and coalesce(first_at > {{ lanewatch.window_start('stack') }}, true)

    union all

    select
        unplaced.install_id,
        unplaced.turn_id,
        bits.word,
        {% for mask in masks %}
            0 as {{ mask }},
        {% endfor %}
        bits.lane_bit as unplaced_mask
    from {{ ref('int_lanewatch__unplaced_rows') }} as unplaced
    inner join {{ ref('int_lanewatch__lane_bits') }} as bits on unplaced.lane = bits.lane

    union all

    select
        install_id,
        turn_id,
        0 as word,
        {% for mask in masks %}
            0 as {{ mask }},
        {% endfor %}
        0 as unplaced_mask
    from turns
)

select
    turns.install_id,
    turns.turn_id,
    turns.stack,
    turns.first_at,
    turns.is_partial,
    cast(pieces.word as bigint) as word,
    {% for mask in masks %}
        bit_or(pieces.{{ mask }}) as {{ mask }},
    {% endfor %}
    bit_or(pieces.unplaced_mask) as unplaced_mask
from turns
inner join pieces on turns.install_id = pieces.install_id and turns.turn_id = pieces.turn_id
group by
    turns.install_id, turns.turn_id, turns.stack, turns.first_at, turns.is_partial, pieces.word
