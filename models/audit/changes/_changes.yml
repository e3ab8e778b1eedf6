models:
  - name: lane_changes
    description: >
      One row per version of a stack and lane that differs from the version before, whether or not an
      alarm fired.
    columns:
      - name: stack
        data_type: string
        description: The stack.
      - name: lane
        data_type: string
        description: The lane. NULL for a change in the model calls as a whole.
      - name: change
        data_type: string
        description: worse, better, different (neither) or cant_tell. See the vocabulary.
      - name: is_regression
        data_type: boolean
        description: Whether it got worse.
      - name: version
        data_type: string
        description: The version that changed it.
      - name: previous_version
        data_type: string
        description: The version that first ran just before that one.
      - name: subject
        data_type: string
        description: The stack and lane, as in findings.
      - name: measure
        data_type: string
        description: What changed, such as dropped_calls.
      - name: label
        data_type: string
        description: The measure in words.
      - name: unit
        data_type: string
        description: percent for a share of bad trials, or the unit of a size.
      - name: count_before
        data_type: bigint
        description: The trials (turns, rows or calls) of the previous version.
      - name: bad_before
        data_type: bigint
        description: The bad trials among them. NULL for a size.
      - name: value_before
        data_type: decimal(18,2)
        description: Their percent, or the typical size.
      - name: count_after
        data_type: bigint
        description: The trials of this version.
      - name: bad_after
        data_type: bigint
        description: The bad trials among them. NULL for a size.
      - name: value_after
        data_type: decimal(18,2)
        description: Their percent, or the typical size.
      - name: example_turn_id
        data_type: string
        description: A turn that shows a regression.
      - name: install_id
        data_type: string
        description: The install, if the store has several.
