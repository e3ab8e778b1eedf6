-- The last model. It waits for each model that no other one reads, and every test waits for it,
-- so a failed test can skip no model.

-- depends_on: {{ ref('lanewatch', 'build_history') }}
-- depends_on: {{ ref('lanewatch', 'event_kinds') }}
-- depends_on: {{ ref('lanewatch', 'incidents') }}
-- depends_on: {{ ref('lanewatch', 'lane_changes') }}
-- depends_on: {{ ref('lanewatch', 'lane_costs') }}
-- depends_on: {{ ref('lanewatch', 'lane_producers') }}
-- depends_on: {{ ref('lanewatch', 'provenance_daily') }}
-- depends_on: {{ ref('lanewatch', 'provenance_keys') }}
-- depends_on: {{ ref('lanewatch', 'scan_coverage') }}
-- depends_on: {{ ref('lanewatch', 'shift_days') }}
-- depends_on: {{ ref('lanewatch', 'stack_versions') }}
-- depends_on: {{ ref('lanewatch', 'status_changes') }}
-- depends_on: {{ ref('lanewatch', 'turn_lanes') }}
-- depends_on: {{ ref('lanewatch', 'unlogged_turns') }}
-- depends_on: {{ ref('lanewatch', 'vocabulary') }}
-- depends_on: {{ ref('lanewatch', 'model_calls') }}

select true as is_passed
