-- One row per turn in the traces. A turn is whole once its outermost span has arrived. If that span
-- is never exported, the turn is whole when no other parent is missing and it has had time to end.

with turns as (
    {{ lanewatch.trace_rows('trace_turns', {
        'turn_id': 'text', 'stack': 'text', 'version': 'text', 'model': 'text',
        'started_at': 'timestamp', 'ended_at': 'timestamp', 'has_model_call': 'boolean',
        'is_closed': 'boolean', 'missing_parents': 'bigint', 'has_system': 'boolean',
        'system_chars': 'bigint', 'system_lane': 'text', 'shows_offers': 'boolean',
        'shows_asks': 'boolean',
    }) }}
)

select
    *,
    has_model_call
    and (is_closed or (missing_parents = 1 and ended_at <= {{ lanewatch.settled_at() }}))
        as is_whole
from turns
