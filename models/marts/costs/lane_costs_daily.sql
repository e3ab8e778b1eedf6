-- One row per stack, day and lane, and one for what belongs to no lane: how much the model read.

with traced as (
    select * from {{ ref('int_lanewatch__prompt_parts') }}
),

-- With content off, there is nothing to say of a stack but its total.
traced_stacks as (
    select distinct stack from traced
    where lane is not null and chars > 0
),

turns as (
    select
        stack,
        cast(first_at as date) as day,
        count(*) as turns,
        {{ lanewatch.total('is_unlogged') }} as unlogged_turns,
        {{ lanewatch.total('is_unlogged and unlogged_chars is null') }} as unsized_turns,
        cast(sum(unlogged_chars) as bigint) as unlogged_chars
    from {{ ref('int_lanewatch__turns') }}
    where first_at > {{ lanewatch.window_start('liveness') }}
    group by stack, cast(first_at as date)
),

-- Rows with no tokens have as many for each character as the lane's other rows of the day.
logged as (
    select
        stack,
        day,
        lane,
        cast(sum(placed_chars) as bigint) as chars,
        cast(round(sum(placed_tokens) * coalesce(
            1e0 * sum(placed_chars) / nullif(sum(placed_chars) - sum(chars_without_tokens), 0), 1
        )) as bigint) as tokens,
        count(placed_tokens) > 0 and sum(chars_without_tokens) > 0 as is_estimate,
        cast(sum(unsized_rows) as bigint) as unsized_uses,
        sum(rows_sized_by_tokens) > 0 as is_size_estimate
    from {{ ref('int_lanewatch__event_days') }}
    where lane is not null and day is not null and in_liveness and not (is_traced or is_later)
    group by stack, day, lane

    union all

    select
        stack,
        day,
        {{ lanewatch.null_as('text') }} as lane,
        unlogged_chars as chars,
        {{ lanewatch.null_as('bigint') }} as tokens,
        false as is_estimate,
        unsized_turns as unsized_uses,
        false as is_size_estimate
    from turns
    where unlogged_turns > 0
)

select
    stack,
    lane,
    day,
    prompts,
    chars,
    definition_chars,
    tokens,
    tokens is not null as is_estimate,
    is_size_estimate,
    is_whole_prompt,
    unsized_uses
from traced
where stack in (select traced_stacks.stack from traced_stacks)

union all

-- A log does not show model calls, so each turn stands for one prompt.
select
    logged.stack,
    logged.lane,
    logged.day,
    turns.turns as prompts,
    logged.chars,
    {{ lanewatch.null_as('bigint') }} as definition_chars,
    logged.tokens,
    logged.is_estimate,
    logged.is_size_estimate,
    false as is_whole_prompt,
    logged.unsized_uses
from logged
left join turns on coalesce(logged.stack, '') = coalesce(turns.stack, '') and logged.day = turns.day
left join traced_stacks on logged.stack = traced_stacks.stack
where traced_stacks.stack is null
