models:
  - name: build_history
    description: >
      One row per completed build. A build in which a model failed has none; one in which a rule
      failed has.
    columns:
      - name: build_number
        data_type: bigint
        description: 1 for the first build, and rising.
      - name: build_id
        data_type: string
        description: dbt's invocation id.
      - name: built_at
        data_type: timestamp
        description: When the build started, in UTC.
      - name: as_of
        data_type: timestamp
        description: Its clock.
      - name: error_count
        data_type: bigint
        description: Its unwaived errors.
      - name: warn_count
        data_type: bigint
        description: Its unwaived warnings.
      - name: info_count
        data_type: bigint
        description: Its unwaived info findings.
      - name: waived_count
        data_type: bigint
        description: Its waived findings.
      - name: not_checked_count
        data_type: bigint
        description: The rules that it could not check.
      - name: new_count
        data_type: bigint
        description: The findings that it opened.
      - name: cleared_count
        data_type: bigint
        description: The findings that it cleared.
      - name: is_demo
        data_type: boolean
        description: Whether the data is the synthetic demo.
      - name: format_version
        data_type: bigint
        description: The format of the release that wrote this mart.
      - name: is_look_back
        data_type: boolean
        description: >
          Whether its clock is before that of an earlier build. It then opens and clears nothing, and the
          next build takes its row and its number.

  - name: finding_history
    description: >
      One row per time that a finding opened. It stays open while its rule is not checked.
    columns:
      - name: rule
        data_type: string
        description: The name of the rule, and of its dbt test.
      - name: subject
        data_type: string
        description: What the finding is about.
      - name: severity
        data_type: string
        description: Its severity when it opened.
      - name: message
        data_type: string
        description: Its message when it opened.
      - name: opened_at
        data_type: timestamp
        description: The clock of the build that opened it.
      - name: cleared_at
        data_type: timestamp
        description: The clock of the build that cleared it.
      - name: is_open
        data_type: boolean
        description: Whether it is yet to clear.
      - name: opened_in_build
        data_type: bigint
        description: The number of the build that opened it.
      - name: cleared_in_build
        data_type: bigint
        description: The number of the build that cleared it.

  - name: status_changes
    description: >
      One row per change in a lane's status. A lane's first status is no change.
    columns:
      - name: lane
        data_type: string
        description: The name of the lane.
      - name: previous_status
        data_type: string
        description: Its status in the build before.
      - name: status
        data_type: string
        description: Its new status. NULL if it has left lane_liveness.
      - name: reason
        data_type: string
        description: The reason for the new status.
      - name: changed_at
        data_type: timestamp
        description: The clock of the build that saw the change.
      - name: build_number
        data_type: bigint
        description: The number of that build.

  - name: incidents
    description: >
      One row per time that a rule of errors or warnings had a subject in the last 180 days, open or
      ended. It includes faults that the rows show and no build saw.
    columns:
      - {name: rule, data_type: string, description: The name of the rule.}
      - {name: subject, data_type: string, description: What it was about.}
      - {name: severity, data_type: string, description: "The rule's severity: error or warn."}
      - {name: started_at, data_type: timestamp, description: "Its first bad row, or else the build that opened it."}
      - {name: ended_at, data_type: timestamp, description: "Its last bad row, or the build that cleared it. NULL while open."}
      - {name: is_outage, data_type: boolean, description: Whether a build reported it as a total loss.}
      - {name: is_waived, data_type: boolean, description: Whether a waiver covers it today.}
      - {name: turns, data_type: bigint, description: Its turns in finding_evidence. NULL if it has no evidence.}
      - {name: saves, data_type: bigint, description: Its saves in finding_evidence. NULL if it has no evidence.}
      - {name: versions, data_type: string, description: The versions of the agent that it hit.}
      - {name: owner, data_type: string, description: "Its owner today, as in findings."}
