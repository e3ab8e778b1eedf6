# Written by `make docs` from macros/rules/rule_catalog.sql.
data_tests:
- name: outage
  description: 'A total loss is beyond doubt and still going on: a lane that was on nearly every turn
    is on none, a lane''s results never reach the model, or saves give no memory any more. That should
    stop a pipeline. Fix: See who was hit with `lanewatch explain finding outage SUBJECT`, and look at
    what changed when it began. If the loss is meant, waive it.'
- name: no_evidence
  description: 'A store, table, column, registry or source tree that the project requires is absent, or
    there is nothing to audit. An audit of nothing would pass. Fix: Correct its name or path in dbt_project.yml,
    or mark it optional if it may be absent.'
- name: input_missing
  description: 'An optional input is absent, one of several stores of traces is empty, or a source file
    cannot be read. The verdicts that need it are `cant_tell`. Fix: Map it in lanewatch_inputs, or waive
    this if the install has no such input.'
- name: unreadable_rows
  description: 'Recent or undated rows hold a value that cannot be read, or a state or kind that is not
    mapped. The verdicts that rest on them are withheld. Fix: Mend the writer, or map the right column
    or values in lanewatch_inputs.'
- name: traces_not_understood
  description: 'A service has spans of an agent, and its model calls, or a whole kind of its calls, cannot
    be read. Faults in them would go unseen. Fix: Do as the message says, and see trace_coverage for the
    rest. If the service is not meant to trace them, waive this.'
- name: ambiguous_dates
  description: 'A date such as 03/04/2026 could have the day or the month first. A guess would move rows
    by months. Fix: Set lanewatch_date_order to dmy (day first) or mdy (month first) in dbt_project.yml.'
- name: future_rows
  description: 'Rows are dated over five minutes after the real present. They go unaudited. Fix: If the
    store writes local times, set lanewatch_time_zone. Otherwise mend the clock of the machine that writes
    it.'
- name: log_lossy
  description: 'The share of turns that lost rows rose sharply, or was always high. No lane is then blamed
    for an absence. Fix: Look at how the log is buffered and flushed, and at whether turns are killed
    before they end.'
- name: store_went_quiet
  description: 'Nothing was written to the store for longer than its rhythm allows. With no traffic, no
    other rule can fire. Fix: Check that the agent still writes to this store. If it is no longer used,
    waive this.'
- name: registry_out_of_sync
  description: 'A registry differs from its seeds, or cannot be read. The build would judge by old declarations.
    Fix: Mend the registry if it cannot be read, then run `lanewatch sync`.'
- name: invalid_declaration
  description: 'A name is declared twice, a declared value cannot be read, or a lane lacks a budget or
    trust in a registry that uses both. Fix: Correct the seed, or correct the registry and run `lanewatch
    sync`.'
- name: undeclared_lane
  description: 'A lane is logged, on a receipt or in the code, and is not declared. Its text reaches the
    model with no budget or trust. Fix: Declare the lane and run `lanewatch sync`. If it is gone, add
    it to seeds/retired_lanes.csv.'
- name: lane_without_producer
  description: 'A lane should emit, and a complete scan of the code finds no trace of it. Fix: Write the
    lane, declare it with emits = none, or name its producer in seeds/external_producers.csv.'
- name: dead_lane_is_alive
  description: 'A lane with `emits = none` has a producer, rows or receipts. Nobody watches a lane that
    is thought dead. Fix: Correct its emits in the registry and drop it from seeds/known_dead_lanes.csv,
    or remove its producer.'
- name: dead_set_changed
  description: 'The lanes with `emits = none` differ from `known_dead_lanes`. Marking a lane dead quiets
    other rules, so it takes a second edit. Fix: If the change is meant, make it in seeds/known_dead_lanes.csv
    too.'
- name: emits_mismatch
  description: 'A lane is declared `receipt` and is logged, or is declared `log` and is only on receipts.
    Its gaps would be judged wrongly. Fix: Correct its emits in the registry and run `lanewatch sync`,
    or make the code do as declared.'
- name: scan_blind_spot
  description: 'The scan finds no trace of a live lane. Until it does, the scan accuses no lane. Fix:
    Add its tree or a pattern to lanewatch_scan, or name its producer in seeds/external_producers.csv.'
