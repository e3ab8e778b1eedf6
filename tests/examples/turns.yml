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
      - input: ref('int_lanewatch__delivery_evidence')
        format: csv
        rows: |
          call_id,items_fetched,items_measured,items_whole,items_part,has_hidden_input
          all of it,2,2,2,0,false
          half of it,2,2,1,0,false
          none of it,2,2,0,0,false
          redacted,2,2,0,0,true
    expect:
      rows:
        - {call_id: all of it, delivery: reached}
        - {call_id: half of it, delivery: partly}
        - {call_id: none of it, delivery: dropped}
        - {call_id: redacted, delivery: cant_tell}
