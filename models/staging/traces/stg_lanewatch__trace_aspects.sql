-- One row per turn, aspect and gap in the liveness window: what its record shows, and what not.

{{ config(enabled=lanewatch.has_input('traces'), materialized=lanewatch.view_or_ephemeral()) }}

select
    turn_id,
    coalesce(stack, 'unknown_service') as stack,
    version,
    seen_at,
    aspect,
    gap,
    recorder,
    coalesce(spans, 1) as spans
from ({{ lanewatch.distinct_trace_rows('trace_aspects', best=['spans desc']) }}) as aspects
where
    aspect is not null and seen_at > {{ lanewatch.window_start('liveness') }}
    and seen_at <= {{ lanewatch.as_of() }}
