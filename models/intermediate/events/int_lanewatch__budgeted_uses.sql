-- Each use of a declared or undeclared lane, measured against its budget in the lane's own unit.
-- A nested row may repeat text that a placed row of the lane holds, so the larger sum stands.

{{ config(materialized='ephemeral') }}

with uses as (
    select
        *,
        greatest(chars - coalesce(nested_chars, 0), coalesce(nested_chars, 0)) as own_chars
    from {{ ref('int_lanewatch__lane_uses') }}
),

lanes as (
    select * from {{ ref('stg_lanewatch__lanes') }}
)

select
    uses.*,
    lanes.budget_limit,
    coalesce(lanes.unit, 'chars') as unit,
    coalesce(lanes.chars_per_unit, 1) as chars_per_unit,
    case
        when uses.turn_id is null then null
        when uses.says_over_budget then true
        when uses.own_chars > lanes.budget_limit * lanes.chars_per_unit then true
        when lanes.budget_limit is null or uses.unsized_rows = 0 then false
    end as is_over_budget
from uses
left join lanes on uses.lane = lanes.lane
