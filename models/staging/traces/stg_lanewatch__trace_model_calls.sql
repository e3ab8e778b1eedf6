-- One row per call of a model, however many layers recorded it.

{{ config(enabled=lanewatch.has_input('traces')) }}

{{ lanewatch.distinct_trace_rows('trace_model_calls') }}
