# The tables behind the view turn_lanes. They are published with it, and `fetch` needs their types.
models:
  - name: int_lanewatch__turn_masks
    description: A part of turn_lanes. Query that instead, since this table may change in any release.
    columns:
      - {name: install_id, data_type: string}
      - {name: turn_id, data_type: string}
      - {name: stack, data_type: string}
      - {name: first_at, data_type: timestamp}
      - {name: is_partial, data_type: boolean}
      - {name: word, data_type: bigint}
      - {name: lane_mask, data_type: bigint}
      - {name: failed_mask, data_type: bigint}
      - {name: unknown_state_mask, data_type: bigint}
      - {name: filled_mask, data_type: bigint}
      - {name: unplaced_mask, data_type: bigint}

  - name: int_lanewatch__lane_terms
    description: A part of turn_lanes. Query that instead, since this table may change in any release.
    columns:
      - {name: stack, data_type: string}
      - {name: lane, data_type: string}
      - {name: word, data_type: bigint}
      - {name: lane_bit, data_type: bigint}
      - {name: is_off, data_type: boolean}
      - {name: is_required, data_type: boolean}
      - {name: is_hidden, data_type: boolean}
