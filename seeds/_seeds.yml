seeds:
  - name: lanes
    description: One row per declared lane. `lanewatch sync` writes it from the lane registry.
    columns:
      - name: lane
        description: Its name, as the log and the receipts spell it.
      - name: emits
        description: Where it shows. log (the default), receipt, or none for a lane that is known to be dead.
      - name: budget
        description: The most that it may add to one turn. A word such as uncapped sets no limit.
      - name: trust
        description: How far its text is trusted, in the words of the registry.
      - name: priority
        description: Its rank when the prompt is too long. No rule reads it.
      - name: injector
        description: The file that writes it. The scan accuses no lane whose language it did not meet.

  - name: processes
    description: One row per declared process. `lanewatch sync` writes it from the process registry.
    columns:
      - name: process
        description: Its name.
      - name: kind
        description: What sort of process it is, in the words of the registry.
      - name: port
        description: The port on which it listens, for `lanewatch stacks --probe`.
      - name: port_env
        description: The environment variable that overrides that port.
      - name: is_optional
        description: Whether an install may lack it.

  - name: stacks
    description: One row per stack, which is a run mode. `lanewatch sync` writes it from the stack registry.
    columns:
      - name: stack
        description: Its name.
      - name: exec_world
        description: Where its tools run, in the words of the registry.
      - name: has_lanes_on
        description: Whether it lists the lanes that it allows. An empty list allows none.
      - name: has_lanes_off
        description: Whether it lists the lanes that it turns off.

  - name: stack_processes
    description: One row per process of a stack. `lanewatch sync` writes it from the stack registry.
    columns:
      - name: stack
        description: The name of the stack.
      - name: process
        description: The name of the process.
      - name: is_optional
        description: Whether the stack can run without it.

  - name: stack_lanes
    description: One row per lane that a stack lists. `lanewatch sync` writes it from the stack registry.
    columns:
      - name: stack
        description: The name of the stack.
      - name: lane
        description: The name of the lane.
      - name: listed_in
        description: lanes_on or lanes_off.

  - name: stack_entrypoints
    description: One row per way to start a stack. `lanewatch sync` writes it from the stack registry.
    columns:
      - name: stack
        description: The name of the stack.
      - name: entrypoint
        description: A file in the source tree, or a command.

  - name: provenance_cuts
    description: One row per key whose birth you declare. Without a row, the cut is detected.
    columns:
      - name: key
        description: memory_source, receipt_lanes or receipt_turn.
      - name: cut_at
        description: When the key began to be written, in lanewatch_time_zone unless it names a zone.
      - name: note
        description: Why, for whoever reads the seed.

  - name: known_dead_lanes
    description: One row per lane that you accept as dead, so that marking one dead takes two edits.
    columns:
      - name: lane
        description: A lane that is declared with emits = none.

  - name: retired_lanes
    description: One row per lane that was removed from the registry.
    columns:
      - name: lane
        description: The name of the lane.
      - name: retired_on
        description: The last day on which its rows raise no finding.

  - name: entry_paths
    description: One row per source of events, for logs that record no stack.
    columns:
      - name: source
        description: The source as the log has it.
      - name: stack
        description: The stack to which its events belong.
      - name: writes_receipts
        description: Whether its turns get receipts. Leave it empty if that is not known.

  - name: required_lanes
    description: One row per lane that every finished turn of a stack must have.
    columns:
      - name: stack
        description: The name of the stack.
      - name: lane
        description: The name of the lane.

  - name: external_producers
    description: One row per lane that is written by code which the scan cannot see.
    columns:
      - name: lane
        description: The name of the lane.
      - name: location
        description: Where that code is, for whoever reads the seed.

  - name: budget_units
    description: One row per lane whose budget has a stated unit.
    columns:
      - name: lane
        description: The name of the lane.
      - name: unit
        description: chars (the default) or tokens. A token counts as four characters.

  - name: waivers
    description: One row per accepted finding. It stays visible, and fails no test.
    columns:
      - name: rule
        description: The name of the rule.
      - name: subject
        description: The subject of the finding. A * matches any text.
      - name: reason
        description: Why it is accepted.
      - name: expires_on
        description: The last day on which it holds. Leave it empty for no end.
