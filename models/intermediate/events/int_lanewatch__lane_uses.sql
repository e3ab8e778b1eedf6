-- One row per turn, stack and lane in the recent log. Rows that name no turn are summed by day.

select
    install_id,
    turn_id,
    stack,
    lane,
    min(occurred_at) as first_at,
    count(*) as log_rows,
    cast(sum(chars) as bigint) as chars,
    cast(sum(case when is_nested then chars end) as bigint) as nested_chars,
    {{ lanewatch.total('chars is null') }} as unsized_rows,
    {{ lanewatch.total('is_failed') }} as failed_rows,
    {{ lanewatch.total('is_evicted') }} as evicted_rows,
    cast(sum(evicted_tokens) as bigint) as evicted_tokens,
    bool_or(is_over_budget) as says_over_budget,
    bool_or(is_state_unknown) as is_state_unknown
from {{ ref('int_lanewatch__attributed_events') }}
where lane is not null and {{ lanewatch.events_in_windows(['stack', 'usage', 'alert']) }}
group by
    install_id, turn_id, stack, lane,
    case when turn_id is null then cast(occurred_at as date) end
