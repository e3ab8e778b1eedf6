-- The recent uses of each lane, by install, stack, day, version and model, and by whether they kept
-- to the lane's budget.
-- A use is a lane's rows in one turn. Rows that name no turn are summed by day, and not measured.

{% set days = [
    lanewatch.setting('usage_days'), lanewatch.setting('baseline_days') + lanewatch.setting('alert_days')
] | max %}

with uses as (
    select
        install_id,
        stack,
        lane,
        turn_id is not null as has_turn,
        min(occurred_at) as first_at,
        max(version) as version,
        max(model) as model,
        count(*) as log_rows,
        bool_or(chars is null) as is_unsized,
        {{ lanewatch.total('not is_nested', 'chars') }} as placed_chars,
        {{ lanewatch.total('is_nested', 'chars') }} as nested_chars,
        {{ lanewatch.total('is_failed') }} as failed_rows,
        {{ lanewatch.total('is_evicted') }} as evicted_rows,
        sum(evicted_tokens) as evicted_tokens,
        bool_or(is_over_budget) as says_over_budget
    from {{ ref('int_lanewatch__attributed_events') }}
    where lane is not null and {{ lanewatch.events_since(days) }}
    group by
        install_id, turn_id, stack, lane,
        case when turn_id is null then cast(occurred_at as date) end
),

lanes as (
    select * from {{ ref('stg_lanewatch__lanes') }}
),

-- A nested row may repeat text that a placed row of the same lane holds, so the larger sum stands.
measured as (
    select
        uses.*,
        lanes.budget_limit,
        cast(uses.first_at as date) as day,
        coalesce(lanes.unit, 'chars') as unit,
        coalesce(lanes.chars_per_unit, 1) as chars_per_unit,
        greatest(uses.placed_chars, uses.nested_chars) as own_chars,
        case
            when uses.has_turn and not uses.is_unsized and uses.failed_rows = 0
                then ln(nullif(greatest(uses.placed_chars, uses.nested_chars), 0))
        end as log_chars,
        uses.first_at > {{ lanewatch.window_start('usage') }} as in_usage,
        uses.first_at > {{ lanewatch.window_start('alert') }} as in_alert,
        case
            when not uses.has_turn then null
            when uses.says_over_budget then true
            when
                greatest(uses.placed_chars, uses.nested_chars)
                > lanes.budget_limit * lanes.chars_per_unit then true
            when lanes.budget_limit is null or not uses.is_unsized then false
        end as is_over_budget
    from uses
    left join lanes on uses.lane = lanes.lane
)

select
    install_id,
    lane,
    stack,
    day,
    version,
    model,
    unit,
    chars_per_unit,
    budget_limit,
    in_usage,
    in_alert,
    is_over_budget,
    {{ lanewatch.total('has_turn') }} as turns,
    bool_or(is_unsized) as is_unsized,
    {% for amount in [
        'log_rows', 'own_chars', 'placed_chars', 'failed_rows', 'evicted_rows', 'evicted_tokens'
    ] %}
        cast(sum({{ amount }}) as bigint) as {{ amount }},
    {% endfor %}
    count(log_chars) as filled_turns,
    sum(log_chars) as log_chars,
    min(first_at) as first_at,
    max(first_at) as last_at
from measured
group by
    install_id, lane, stack, day, version, model, unit, chars_per_unit, budget_limit,
    in_usage, in_alert, is_over_budget
