-- One row per stack and lane, and one for what belongs to no lane: what fills the stack's prompts?

with days as (
    select * from {{ ref('lanewatch', 'lane_costs_daily') }}
),

stack_days as (
    select
        coalesce(stack, '') as stack,
        max(prompts) as prompts,
        sum(chars) as chars,
        bool_and(is_whole_prompt) as is_whole_prompt
    from days
    group by coalesce(stack, ''), day
),

stacks as (
    select
        stack,
        cast(sum(prompts) as bigint) as prompts,
        sum(chars) as chars,
        bool_and(is_whole_prompt) as is_whole_prompt
    from stack_days
    group by stack
),

-- On a day with no tokens, a lane has as many for each character as on its other days.
lanes as (
    select
        stack,
        lane,
        cast(sum(chars) as bigint) as chars,
        cast(sum(definition_chars) as bigint) as definition_chars,
        cast(round(sum(tokens) * coalesce(
            1e0 * sum(chars) / nullif(sum(case when tokens is not null then chars end), 0), 1
        )) as bigint) as tokens,
        count(tokens) > 0 and bool_or(is_estimate or tokens is null) as is_estimate,
        bool_or(is_size_estimate) as is_size_estimate,
        cast(sum(unsized_uses) as bigint) as unsized_uses
    from days
    group by stack, lane
),

budgets as (
    select
        coalesce(stack, '') as stack,
        lane,
        unit,
        budget,
        max(peak_amount) as peak_amount
    from {{ ref('lanewatch', 'lane_usage') }}
    where budget is not null
    group by coalesce(stack, ''), lane, unit, budget
)

select
    lanes.stack,
    lanes.lane,
    cast(1e0 * lanes.chars / nullif(stacks.chars, 0) as decimal(10, 9)) as prompt_share,
    stacks.prompts,
    lanes.chars,
    lanes.definition_chars,
    lanes.tokens,
    lanes.is_estimate,
    lanes.is_size_estimate,
    stacks.is_whole_prompt,
    lanes.unsized_uses,
    delivery.calls,
    budgets.unit,
    budgets.budget,
    budgets.budget - budgets.peak_amount as headroom
from lanes
inner join stacks on coalesce(lanes.stack, '') = stacks.stack
left join {{ ref('lanewatch', 'lane_delivery') }} as delivery
    on lanes.stack = delivery.stack and lanes.lane = delivery.lane
left join budgets on stacks.stack = budgets.stack and lanes.lane = budgets.lane
