-- One row per item of a call's result, with how much of it the later model inputs hold. An item
-- that was measured twice keeps the row in which more was found.

{{ config(enabled=lanewatch.has_input('traces')) }}

{{ lanewatch.distinct_trace_rows(
    'trace_matches', best=['words_missing', "nullif(recorded_class, 'none') desc"]
) }}
