# As the root project this builds the synthetic demo. As a package it audits its parent's stores.
# Every var has its default in macros/settings/setting_specs.sql.
name: lanewatch
version: "0.3.0"  # The wheel takes its version from here.
require-dbt-version: [">=1.11.0", "<1.13.0"]
profile: lanewatch_demo

# The seeds are the demo's. A parent project has its own, and dbt would lay our YAML over them.
seed-paths: ["{{ 'seeds' if target.profile_name == 'lanewatch_demo' else 'no_seeds' }}"]
test-paths:
  - tests/invariants
  - tests/guarantees
  # The unit tests are examples for a reader. No nightly runs them, nor even parses them.
  - "{{ 'tests/examples' if var('run_lanewatch_examples', false) else 'no_examples' }}"
clean-targets: [target]

flags:
  send_anonymous_usage_stats: false
  log_level_file: info

on-run-start: "{{ lanewatch.start_build() }}"
on-run-end: "{{ lanewatch.finish_build(results) }}"

models:
  lanewatch:
    +schema: lanewatch_staging
    +docs: {show: false}
    +materialized: &table "{{ 'lanewatch_table' if target.type == 'duckdb' else 'table' }}"
    # PostgreSQL would compile the long parsing expressions, and plan new tables without statistics.
    # It also takes `install_id`, mostly one value, for a selective key, and would pair every row
    # with every other in a loop or a merge. A hash join uses the whole key.
    # Spark would infer filters for every alias of every step, until its driver runs out of memory.
    +pre-hook: >-
      {% if target.type == 'postgres' %}
      set local jit = off; set local enable_nestloop = off; set local enable_mergejoin = off
      {% elif target.type == 'spark' %}
      set spark.sql.constraintPropagation.enabled = false
      {% endif %}
    +post-hook: "{% if target.type == 'postgres' and model.config.materialized != 'view' %}analyze {{ this }}{% endif %}"
    ingest:
      +schema: lanewatch_raw
      lanewatch_load:
        +materialized: table
    kept:
      +schema: lanewatch_kept
      +materialized: incremental
      +incremental_strategy: append
      +full_refresh: false
    staging:
      log:
        # The log is typed inside the models that sum it, which read only the days that they need.
        stg_lanewatch__events:
          +materialized: ephemeral
      memory:
        stg_lanewatch__messages:
          # On PostgreSQL a view would bar the agent from altering or dropping the table behind it.
          +materialized: &view "{{ {'duckdb': 'lanewatch_view', 'postgres': 'table'}.get(target.type, 'view') }}"
      traces:
        stg_lanewatch__trace_files: &ephemeral
          +materialized: ephemeral
        stg_lanewatch__trace_model_calls: *ephemeral
    intermediate:
      events:
        int_lanewatch__attributed_events:
          +materialized: ephemeral
        by_day:
          +materialized: lanewatch_by_day
      provenance:
        int_lanewatch__key_rows:
          +materialized: *view
    # A mart is any public model. These settings make one.
    marts: &mart
      +schema: lanewatch
      +materialized: "{{ 'lanewatch_mart' if target.type == 'duckdb' else 'table' }}"
      +access: public
      +docs: {show: true}
      +contract:
        enforced: true
    audit:
      findings: *mart
      finding_evidence: *mart
      stack_lane_coverage: *mart
      rule_status: *mart
      shifts:
        shifts: *mart
        shift_days: *mart
      changes:
        lane_changes: *mart
      history:
        build_history: *mart
        finding_history: *mart
        incidents: *mart
        status_changes: *mart

seeds:
  lanewatch:
    +schema: lanewatch_seeds
    +fast: false
    +quote_columns: true
    +full_refresh: true
    lanes:
      +column_types: {lane: text, emits: text, budget: text, trust: text, priority: text, injector: text}
    processes:
      +column_types: {process: text, kind: text, port: text, port_env: text, is_optional: text}
    stacks:
      +column_types: {stack: text, exec_world: text, has_lanes_on: text, has_lanes_off: text}
    stack_processes:
      +column_types: {stack: text, process: text, is_optional: text}
    stack_lanes:
      +column_types: {stack: text, lane: text, listed_in: text}
    stack_entrypoints:
      +column_types: {stack: text, entrypoint: text}
    provenance_cuts:
      +column_types: {key: text, cut_at: text, note: text}
    known_dead_lanes:
      +column_types: {lane: text}
    retired_lanes:
      +column_types: {lane: text, retired_on: text}
    entry_paths:
      +column_types: {source: text, stack: text, writes_receipts: text}
    required_lanes:
      +column_types: {stack: text, lane: text}
    external_producers:
      +column_types: {lane: text, location: text}
    budget_units:
      +column_types: {lane: text, unit: text}
    waivers:
      +column_types: {rule: text, subject: text, reason: text, expires_on: text}
