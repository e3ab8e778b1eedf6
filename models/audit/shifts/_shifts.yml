models:
  - name: shifts
    description: >
      One row per install, measure and subject with a fault that is open or has just ended. A row has
      no finding where a more specific rule speaks for it.
    columns:
      - name: rule
        data_type: string
        description: The rule that it raises.
      - name: subject
        data_type: string
        description: A stack and lane, or a source, as in findings.
      - name: measure
        data_type: string
        description: What was measured, such as empty_rows or chars_per_turn.
      - name: label
        data_type: string
        description: The measure in words.
      - name: unit
        data_type: string
        description: percent for a share of bad trials; chars, items or memories for a size.
      - name: since_at
        data_type: timestamp
        description: When the shift began. It may be up to a day off.
      - name: until_at
        data_type: timestamp
        description: The last trial of the shift.
      - name: is_ongoing
        data_type: boolean
        description: Whether the fault still lasts.
      - name: count_before
        data_type: bigint
        description: The trials (turns, rows or saves) of the baseline or the siblings. NULL if there is none.
      - name: bad_before
        data_type: bigint
        description: The bad trials among them. NULL for a size.
      - name: value_before
        data_type: decimal(18,2)
        description: Their percent, or the typical size (a geometric mean).
      - name: count_after
        data_type: bigint
        description: The trials of the shift.
      - name: bad_after
        data_type: bigint
        description: The bad trials among them. NULL for a size.
      - name: value_after
        data_type: decimal(18,2)
        description: Their percent, or the typical size.
      - name: coincides_with
        data_type: string
        description: The version or model that separates the bad trials from the good ones, if one does.
      - name: last_seen_at
        data_type: timestamp
        description: For a silence, the last good trial before it.
      - name: stack
        data_type: string
        description: The stack, for a measure of a lane.
      - name: lane
        data_type: string
        description: The lane, for a measure of a lane.
      - name: install_id
        data_type: string
        description: The install, where the store has several.
      - name: kind
        data_type: string
        description: The kind of memory, for a measure of one.
      - name: slice_name
        data_type: string
        description: For a fault of one slice, its column, which is source, size or one of lanewatch_slices.
      - name: slice_value
        data_type: string
        description: The slice's value.
      - name: compared_with
        data_type: string
        description: past for its own baseline, siblings for other slices, or limit for a tolerated share.

  - name: shift_days
    description: >
      One row per row of shifts and day with trials, from the start of its baseline on.
    columns:
      - name: measure
        data_type: string
        description: As in shifts.
      - name: subject
        data_type: string
        description: As in shifts.
      - name: day
        data_type: date
        description: The day, in UTC.
      - name: sample_size
        data_type: bigint
        description: The trials of that day.
      - name: value
        data_type: decimal(18,2)
        description: The percent of them that are bad, or their typical size.
      - name: install_id
        data_type: string
        description: The install, where the store has several.
