-- One row per recent turn, day, stack and lane. Rows that name no turn share one for each day
-- and slices.

{{ config(enabled=lanewatch.has_input('log')) }}

select
    install_id,
    turn_id,
    cast(occurred_at as date) as day,
    stack,
    lane,
    min(occurred_at) as first_at,
    max(source) as source,
    max(version) as version,
    max(model) as model,
    {{ lanewatch.merged_slices('slices') }} as slices,
    bool_or(chars is null) as is_unsized,
    bool_or(is_over_budget) as says_over_budget,
    count(*) as log_rows,
    {{ lanewatch.total('not is_nested', 'chars') }} as placed_chars,
    {{ lanewatch.total('is_nested', 'chars') }} as nested_chars,
    {{ lanewatch.total('is_failed') }} as failed_rows,
    {{ lanewatch.total('is_evicted') }} as evicted_rows,
    cast(sum(evicted_tokens) as bigint) as evicted_tokens
from {{ ref('int_lanewatch__attributed_events') }}
where
    lane is not null and {{ lanewatch.events_since(lanewatch.use_days()) }}
    and {{ lanewatch.in_open_days() }}
group by
    install_id, turn_id, cast(occurred_at as date), stack, lane,
    case when turn_id is null then slices end
