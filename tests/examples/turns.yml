# One small example of each verdict about what a turn claimed or fetched.
unit_tests:
  - name: a_receipt_is_contradicted_only_by_a_whole_log
    model: turn_reconciliation
    given:
      - input: ref('int_lanewatch__turns')
        rows:
          - {install_id: a, turn_id: agrees, log_state: whole}
          - {install_id: a, turn_id: claims more, log_state: whole}
          - {install_id: a, turn_id: running, log_state: unfinished}
      - input: ref('int_lanewatch__turn_receipts')
        rows:
          - {install_id: a, turn_id: agrees, has_lanes: true}
          - {install_id: a, turn_id: claims more, has_lanes: true}
          - {install_id: a, turn_id: running, has_lanes: true}
          - {install_id: a, turn_id: not in the log, has_lanes: true}
      - input: ref('int_lanewatch__lane_differences')
        rows:
          - {install_id: a, turn_id: claims more, lane: memory, direction: receipt_only}
          - {install_id: a, turn_id: running, lane: memory, direction: receipt_only}
      - {input: "ref('int_lanewatch__event_days')", rows: []}
      - {input: "ref('int_lanewatch__key_cuts')", rows: []}
      - {input: "ref('int_lanewatch__receipt_lists')", rows: []}
      - {input: "ref('int_lanewatch__stack_lane_terms')", rows: []}
      - {input: "ref('int_lanewatch__unplaced_rows')", rows: []}
      - {input: "ref('stg_lanewatch__later_rows')", rows: []}
      - {input: "ref('stg_lanewatch__receipts')", rows: []}
    expect:
      rows:
        - {turn_id: agrees, status: match, reason: null}
        - {turn_id: claims more, status: gap, reason: null}
        - {turn_id: running, status: cant_tell, reason: unfinished}
        - {turn_id: not in the log, status: cant_tell, reason: no_events}

  - name: a_result_is_dropped_only_if_the_later_prompts_can_be_read
    model: int_lanewatch__deliveries
    given:
      - input: ref('stg_lanewatch__trace_calls')
        format: csv
        rows: |
          trace_id,call_id,called_at,items_fetched,has_hidden_input
          t,all of it,2026-08-29,1,false
          t,half of it,2026-08-29,1,false
          t,none of it,2026-08-29,1,false
          t,redacted,2026-08-29,1,true
      - input: ref('stg_lanewatch__trace_matches')
        format: csv
        rows: |
          trace_id,call_id,item,bytes,words,words_missing,words_quoted
          t,all of it,1,200,40,0,40
          t,half of it,1,200,40,20,20
          t,none of it,1,200,40,40,0
          t,redacted,1,200,40,40,0
    expect:
      rows:
        - {call_id: all of it, delivery: reached}
        - {call_id: half of it, delivery: partly}
        - {call_id: none of it, delivery: dropped}
        - {call_id: redacted, delivery: cant_tell}