- name: lane_failing
  description: 'A lane''s failures rose sharply, or were always over `lanewatch_failing_percent`. A result
    that declares an error counts, as does one error message on most calls. Fix: Look at its failed rows
    or calls in the store, and mend what it depends on.'
- name: lane_not_delivered
  description: 'A clear share of a lane''s results reach no prompt, or have begun to arrive only in part.
    Fix: Look at that turn in your traces, and mend the code that builds the prompt or trims the history.
    If the result is not meant for the model, waive this.'
- name: lane_garbled
  description: 'A lane reaches the model as an unrendered object, such as `[object Object]`. A result
    that only quotes one does not count. Fix: Mend the code that puts it in the prompt: serialise the
    value, or await it.'
- name: lane_vanished
  description: 'A lane in regular use has left the offer or is signed out, or the model keeps asking for
    one that is not offered. Fix: Check that its server starts and is signed in. If it is gone on purpose,
    add it to seeds/retired_lanes.csv.'
- name: lane_over_budget
  description: 'A lane''s rows in one turn exceed its budget, or say that they did. It crowds other lanes
    out. Fix: Trim the lane or raise its budget. If the budget is in tokens, say so in seeds/budget_units.csv.'
- name: lane_went_quiet
  description: 'A lane has stopped, judged by its own earlier rate. It would otherwise stay `live` for
    a month. Fix: Look at what changed on that day. If the stop is meant, turn the lane off in its stack
    or retire it.'
- name: lane_went_empty
  description: 'A lane still runs, but its share of empty rows rose sharply, or is total in one stack
    or slice. Fix: Look at what changed on that day in what the lane reads, and in how its output is taken.'
- name: lane_size_shifted
  description: 'A lane''s size per turn stepped to about half or double, or its items fell. A file that
    is put in twice is paid for on every turn. Fix: Look at what changed on that day. If the new size
    is meant, waive this.'
- name: lane_truncated
  description: 'Rows say that they were cut, or results keep reaching the model cut short. An envelope,
    scores or metadata that are left out do not count. Fix: Shorten what the lane carries or raise its
    cap, which for AGENTS.md in Codex is project_doc_max_bytes (32,768). If it is cut by design, waive
    this.'
- name: system_prompt_lost
  description: 'An agent has its instructions on some model calls and lacks them on others: after a tool
    result, on follow-ups, or since a date. Fix: Open that turn in your traces, and mend the code that
    rebuilds or trims the messages. If the instructions were removed on purpose, waive this.'
- name: history_lost
  description: 'Follow-ups carry none of their earlier turns and no summary, though the same agent used
    to or does in another stack. Fix: Check that the history is saved and loaded under the id of the conversation.
    If these turns are meant to stand alone, waive this.'
- name: history_repeated
  description: 'Prompts hold whole earlier exchanges more often than they took place. Fix: Save only the
    new messages of each turn, and let either your code or the framework add the history.'
- name: prompt_cut
  description: 'The tokens that the model read stop growing with the text that was sent. Some servers
    cut a long prompt and report no error. Fix: Raise the server''s context size, such as num_ctx in Ollama,
    or send less.'
- name: model_calls_failing
  description: 'On a clear share of turns, a call of the model fails and no retry succeeds. Fix: Read
    the error of that turn in your traces. Check the prompt''s size, the quota and the model''s name.'
- name: receipt_claim_not_logged
  description: 'Receipts list a lane that their logs lack, and it is not declared `receipt`. The user
    was told of something that has no record. Fix: Log the lane where it is injected, or declare it with
    emits = receipt.'
- name: logged_lane_not_on_receipt
  description: 'Logs hold a lane that their receipts lack. Fix: Put the lane on the receipt, so that the
    user sees all that reached the model.'
- name: receipt_missing
  description: 'Finished turns of a source that writes receipts have none. Fix: Mend the code that writes
    receipts, or correct writes_receipts in seeds/entry_paths.csv.'
- name: stack_contradiction
  description: 'A stack declares both `lanes_on` and `lanes_off`. A lane in neither list then has no meaning.
    Fix: Keep either lanes_on or lanes_off, and run `lanewatch sync`.'
- name: stack_unknown_process
  description: 'A stack names a process that is not declared. Fix: Declare the process or correct its
    name, and run `lanewatch sync`.'
