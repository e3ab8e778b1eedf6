models:
  - name: lane_liveness
    description: >
      One row per lane that is declared, seen or produced: is it live, and if not, why not? The
      window is lanewatch_liveness_days.
    columns:
      - name: lane
        data_type: string
        description: The name of the lane.
      - name: emits
        data_type: string
        description: "What the registry declares: log, receipt or none. NULL if the lane is not declared."
      - name: status
        data_type: string
        description: live, receipt_only, dead, unexercised, quiet, undeclared, retired or cant_tell.
      - name: reason
        data_type: string
        description: Why it is dead or cant_tell, always_empty for a live lane with no text, or withdrawn for a tool.
      - name: log_rows
        data_type: bigint
        description: Its log rows in the window. NULL if there is no log, or if its only rows are undated.
      - name: receipt_rows
        data_type: bigint
        description: The receipts in the window that list it. NULL if receipts do not list lanes.
      - name: last_seen_at
        data_type: timestamp
        description: Its newest log row or receipt, in or before the window.
      - name: producer_status
        data_type: string
        description: "What the source says: found, external, offered, not_scanned, only_mentioned, scan_incomplete or none."
      - name: producer_count
        data_type: bigint
        description: The sites that write it. NULL if no source was scanned.
      - name: label
        data_type: string
        description: The verdict in plain words, from the vocabulary.

  - name: lane_producers
    description: >
      One row per site in the source that writes a lane or mentions its name.
    columns:
      - name: lane
        data_type: string
        description: The name of the lane.
      - name: path
        data_type: string
        description: The file, from the root of its tree.
      - name: line
        data_type: bigint
        description: The line, from 1.
      - name: language
        data_type: string
        description: The language of the file.
      - name: kind
        data_type: string
        description: producer, or mention for a literal that proves nothing either way.

  - name: scan_coverage
    description: >
      What the scan covered: one row per language and outcome, and one per file that gave it
      trouble.
    columns:
      - name: language
        data_type: string
        description: The language, where it is known.
      - name: outcome
        data_type: string
        description: read, no_grammar or text_only (both searched as plain text), unreadable or missing_tree.
      - name: path
        data_type: string
        description: The file or tree, for a row about one.
      - name: file_count
        data_type: bigint
        description: The number of files.

  - name: lane_usage
    description: >
      One row per lane, stack and UTC day of the last lanewatch_usage_days. A turn counts once, on
      the day of the lane's first row in it.
    columns:
      - name: lane
        data_type: string
        description: The name of the lane.
      - name: stack
        data_type: string
        description: The stack of the events, or NULL if they belong to none.
      - name: day
        data_type: date
        description: The day, in UTC.
      - name: turns
        data_type: bigint
        description: The turns that used the lane. NULL if its rows name no turn.
      - name: log_rows
        data_type: bigint
        description: Its log rows.
      - name: chars
        data_type: bigint
        description: Its characters, also those nested in another lane's text. NULL if a row has no size.
      - name: additive_chars
        data_type: bigint
        description: What it added to the prompts, each text once. Sum this across lanes.
      - name: unit
        data_type: string
        description: "The unit of its budget: chars, or tokens of 4 characters."
      - name: amount
        data_type: bigint
        description: chars in that unit, rounded up.
      - name: budget
        data_type: bigint
        description: Its budget for one turn in that unit. NULL if it has no numeric one.
      - name: failures
        data_type: bigint
        description: Rows with a failed state. NULL if the log has no states.
      - name: evictions
        data_type: bigint
        description: Rows that were evicted, in whole or in part. NULL if the log has no states.
      - name: evicted_tokens
        data_type: bigint
        description: The evicted tokens, where the rows give them.
      - name: turns_over_budget
        data_type: bigint
        description: Turns on which it passed its budget or said so. NULL if no turn could be measured.
      - name: peak_amount
        data_type: bigint
        description: The amount of its largest turn.

  - name: unlogged_turns
    description: >
      One row per turn whose end says that text reached the model with no lane to name it.
    columns:
      - name: turn_id
        data_type: string
        description: The id of the turn, as text.
      - name: stack
        data_type: string
        description: The stack of the turn.
      - name: turn_at
        data_type: timestamp
        description: When the turn began, in UTC.
      - name: unlogged_chars
        data_type: bigint
        description: How many characters, if the end says.
      - name: install_id
        data_type: string
        description: The install, or NULL where installs are not told apart.
