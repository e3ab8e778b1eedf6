-- One row per stack and declared lane whose calls the stack's recent traces often could not show.

{{ config(enabled=lanewatch.has_input('traces')) }}

{# Any export cuts a few traces at its edges. A tenth of the turns is more than that explains. #}
{% set hidden_share = 0.1 %}

with turns as (
    select
        turn_id,
        stack,
        count(*) over (partition by stack) as stack_turns
    from {{ ref('stg_lanewatch__trace_turns') }}
    where
        started_at > {{ lanewatch.window_start('liveness') }}
        and started_at <= {{ lanewatch.as_of() }}
),

hidden_kinds as (
    select
        turns.stack,
        blind.lane_kind
    from {{ ref('stg_lanewatch__blind_spots') }} as blind
    inner join turns on blind.turn_id = turns.turn_id
    where blind.hides_calls
    group by turns.stack, blind.lane_kind
    having count(*) >= {{ hidden_share }} * max(turns.stack_turns)
)

select distinct
    hidden_kinds.stack,
    lanes.lane
from hidden_kinds
inner join {{ ref('stg_lanewatch__lanes') }} as lanes
    on {{ lanewatch.is_of_kind('lanes.lane', 'hidden_kinds.lane_kind') }}
