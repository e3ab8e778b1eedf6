models:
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
      - name: since_at
        data_type: timestamp
        description: When the change began, for a finding about one.
      - name: coincides_with
        data_type: string
        description: >
          The version or model that separates the bad rows from the good ones, such as `version 2.4.1`.
          NULL where none does. It is a coincidence, and need not be the cause.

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
      - name: never_configured
        data_type: string
        description: >
          What it needs and the project does not set up, such as events, lanes or source. NULL if it was
          checked, or if all that it needs is set up and something is missing or too young.
