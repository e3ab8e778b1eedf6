version: 2

exposures:
  - name: lanewatch_report
    label: lanewatch report
    type: dashboard
    description: output/report.html, which `lanewatch report` writes from the published marts.
    owner:
      name: The team that runs the audit
    depends_on:
      - ref('lanewatch', 'build_history')
      - ref('lanewatch', 'capture_outcomes')
      - ref('lanewatch', 'finding_evidence')
      - ref('lanewatch', 'finding_history')
      - ref('lanewatch', 'findings')
      - ref('lanewatch', 'incidents')
      - ref('lanewatch', 'lane_calls')
      - ref('lanewatch', 'lane_costs')
      - ref('lanewatch', 'lane_costs_daily')
      - ref('lanewatch', 'lane_delivery')
      - ref('lanewatch', 'lane_liveness')
      - ref('lanewatch', 'lane_usage')
      - ref('lanewatch', 'provenance_keys')
      - ref('lanewatch', 'receipt_log_gaps')
      - ref('lanewatch', 'rule_status')
      - ref('lanewatch', 'scan_coverage')
      - ref('lanewatch', 'shift_days')
      - ref('lanewatch', 'shifts')
      - ref('lanewatch', 'source_health')
      - ref('lanewatch', 'stack_lane_coverage')
      - ref('lanewatch', 'stack_versions')
      - ref('lanewatch', 'status_changes')
      - ref('lanewatch', 'trace_coverage')
      - ref('lanewatch', 'turn_lanes')
      - ref('lanewatch', 'turn_reconciliation')
      - ref('lanewatch', 'vocabulary')

  - name: lanewatch_notebook
    label: lanewatch notebook
    type: notebook
    description: notebooks/lanewatch.ipynb, which walks through the lanes, receipts, saves, calls and prompts.
    owner:
      name: The team that runs the audit
    depends_on:
      - ref('lanewatch', 'build_history')
      - ref('lanewatch', 'capture_outcomes')
      - ref('lanewatch', 'findings')
      - ref('lanewatch', 'lane_calls')
      - ref('lanewatch', 'lane_costs')
      - ref('lanewatch', 'lane_costs_daily')
      - ref('lanewatch', 'lane_delivery')
      - ref('lanewatch', 'lane_liveness')
      - ref('lanewatch', 'lane_usage')
      - ref('lanewatch', 'provenance_keys')
      - ref('lanewatch', 'receipt_log_gaps')
      - ref('lanewatch', 'rule_status')
      - ref('lanewatch', 'shift_days')
      - ref('lanewatch', 'shifts')
      - ref('lanewatch', 'stack_lane_coverage')
      - ref('lanewatch', 'turn_reconciliation')
      - ref('lanewatch', 'vocabulary')
