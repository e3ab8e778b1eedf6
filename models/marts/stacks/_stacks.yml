models:
  - name: stack_lane_coverage
    description: >
      One row per stack and declared lane, over lanewatch_stack_days. Rows count for the stack of
      their own event.
    columns:
      - name: stack
        data_type: string
        description: The name of the stack.
      - name: lane
        data_type: string
        description: The name of the lane.
      - name: status
        data_type: string
        description: present, faulty, off_by_design, off_but_seen, missing, allowed_unseen, unassigned or cant_tell.
      - name: reason
        data_type: string
        description: Why it is cant_tell.
      - name: log_rows
        data_type: bigint
        description: The lane's rows in this stack. NULL if the stack has no events in the window.
      - name: label
        data_type: string
        description: The verdict in plain words, from the vocabulary.

  - name: turn_lanes
    description: >
      One row per turn that began in the last lanewatch_stack_days, and per declared lane.
      It is a view.
    columns:
      - name: turn_id
        data_type: string
        description: The id of the turn, as text.
      - name: stack
        data_type: string
        description: The stack of its start event, or else of its first.
      - name: lane
        data_type: string
        description: The name of the lane.
      - name: status
        data_type: string
        description: present, empty, failed, off_by_design, missing, not_used or cant_tell.
      - name: reason
        data_type: string
        description: Why it is cant_tell.
      - name: turn_at
        data_type: timestamp
        description: When the turn began, in UTC.
      - name: install_id
        data_type: string
        description: The install, or NULL where installs are not told apart.

  - name: launchers
    description: >
      One row per file that starts something that outlives it, or that a stack lists and the tree
      holds.
    columns:
      - name: path
        data_type: string
        description: The file, from the root of its tree.
      - name: stack
        data_type: string
        description: The stack that lists it.
      - name: status
        data_type: string
        description: declared, silent, wrong_stack, in_no_stack or module.
      - name: exported_stack
        data_type: string
        description: The stacks that it exports, joined by commas.
      - name: launch_shape
        data_type: string
        description: How it starts something, such as nohup.
      - name: line
        data_type: bigint
        description: The line on which it does.
      - name: label
        data_type: string
        description: The verdict in plain words, from the vocabulary.

  - name: stack_versions
    description: One row per stack and version of the agent that the log or the traces name.
    columns:
      - {name: stack, data_type: string, description: "The stack, or NULL for events that have none."}
      - {name: version, data_type: string, description: The version.}
      - {name: first_seen_at, data_type: timestamp, description: "Its first event, in UTC."}
      - {name: last_seen_at, data_type: timestamp, description: "Its last event, in UTC."}
