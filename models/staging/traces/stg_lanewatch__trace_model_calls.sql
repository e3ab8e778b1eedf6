-- One row per call of a model, however many layers recorded it.

{{ lanewatch.distinct_trace_rows('trace_model_calls') }}
