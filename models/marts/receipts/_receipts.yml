models:
  - name: turn_reconciliation
    description: >
      One row per turn, and per receipt that names no turn: does the receipt agree with the log?
    columns:
      - name: turn_id
        data_type: string
        description: The id of the turn, as text. NULL for a receipt that names none.
      - name: receipt_id
        data_type: string
        description: The lowest id among the turn's receipts. NULL if it has none.
      - name: status
        data_type: string
        description: match, gap, receipt_missing, no_receipt_expected or cant_tell.
      - name: reason
        data_type: string
        description: Why it is cant_tell.
      - name: turn_at
        data_type: timestamp
        description: The time of the turn's first event, or else of its receipt, in UTC.
      - name: source
        data_type: string
        description: The source of its start event, or else of its first.
      - name: stack
        data_type: string
        description: The stack of that event.
      - name: label
        data_type: string
        description: The verdict in plain words, from the vocabulary.
      - name: install_id
        data_type: string
        description: The install, or NULL where installs are not told apart.

  - name: receipt_log_gaps
    description: >
      One row per lane of a gap turn that is on its receipt or in its log, but not both.
    columns:
      - name: turn_id
        data_type: string
        description: The id of the turn, as text.
      - name: lane
        data_type: string
        description: The name of the lane.
      - name: direction
        data_type: string
        description: "receipt_only or log_only: the side that has the lane."
      - name: is_declared
        data_type: boolean
        description: True for a receipt_only gap of a lane with emits = receipt.
      - name: turn_at
        data_type: timestamp
        description: When the turn began, in UTC.
      - name: install_id
        data_type: string
        description: The install, or NULL where installs are not told apart.
