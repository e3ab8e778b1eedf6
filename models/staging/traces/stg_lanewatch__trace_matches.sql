-- One row per item of a call's result, with how much of it the later model inputs hold.

{{ lanewatch.distinct_trace_rows('trace_matches') }}
