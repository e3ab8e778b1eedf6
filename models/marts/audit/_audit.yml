models:
  - name: source_health
    description: >
      One row per input: was it found, how much does it hold, and how much of that can be read?
    columns:
      - name: input
        data_type: string
        description: The role, such as events or saves.
      - name: status
        data_type: string
        description: ok, empty, missing or not_configured.
      - name: row_count
        data_type: bigint
        description: Its rows up to the clock; for events, those of the mirror. NULL if it was not read.
      - name: unreadable_rows
        data_type: bigint
        description: Rows with a value that cannot be read.
      - name: newest_at
        data_type: timestamp
        description: The time of its newest row.
      - name: recent_unreadable_rows
        data_type: bigint
        description: The unreadable rows that lie, or may lie, in the alert window.
      - name: ambiguous_dates
        data_type: bigint
        description: Rows whose date needs lanewatch_date_order.
      - name: missing_columns
        data_type: string
        description: The columns of the role that the table lacks, joined by commas.
      - name: location
        data_type: string
        description: The store or schema that it is read from.

  - name: event_kinds
    description: >
      One row per kind of event in the log, the unknown ones too.
    columns:
      - name: kind
        data_type: string
        description: The kind as the store has it.
      - name: read_as
        data_type: string
        description: inject, start, end or other.
      - name: row_count
        data_type: bigint
        description: Its events up to the clock.
      - name: newest_at
        data_type: timestamp
        description: The time of the newest.

  - name: findings
    description: >
      One row per rule and subject. The dbt test of each rule reads its unwaived rows here.
    columns:
      - name: rule
        data_type: string
        description: The name of the rule, and of its dbt test.
      - name: subject
        data_type: string
        description: What the finding is about. A waiver matches this.
      - name: severity
        data_type: string
        description: error, warn or info.
      - name: message
        data_type: string
        description: What was seen.
      - name: fix
        data_type: string
        description: What to do.
      - name: evidence_count
        data_type: bigint
        description: The rows, turns, saves or sites behind it.
      - name: is_waived
        data_type: boolean
        description: Whether an unexpired waiver covers it.
      - name: waiver_reason
        data_type: string
        description: The reason that the waiver gives.
      - name: path
        data_type: string
        description: The file that it concerns, where one is known.
      - name: line
        data_type: bigint
        description: The line in that file.

  - name: rule_status
    description: >
      One row per rule: did it pass? A rule without its input is never passed.
    columns:
      - name: rule
        data_type: string
        description: The name of the rule, and of its dbt test.
      - name: severity
        data_type: string
        description: error, warn or info.
      - name: status
        data_type: string
        description: passed, failed (it has an unwaived finding, of any severity), waived or not_checked.
      - name: reason
        data_type: string
        description: Why it was not checked.
      - name: finding_count
        data_type: bigint
        description: Its unwaived findings. NULL if it was not checked.
      - name: waived_count
        data_type: bigint
        description: Its waived findings. NULL if it was not checked.

  - name: vocabulary
    description: >
      One row per verdict that a mart can give. Every label comes from here.
    columns:
      - name: topic
        data_type: string
        description: lane, turn, save, coverage, turn_lane, launcher or key.
      - name: status
        data_type: string
        description: The status, outcome or shape.
      - name: reason
        data_type: string
        description: The reason that goes with it, if any.
      - name: label
        data_type: string
        description: The verdict in plain words.
      - name: table_row
        data_type: bigint
        description: The row of its table in docs/verdicts.md.
      - name: meaning
        data_type: string
        description: What it means, in a sentence.
