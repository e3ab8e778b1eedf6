-- One row per turn and kind of lane of which the turn's record would show no call, or no offer.
-- `*` is any kind.

{{ config(enabled=lanewatch.has_input('traces')) }}

select
    turn_id,
    lane_kind,
    coalesce(min(stack), 'unknown_service') as stack,
    min(version) as version,
    min(seen_at) as seen_at,
    bool_or(aspect not like '%offers') as hides_calls
from ({{ lanewatch.trace_rows('trace_aspects') }}) as aspects
where turn_id is not null and gap is not null and lane_kind is not null
group by turn_id, lane_kind
