-- One row per stack of a recent turn and declared lane: the lane's bit, and what its absence from a
-- turn of that stack would mean. The empty name stands for no stack.

with stacks as (
    select distinct coalesce(stack, '') as stack from {{ ref('int_lanewatch__turn_masks') }}
)

select
    stacks.stack,
    lanes.lane,
    cast(bits.word as bigint) as word,
    bits.lane_bit,
    coalesce(terms.is_off, false) as is_off,
    coalesce(terms.is_required, false) as is_required,
    hidden.lane is not null as is_hidden
from stacks
cross join {{ ref('stg_lanewatch__lanes') }} as lanes
left join {{ ref('int_lanewatch__lane_bits') }} as bits on lanes.lane = bits.lane
left join {{ ref('int_lanewatch__stack_lane_terms') }} as terms
    on stacks.stack = terms.stack and lanes.lane = terms.lane
left join {{ ref('int_lanewatch__hidden_lanes') }} as hidden
    on stacks.stack = hidden.stack and lanes.lane = hidden.lane