- name: stack_unknown_lane
  description: 'A stack lists or requires a lane that is not declared. The lane that was meant goes unchecked.
    Fix: Declare the lane or correct its name, and run `lanewatch sync`.'
- name: undeclared_stack
  description: 'Recent events or `required_lanes` name a stack that the registry lacks. Fix: Correct its
    name in seeds/entry_paths.csv or seeds/required_lanes.csv, or declare it and run `lanewatch sync`.'
- name: entrypoint_in_many_stacks
  description: 'Two stacks list one entrypoint. Fix: List it under one stack, and run `lanewatch sync`.'
- name: process_in_no_stack
  description: 'No stack runs a declared process. Fix: Add it to a stack or remove its stanza, and run
    `lanewatch sync`.'
- name: launcher_in_no_stack
  description: 'An executable starts something, and no stack lists it. It is a run mode that nothing describes.
    Fix: List it among the entrypoints of a stack and run `lanewatch sync`, or exclude it in lanewatch_scan.'
- name: launcher_wrong_stack
  description: 'A listed script exports another stack. Its events are judged by the wrong terms. Fix:
    Export the stack that lists it, or list it under the stack that it exports.'
- name: launcher_silent
  description: 'A listed script exports no stack. What it starts cannot tell which stack it is in. Fix:
    Export the variable that lanewatch_scan.stack_variable names, with its stack as the default.'
- name: lane_off_but_seen
  description: 'A stack logs a lane that it turns off. Fix: Stop the stack from injecting it, or correct
    the stack registry or seeds/entry_paths.csv.'
- name: required_lane_missing
  description: 'A required lane is absent from a whole turn, or from all recent events of a stack that
    marks no turns. Fix: Mend its producer in that stack, or drop it from seeds/required_lanes.csv.'
- name: cut_too_early
  description: 'Rows between a declared cut and the first keyed row lack the key. Saves in between would
    read as empty. Fix: Correct cut_at in seeds/provenance_cuts.csv, or leave it empty to have it detected.'
- name: provenance_leak
  description: 'More than `lanewatch_leak_percent` of the rows after a key''s cut lack it, and some are
    recent. A save with no memories then proves less. Fix: Find the code path that writes these rows without
    the key.'
- name: broken_link
  description: 'Saves have no id or share one, queue rows or memories name no save, or ids are spelled
    in two ways. Fix: Map ids of one kind on both sides, with one row and one id for each save. If the
    mapping is right, mend the writer.'
- name: extraction_failed
  description: 'The extraction of a save has failed. Saving goes on, and nothing is learnt. Fix: Read
    the errors in the extraction queue of the store, mend their cause, and retry.'
- name: extraction_stalled
  description: 'A save that is not deferred has waited over `lanewatch_stall_hours`. Fix: Check that the
    extractor runs, and that it goes back for older work.'
- name: capture_went_quiet
  description: 'A source stopped saving while other traffic went on. Where there is no save, there is
    no error either. Fix: Check that this source still reaches the store. If it is no longer used, waive
    this.'
- name: yield_dropped
  description: 'The share of read saves that keep a memory fell sharply. Every step may still report success.
    Fix: Look at what changed on that day in the extractor, its model or its prompt, and at what is saved.'
- name: memories_stopped
  description: 'Saves or turns go on, and the share that leads to a memory, or to one kind of memory,
    fell sharply. This needs no read marker and no key. Fix: Check that the extractor runs, and that its
    model answers. Look at what changed on that day.'
- name: never_yielded
  description: 'No save of a source ever gave a memory: 50 were read, or there are 20 and the install
    has no memory at all. Fix: Check the extractor, its model and where it writes. If this source is meant
    to keep nothing, waive this.'
- name: yield_jumped
  description: 'Memories per save rose severalfold. Recall drowns in them. Fix: Look at what changed on
    that day in the extractor, its model or its prompt, and for duplicates.'
- name: facts_not_stored
  description: 'The share of saves with fewer memories than the extractor counted rose sharply. Fix: Look
    at the step that writes memories to the store, and at what changed on that day.'
- name: waiver_expired
  description: 'A waiver''s `expires_on` has passed. Its findings count again. Fix: Mend the finding and
    drop the waiver, or extend it in seeds/waivers.csv.'
