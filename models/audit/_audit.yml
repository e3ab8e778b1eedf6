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
        description: The file that it concerns, where one is known. For a lane, the first that writes it.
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
      - name: lane
        data_type: string
        description: The lane that it is about, if it is about one.
      - name: owner
        data_type: string
        description: That lane's owner in the registry, or else by lanewatch_owners.
      - name: fault_rule
        data_type: string
        description: For outage and fault_ended, the rule of the fault itself.
      - name: is_in_outage
        data_type: boolean
        description: Whether an outage row stands for this one too, so that a page can show them as one.

  - name: finding_evidence
    description: >
      One row per turn or save behind a finding, whether that is open or long cleared. It reaches back
      180 days, and holds the newest 10,000 rows of each rule, subject and install.
    columns:
      - {name: rule, data_type: string, description: As in findings.}
      - {name: subject, data_type: string, description: As in findings.}
      - {name: install_id, data_type: string, description: "The install, where the store has several."}
      - {name: turn_id, data_type: string, description: The turn that was hit. NULL for a save.}
      - {name: save_id, data_type: string, description: The save that was hit. NULL for a turn.}
      - {name: conversation_id, data_type: string, description: The conversation of the turn.}
      - {name: at, quote: true, data_type: timestamp, description: "When it began or was saved, in UTC."}
      - {name: version, data_type: string, description: The version of the agent that wrote it.}
      - {name: stack, data_type: string, description: The stack of the turn.}
      - {name: source, data_type: string, description: The source of the turn or the save.}
      - {name: slices, data_type: string, description: "Its values of lanewatch_slices, as a JSON object."}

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
