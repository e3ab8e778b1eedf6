-- The recent uses of each lane, by install, stack, source, slices, day, version and model, and by
-- whether they kept to its budget. A use that did not has a row of its own, which names its turn.
-- A use is a lane's rows in one turn. Rows that name no turn are summed by day, and not measured.

{{ config(enabled=lanewatch.has_input('log')) }}

{% set merges = {
    'first_at': 'min', 'version': 'max', 'model': 'max', 'is_unsized': 'bool_or',
    'says_over_budget': 'bool_or', 'log_rows': 'sum', 'placed_chars': 'sum', 'nested_chars': 'sum',
    'failed_rows': 'sum', 'evicted_rows': 'sum', 'evicted_tokens': 'sum',
    'source': 'max', 'slices': 'max',
} %}

with overnight as (
    select
        install_id,
        turn_id
    from {{ ref('int_lanewatch__turns') }}
    where cast(first_at as date) <> cast(last_at as date)
),

-- Only the few turns that span midnight have uses in parts.
uses as (
    select
        parts.install_id,
        parts.stack,
        parts.lane,
        {% for column in merges %}
            parts.{{ column }},
        {% endfor %}
        parts.turn_id,
        parts.turn_id is not null as has_turn
    from {{ ref('int_lanewatch__lane_uses') }} as parts
    left join overnight
        on parts.install_id = overnight.install_id and parts.turn_id = overnight.turn_id
    where overnight.turn_id is null

    union all

    select
        parts.install_id,
        parts.stack,
        parts.lane,
        {% for column, merge in merges.items() %}
            {% if merge == 'sum' %}
                cast(sum(parts.{{ column }}) as bigint) as {{ column }},
            {% else %}
                {{ merge }}(parts.{{ column }}) as {{ column }},
            {% endif %}
        {% endfor %}
        parts.turn_id,
        true as has_turn
    from {{ ref('int_lanewatch__lane_uses') }} as parts
    inner join overnight
        on parts.install_id = overnight.install_id and parts.turn_id = overnight.turn_id
    group by parts.install_id, parts.turn_id, parts.stack, parts.lane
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
    source,
    slices,
    day,
    version,
    model,
    unit,
    chars_per_unit,
    budget_limit,
    in_usage,
    in_alert,
    is_over_budget,
    case when is_over_budget then turn_id end as turn_id,
    {{ lanewatch.total('has_turn') }} as turns,
    bool_or(is_unsized) as is_unsized,
    {% for amount in [
        'log_rows', 'own_chars', 'placed_chars', 'failed_rows', 'evicted_rows', 'evicted_tokens'
    ] %}
        cast(sum({{ amount }}) as bigint) as {{ amount }},
    {% endfor %}
    max(case when has_turn and not is_unsized then own_chars end) as peak_chars,
    count(log_chars) as filled_turns,
    sum(log_chars) as log_chars,
    min(first_at) as first_at,
    max(first_at) as last_at
from measured
group by
    install_id, lane, stack, source, slices, day, version, model, unit, chars_per_unit,
    budget_limit, in_usage, in_alert, is_over_budget, case when is_over_budget then turn_id end
