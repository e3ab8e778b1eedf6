# One small example of each verdict about lanes and stacks. The clock is the demo's, 2026-08-30 12:00.
unit_tests:
  - name: a_lane_with_no_rows_is_dead_only_if_no_code_writes_it
    model: lane_liveness
    given:
      - input: ref('int_lanewatch__lane_sources')
        format: csv
        rows: |
          lane,is_declared,emits,log_rows,filled_rows,receipt_claims,has_unknown_times,producer_status
          memory,true,log,40,40,0,false,found
          skill,true,log,0,0,0,false,found
          lenses,true,log,0,0,0,false,none
          scope,true,log,0,0,0,false,only_mentioned
      - input: ref('stg_lanewatch__inputs')
        rows:
          - {input: events, status: loaded}
          - {input: receipts, status: not_configured}
      - {input: "ref('int_lanewatch__event_days')", rows: []}
      - {input: "ref('int_lanewatch__key_cuts')", rows: []}
      - {input: "ref('lanewatch', 'receipt_log_gaps')", rows: []}
    expect:
      rows:
        - {lane: memory, status: live}
        - {lane: skill, status: unexercised}
        - {lane: lenses, status: dead}
        - {lane: scope, status: cant_tell}

  - name: a_lane_is_missing_only_from_a_stack_that_requires_it_and_ran
    model: stack_lane_coverage
    given:
      - input: ref('int_lanewatch__stack_lane_terms')
        rows:
          - {stack: web, lane: memory, is_required: true}
          - {stack: cron, lane: memory, is_required: true}
          - {stack: hook, lane: memory, is_off: true}
          - {stack: lab, lane: memory, is_required: true}
          - {stack: slack, lane: memory}
      - {input: "ref('int_lanewatch__hidden_lanes')", rows: []}
      - input: ref('audit_lanewatch__all_faults')
        format: sql
        rows: >
          select 'lane_went_quiet' as rule, 'slack' as stack, 'memory' as lane,
          cast(null as timestamp) as cleared_at
      - input: ref('int_lanewatch__event_days')
        rows:
          - {stack: web, lane: memory, day: 2026-08-29, row_count: 9, in_stack: true, is_later: false}
          - {stack: slack, lane: memory, day: 2026-08-25, row_count: 9, in_stack: true, is_later: false}
          - {stack: cron, lane: tools, day: 2026-08-29, row_count: 9, in_stack: true, is_later: false}
    expect:
      rows:
        - {stack: web, status: present}
        - {stack: slack, status: faulty}
        - {stack: cron, status: missing}
        - {stack: hook, status: off_by_design}
        - {stack: lab, status: cant_tell}

  - name: a_turn_lacks_a_lane_only_if_its_log_is_whole
    model: turn_lanes
    given:
      - input: ref('int_lanewatch__turn_masks')
        rows:
          - {install_id: a, turn_id: with, stack: web, is_partial: false, word: 0, lane_mask: 1, filled_mask: 1}
          - {install_id: a, turn_id: without, stack: web, is_partial: false, word: 0}
          - {install_id: a, turn_id: running, stack: web, is_partial: true, word: 0}
      - input: ref('int_lanewatch__lane_terms')
        rows: [{stack: web, lane: memory, word: 0, lane_bit: 1, is_required: true}]
    expect:
      rows:
        - {turn_id: with, status: present}
        - {turn_id: without, status: missing}
        - {turn_id: running, status: cant_tell}

  - name: a_launcher_exports_the_stack_that_lists_it
    model: launchers
    given:
      - input: ref('stg_lanewatch__scan_launchers')
        rows:
          - {path: web.sh, is_executable: true, exported_stack: web}
          - {path: lab.sh, is_executable: true, exported_stack: web}
          - {path: extra.sh, is_executable: true}
      - input: ref('stg_lanewatch__stack_entrypoints')
        rows:
          - {stack: web, entrypoint: web.sh}
          - {stack: lab, entrypoint: lab.sh}
    expect:
      rows:
        - {path: web.sh, status: declared}
        - {path: lab.sh, status: wrong_stack}
        - {path: extra.sh, status: in_no_stack}
