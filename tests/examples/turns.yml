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

  - name: a_failed_call_of_a_model_is_retried_if_a_later_one_of_its_turn_went_through
    model: int_lanewatch__model_calls
    given:
      - {input: "ref('stg_lanewatch__trace_turns')", rows: []}
      - input: ref('stg_lanewatch__trace_model_calls')
        format: sql
        rows: |
          select
              calls.*, 'planner' as agent, false as is_nested, false as is_cancelled,
              true as shows_input, false as is_input_cut, 0 as output_tokens, 40 as system_chars,
              0 as history_chars, 20 as request_chars, 0 as step_chars, 0 as result_chars,
              0 as definition_chars
          from (values
              ('a', 'first try', timestamp '2026-08-29 09:00:00', true, null),
              ('a', 'second try', timestamp '2026-08-29 09:00:05', false, 80),
              ('b', 'no reply', timestamp '2026-08-29 10:00:00', false, null),
              ('c', 'gave up', timestamp '2026-08-29 11:00:00', true, null)
          ) as calls (turn_id, model_call_id, called_at, is_failed, reply_chars)
    expect:
      rows:
        - {model_call_id: first try, verdict: failed/retried}
        - {model_call_id: second try, verdict: answered}
        - {model_call_id: no reply, verdict: cant_tell/no_reply}
        - {model_call_id: gave up, verdict: failed}
