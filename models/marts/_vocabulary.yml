models:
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
        description: The row of its table in docs/reference/verdicts.md.
      - name: meaning
        data_type: string
        description: What it means, in a sentence.
