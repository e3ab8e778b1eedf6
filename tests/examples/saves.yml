# One small example of each verdict about saves and their keys.
unit_tests:
  - name: a_save_gave_nothing_only_if_it_was_read_after_the_key_was_born
    model: capture_outcomes
    given:
      - input: ref('int_lanewatch__save_evidence')
        format: csv
        rows: |
          install_id,save_id,saved_at,live_count,is_read_to_end,is_waiting
          a,fruitful,2026-08-20,2,true,false
          a,empty,2026-08-20,0,true,false
          a,queued,2026-08-20,0,false,true
          a,old,2026-08-01,0,true,false
      - input: ref('int_lanewatch__key_cuts')
        rows: [{install_id: a, key: memory_source, shape: clean_cut, trusted_from: 2026-08-18}]
      - {input: "ref('int_lanewatch__key_births')", rows: []}
      - {input: "ref('int_lanewatch__respelled_saves')", rows: []}
      - {input: "ref('int_lanewatch__unsure_saves')", rows: []}
    expect:
      rows:
        - {save_id: fruitful, outcome: kept, memory_count: 2}
        - {save_id: empty, outcome: nothing, memory_count: 0}
        - {save_id: queued, outcome: not_read_yet, memory_count: null}
        - {save_id: old, outcome: cant_tell, memory_count: null}

  - name: a_key_leaks_only_after_its_birth
    model: int_lanewatch__key_cuts
    given:
      - input: ref('int_lanewatch__key_rows')
        rows:
          - {install_id: a, key: memory_source, written_at: 2026-08-01, has_key: false, row_count: 50}
          - {install_id: a, key: memory_source, written_at: 2026-08-18, has_key: true, row_count: 50}
          - {install_id: a, key: receipt_turn, written_at: 2026-08-18, has_key: true, row_count: 50}
          - {install_id: a, key: receipt_turn, written_at: 2026-08-25, has_key: false, row_count: 5}
      - input: ref('int_lanewatch__key_births')
        rows:
          - {install_id: a, key: memory_source, oldest_at: 2026-08-01, born_at: 2026-08-18}
          - {install_id: a, key: receipt_turn, oldest_at: 2026-08-18, born_at: 2026-08-18}
      - {input: "ref('int_lanewatch__event_days')", rows: []}
      - {input: "ref('stg_lanewatch__provenance_cuts')", rows: []}
      - {input: "ref('stg_lanewatch__saves')", rows: []}
    expect:
      rows:
        - {key: memory_source, shape: clean_cut}
        - {key: receipt_turn, shape: leaky}
        - {key: receipt_lanes, shape: never_written}
