-- One row per role: whether its table was found, and with which columns.

-- depends_on: {{ ref('lanewatch_state_format') }}

{{ lanewatch.input_statuses() }}
