models:
  - name: source_health
    description: >
      One row per input: was it found, how much does it hold, and how much of that can be read?
    columns:
      - name: input
        data_type: string
        description: The role, such as events or saves, or `traces` for the stores of spans.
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
      - name: store
        data_type: string
        description: That store's name in lanewatch_stores. NULL in a warehouse.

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
