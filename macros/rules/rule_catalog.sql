{#-
    Every rule, by topic. Its condition is in models/audit/rules/. The reference and the description
    of its dbt test are made from these words, by `make docs`.

    severity: the default. subject: what a finding is about. fix: what each finding says to do.
    needs: the rows of the models in models/audit/needs/ without which it is `not_checked`.
    when: when it fires, and why that matters if it is not plain.
-#}
{% macro rule_topics() %}
    {{ return({
        'Any fault': {
            'outage': {
                'severity': 'error', 'subject': 'that of the fault', 'needs': ['stores', 'alarms'],
                'when': "A total loss is beyond doubt and still going on: a lane that was on nearly every turn is on none, a lane's results never reach the model, or saves give no memory any more. That should stop a pipeline.",
                'fix': 'See who was hit with `lanewatch explain finding outage SUBJECT`, and look at what changed when it began. If the loss is meant, waive it.',
            },
            'fault_ended': {
                'severity': 'info', 'subject': 'that of the fault', 'needs': ['rows'],
                'when': 'A fault has recently ended. It shows that a fix has worked.',
                'fix': 'Nothing. `lanewatch explain finding fault_ended SUBJECT` lists what the fault hit.',
            },
        },
        'Stores and declarations': {
            'no_evidence': {
                'severity': 'error', 'subject': 'store, input or path', 'needs': [],
                'when': 'A store, table, column, registry or source tree that the project requires is absent, or there is nothing to audit. An audit of nothing would pass.',
                'fix': 'Correct its name or path in dbt_project.yml, or mark it optional if it may be absent.',
            },
            'input_missing': {
                'severity': 'warn', 'subject': 'input or store', 'needs': ['anything_to_read'],
                'when': 'An optional input is absent, one of several stores of traces is empty, or a source file cannot be read. The verdicts that need it are `cant_tell`.',
                'fix': 'Map it in lanewatch_inputs, or waive this if the install has no such input.',
            },
            'unreadable_rows': {
                'severity': 'warn', 'subject': 'input', 'needs': ['rows'],
                'when': 'Recent or undated rows hold a value that cannot be read, or a state or kind that is not mapped. The verdicts that rest on them are withheld.',
                'fix': 'Mend the writer, or map the right column or values in lanewatch_inputs.',
            },
            'traces_not_understood': {
                'severity': 'warn', 'subject': 'stack', 'needs': ['trace_coverage'],
                'when': 'A service has spans of an agent, and its model calls, or a whole kind of its calls, cannot be read. Faults in them would go unseen.',
                'fix': 'Do as the message says, and see trace_coverage for the rest. If the service is not meant to trace them, waive this.',
            },
            'ambiguous_dates': {
                'severity': 'error', 'subject': 'input', 'needs': ['rows'],
                'when': 'A date such as 03/04/2026 could have the day or the month first. A guess would move rows by months.',
                'fix': 'Set lanewatch_date_order to dmy (day first) or mdy (month first) in dbt_project.yml.',
            },
            'future_rows': {
                'severity': 'warn', 'subject': 'input', 'needs': ['stores'],
                'when': 'Rows are dated over five minutes after the real present. They go unaudited.',
                'fix': 'If the store writes local times, set lanewatch_time_zone. Otherwise mend the clock of the machine that writes it.',
            },
            'log_lossy': {
                'severity': 'warn', 'subject': 'source', 'needs': ['turns', 'log_baseline'],
                'when': 'The share of turns that lost rows rose sharply, or was always high. No lane is then blamed for an absence.',
                'fix': 'Look at how the log is buffered and flushed, and at whether turns are killed before they end.',
            },
            'store_went_quiet': {
                'severity': 'warn', 'subject': 'input', 'needs': ['rows', 'dated_rows'],
                'when': 'Nothing was written to the store for longer than its rhythm allows. With no traffic, no other rule can fire.',
                'fix': 'Check that the agent still writes to this store. If it is no longer used, waive this.',
            },
            'registry_out_of_sync': {
                'severity': 'error', 'subject': 'file', 'needs': ['registry_files'],
                'when': 'A registry differs from its seeds, or cannot be read. The build would judge by old declarations.',
                'fix': 'Mend the registry if it cannot be read, then run `lanewatch sync`.',
            },
            'invalid_declaration': {
                'severity': 'error', 'subject': 'name', 'needs': ['declarations'],
                'when': 'A name is declared twice, a declared value cannot be read, or a lane lacks a budget or trust in a registry that uses both.',
                'fix': 'Correct the seed, or correct the registry and run `lanewatch sync`.',
            },
        },
        'Lanes': {
            'undeclared_lane': {
                'severity': 'error', 'subject': 'lane', 'needs': ['lanes', 'lane_evidence'],
                'when': 'A lane is logged, on a receipt or in the code, and is not declared. Its text reaches the model with no budget or trust.',
                'fix': 'Declare the lane and run `lanewatch sync`. If it is gone, add it to seeds/retired_lanes.csv.',
            },
            'lane_without_producer': {
                'severity': 'error', 'subject': 'lane', 'needs': ['lanes', 'scan', 'complete_scan'],
                'when': 'A lane should emit, and a complete scan of the code finds no trace of it.',
                'fix': 'Write the lane, declare it with emits = none, or name its producer in seeds/external_producers.csv.',
            },
            'dead_lane_is_alive': {
                'severity': 'error', 'subject': 'lane', 'needs': ['lanes', 'lane_evidence'],
                'when': 'A lane with `emits = none` has a producer, rows or receipts. Nobody watches a lane that is thought dead.',
                'fix': 'Correct its emits in the registry and drop it from seeds/known_dead_lanes.csv, or remove its producer.',
            },
            'dead_set_changed': {
                'severity': 'error', 'subject': 'lane', 'needs': ['lanes', 'known_dead_lanes'],
                'when': 'The lanes with `emits = none` differ from `known_dead_lanes`. Marking a lane dead quiets other rules, so it takes a second edit.',
                'fix': 'If the change is meant, make it in seeds/known_dead_lanes.csv too.',
            },
            'emits_mismatch': {
                'severity': 'error', 'subject': 'lane', 'needs': ['lanes', 'log'],
                'when': 'A lane is declared `receipt` and is logged, or is declared `log` and is only on receipts. Its gaps would be judged wrongly.',
                'fix': 'Correct its emits in the registry and run `lanewatch sync`, or make the code do as declared.',
            },
            'scan_blind_spot': {
                'severity': 'warn', 'subject': 'lane', 'needs': ['lanes', 'scan', 'log'],
                'when': 'The scan finds no trace of a live lane. Until it does, the scan accuses no lane.',
                'fix': 'Add its tree or a pattern to lanewatch_scan, or name its producer in seeds/external_producers.csv.',
            },
            'lane_always_empty': {
                'severity': 'info', 'subject': 'lane', 'needs': ['lanes', 'sizes'],
                'when': 'Every row of a live lane has 0 characters.',
                'fix': 'If the lane should carry text, find out why it has none.',
            },
            'lane_failing': {
                'severity': 'warn', 'subject': 'stack/lane', 'needs': ['states'],
                'when': "A lane's failures rose sharply, or were always over `lanewatch_failing_percent`. A result that declares an error counts, as does one error message on most calls.",
                'fix': 'Look at its failed rows or calls in the store, and mend what it depends on.',
            },
            'lane_not_delivered': {
                'severity': 'warn', 'subject': 'stack/lane', 'needs': ['traces', 'deliveries'],
                'when': "A clear share of a lane's results reach no prompt, or have begun to arrive only in part.",
                'fix': 'Look at that turn in your traces, and mend the code that builds the prompt or trims the history. If the result is not meant for the model, waive this.',
            },
            'lane_garbled': {
                'severity': 'warn', 'subject': 'stack/lane', 'needs': ['traces', 'prompt_text'],
                'when': 'A lane reaches the model as an unrendered object, such as `[object Object]`. A result that only quotes one does not count.',
                'fix': 'Mend the code that puts it in the prompt: serialise the value, or await it.',
            },
            'lane_vanished': {
                'severity': 'warn', 'subject': 'stack/lane', 'needs': ['traces', 'offers'],
                'when': 'A lane in regular use has left the offer or is signed out, or the model keeps asking for one that is not offered.',
                'fix': 'Check that its server starts and is signed in. If it is gone on purpose, add it to seeds/retired_lanes.csv.',
            },
            'lane_over_budget': {
                'severity': 'warn', 'subject': 'lane', 'needs': ['turns', 'budgets'],
                'when': "A lane's rows in one turn exceed its budget, or say that they did. It crowds other lanes out.",
                'fix': 'Trim the lane or raise its budget. If the budget is in tokens, say so in seeds/budget_units.csv.',
            },
            'lane_went_quiet': {
                'severity': 'warn', 'subject': 'stack/lane', 'needs': ['turns', 'lane_baseline'],
                'when': 'A lane has stopped, judged by its own earlier rate. It would otherwise stay `live` for a month.',
                'fix': 'Look at what changed on that day. If the stop is meant, turn the lane off in its stack or retire it.',
            },
            'lane_may_have_stopped': {
                'severity': 'info', 'subject': 'stack/lane', 'needs': ['turns', 'lane_baseline'],
                'when': 'A lane is silent, and a rest could still explain it.',
                'fix': 'Nothing, if the lane is resting. Otherwise look at what changed on that day.',
            },
            'lane_went_empty': {
                'severity': 'warn', 'subject': 'stack/lane', 'needs': ['log', 'empty_baseline'],
                'when': 'A lane still runs, but its share of empty rows rose sharply, or is total in one stack or slice.',
                'fix': 'Look at what changed on that day in what the lane reads, and in how its output is taken.',
            },
            'lane_size_shifted': {
                'severity': 'warn', 'subject': 'stack/lane', 'needs': ['log', 'size_baseline'],
                'when': "A lane's size per turn stepped to about half or double, or its items fell. A file that is put in twice is paid for on every turn.",
                'fix': 'Look at what changed on that day. If the new size is meant, waive this.',
            },
            'lane_truncated': {
                'severity': 'warn', 'subject': 'stack/lane', 'needs': ['log', 'truncation'],
                'when': 'Rows say that they were cut, or results keep reaching the model cut short. An envelope, scores or metadata that are left out do not count.',
                'fix': 'Shorten what the lane carries or raise its cap, which for AGENTS.md in Codex is project_doc_max_bytes (32,768). If it is cut by design, waive this.',
            },
        },
        'Prompts': {
            'system_prompt_lost': {
                'severity': 'warn', 'subject': 'stack/system', 'needs': ['traces', 'instructions'],
                'when': 'An agent has its instructions on some model calls and lacks them on others: after a tool result, on follow-ups, or since a date.',
                'fix': 'Open that turn in your traces, and mend the code that rebuilds or trims the messages. If the instructions were removed on purpose, waive this.',
            },
            'history_lost': {
                'severity': 'warn', 'subject': 'stack/history', 'needs': ['traces', 'follow_ups'],
                'when': 'Follow-ups carry none of their earlier turns and no summary, though the same agent used to or does in another stack.',
                'fix': 'Check that the history is saved and loaded under the id of the conversation. If these turns are meant to stand alone, waive this.',
            },
            'history_repeated': {
                'severity': 'warn', 'subject': 'stack/history', 'needs': ['traces', 'histories'],
                'when': 'Prompts hold whole earlier exchanges more often than they took place.',
                'fix': 'Save only the new messages of each turn, and let either your code or the framework add the history.',
            },
            'prompt_cut': {
                'severity': 'warn', 'subject': 'stack', 'needs': ['traces', 'token_counts'],
                'when': 'The tokens that the model read stop growing with the text that was sent. Some servers cut a long prompt and report no error.',
                'fix': "Raise the server's context size, such as num_ctx in Ollama, or send less.",
            },
            'model_calls_failing': {
                'severity': 'warn', 'subject': 'stack/model', 'needs': ['traces', 'model_calls'],
                'when': 'On a clear share of turns, a call of the model fails and no retry succeeds.',
                'fix': "Read the error of that turn in your traces. Check the prompt's size, the quota and the model's name.",
            },
        },
        'Receipts': {
            'receipt_claim_not_logged': {
                'severity': 'error', 'subject': 'lane', 'needs': ['turns', 'receipt_lanes'],
                'when': 'Receipts list a lane that their logs lack, and it is not declared `receipt`. The user was told of something that has no record.',
                'fix': 'Log the lane where it is injected, or declare it with emits = receipt.',
            },
            'logged_lane_not_on_receipt': {
                'severity': 'warn', 'subject': 'lane', 'needs': ['turns', 'receipt_lanes'],
                'when': 'Logs hold a lane that their receipts lack.',
                'fix': 'Put the lane on the receipt, so that the user sees all that reached the model.',
            },
            'receipt_missing': {
                'severity': 'warn', 'subject': 'source', 'needs': ['turns', 'receipts', 'receipt_sources', 'finished_turns'],
                'when': 'Finished turns of a source that writes receipts have none.',
                'fix': 'Mend the code that writes receipts, or correct writes_receipts in seeds/entry_paths.csv.',
            },
        },
        'Stacks': {
            'stack_contradiction': {
                'severity': 'error', 'subject': 'stack', 'needs': ['stacks'],
                'when': 'A stack declares both `lanes_on` and `lanes_off`. A lane in neither list then has no meaning.',
                'fix': 'Keep either lanes_on or lanes_off, and run `lanewatch sync`.',
            },
            'stack_unknown_process': {
                'severity': 'error', 'subject': 'stack/name', 'needs': ['stacks', 'processes'],
                'when': 'A stack names a process that is not declared.',
                'fix': 'Declare the process or correct its name, and run `lanewatch sync`.',
            },
            'stack_unknown_lane': {
                'severity': 'error', 'subject': 'stack/name', 'needs': ['stack_terms', 'lanes'],
                'when': 'A stack lists or requires a lane that is not declared. The lane that was meant goes unchecked.',
                'fix': 'Declare the lane or correct its name, and run `lanewatch sync`.',
            },
            'undeclared_stack': {
                'severity': 'warn', 'subject': 'stack', 'needs': ['stacks'],
                'when': 'Recent events or `required_lanes` name a stack that the registry lacks.',
                'fix': 'Correct its name in seeds/entry_paths.csv or seeds/required_lanes.csv, or declare it and run `lanewatch sync`.',
            },
            'entrypoint_in_many_stacks': {
                'severity': 'error', 'subject': 'path', 'needs': ['stacks'],
                'when': 'Two stacks list one entrypoint.',
                'fix': 'List it under one stack, and run `lanewatch sync`.',
            },
            'process_in_no_stack': {
                'severity': 'warn', 'subject': 'process', 'needs': ['stacks', 'processes'],
                'when': 'No stack runs a declared process.',
                'fix': 'Add it to a stack or remove its stanza, and run `lanewatch sync`.',
            },
            'lane_in_no_stack': {
                'severity': 'info', 'subject': 'lane', 'needs': ['stacks', 'lanes', 'log', 'attribution'],
                'when': 'No stack lists, requires or has lately logged a lane that should emit.',
                'fix': 'If a stack should carry it, list it in lanes_on or in seeds/required_lanes.csv.',
            },
            'launcher_in_no_stack': {
                'severity': 'error', 'subject': 'path', 'needs': ['stacks', 'scan'],
                'when': 'An executable starts something, and no stack lists it. It is a run mode that nothing describes.',
                'fix': 'List it among the entrypoints of a stack and run `lanewatch sync`, or exclude it in lanewatch_scan.',
            },
            'launcher_wrong_stack': {
                'severity': 'error', 'subject': 'path', 'needs': ['stacks', 'scan'],
                'when': 'A listed script exports another stack. Its events are judged by the wrong terms.',
                'fix': 'Export the stack that lists it, or list it under the stack that it exports.',
            },
            'launcher_silent': {
                'severity': 'warn', 'subject': 'path', 'needs': ['stacks', 'scan'],
                'when': 'A listed script exports no stack. What it starts cannot tell which stack it is in.',
                'fix': 'Export the variable that lanewatch_scan.stack_variable names, with its stack as the default.',
            },
            'lane_off_but_seen': {
                'severity': 'error', 'subject': 'stack/lane', 'needs': ['stacks', 'lanes', 'log', 'attribution'],
                'when': 'A stack logs a lane that it turns off.',
                'fix': 'Stop the stack from injecting it, or correct the stack registry or seeds/entry_paths.csv.',
            },
            'required_lane_missing': {
                'severity': 'error', 'subject': 'stack/lane', 'needs': ['required_lanes', 'lanes', 'log', 'attribution', 'finished_turns'],
                'when': 'A required lane is absent from a whole turn, or from all recent events of a stack that marks no turns.',
                'fix': 'Mend its producer in that stack, or drop it from seeds/required_lanes.csv.',
            },
            'lane_differs_by_stack': {
                'severity': 'info', 'subject': 'stack/lane', 'needs': ['turns', 'two_stacks'],
                'when': "A lane is on half of one stack's turns, and was never logged in another that has 50 recent turns and does not turn it off.",
                'fix': 'Turn the lane off in that stack if that is meant. Otherwise wire it up, and require it.',
            },
        },
        'Saves and memories': {
            'cut_too_early': {
                'severity': 'error', 'subject': 'key', 'needs': ['declared_cuts'],
                'when': 'Rows between a declared cut and the first keyed row lack the key. Saves in between would read as empty.',
                'fix': 'Correct cut_at in seeds/provenance_cuts.csv, or leave it empty to have it detected.',
            },
            'provenance_leak': {
                'severity': 'warn', 'subject': 'key', 'needs': ['keys'],
                'when': "More than `lanewatch_leak_percent` of the rows after a key's cut lack it, and some are recent. A save with no memories then proves less.",
                'fix': 'Find the code path that writes these rows without the key.',
            },
            'orphan_provenance': {
                'severity': 'info', 'subject': 'key', 'needs': ['saves', 'memory_key'],
                'when': 'A few memories point to saves that do not exist.',
                'fix': 'Nothing, if those saves were deleted. Otherwise check that the mapped ids are of one kind.',
            },
            'broken_link': {
                'severity': 'warn', 'subject': 'input', 'needs': ['saves'],
                'when': 'Saves have no id or share one, queue rows or memories name no save, or ids are spelled in two ways.',
                'fix': 'Map ids of one kind on both sides, with one row and one id for each save. If the mapping is right, mend the writer.',
            },
            'extraction_failed': {
                'severity': 'warn', 'subject': 'save source', 'needs': ['saves', 'extractions'],
                'when': 'The extraction of a save has failed. Saving goes on, and nothing is learnt.',
                'fix': 'Read the errors in the extraction queue of the store, mend their cause, and retry.',
            },
            'extraction_stalled': {
                'severity': 'warn', 'subject': 'save source', 'needs': ['saves', 'read_markers'],
                'when': 'A save that is not deferred has waited over `lanewatch_stall_hours`.',
                'fix': 'Check that the extractor runs, and that it goes back for older work.',
            },
            'capture_went_quiet': {
                'severity': 'warn', 'subject': 'save source', 'needs': ['saves', 'capture_baseline'],
                'when': 'A source stopped saving while other traffic went on. Where there is no save, there is no error either.',
                'fix': 'Check that this source still reaches the store. If it is no longer used, waive this.',
            },
            'yield_dropped': {
                'severity': 'warn', 'subject': 'save source', 'needs': ['saves', 'memory_key', 'yield_baseline'],
                'when': 'The share of read saves that keep a memory fell sharply. Every step may still report success.',
                'fix': 'Look at what changed on that day in the extractor, its model or its prompt, and at what is saved.',
            },
            'memories_stopped': {
                'severity': 'warn', 'subject': 'save source', 'needs': ['memories', 'memory_baseline'],
                'when': 'Saves or turns go on, and the share that leads to a memory, or to one kind of memory, fell sharply. This needs no read marker and no key.',
                'fix': 'Check that the extractor runs, and that its model answers. Look at what changed on that day.',
            },
            'never_yielded': {
                'severity': 'warn', 'subject': 'save source', 'needs': ['saves', 'memories', 'settled_saves'],
                'when': 'No save of a source ever gave a memory: 50 were read, or there are 20 and the install has no memory at all.',
                'fix': 'Check the extractor, its model and where it writes. If this source is meant to keep nothing, waive this.',
            },
            'yield_jumped': {
                'severity': 'warn', 'subject': 'save source', 'needs': ['saves', 'memory_key', 'count_baseline'],
                'when': 'Memories per save rose severalfold. Recall drowns in them.',
                'fix': 'Look at what changed on that day in the extractor, its model or its prompt, and for duplicates.',
            },
            'facts_not_stored': {
                'severity': 'warn', 'subject': 'save source', 'needs': ['saves', 'extractions', 'memory_key', 'fact_baseline'],
                'when': 'The share of saves with fewer memories than the extractor counted rose sharply.',
                'fix': 'Look at the step that writes memories to the store, and at what changed on that day.',
            },
        },
        'Waivers': {
            'waiver_expired': {
                'severity': 'warn', 'subject': 'waiver', 'needs': [],
                'when': "A waiver's `expires_on` has passed. Its findings count again.",
                'fix': 'Mend the finding and drop the waiver, or extend it in seeds/waivers.csv.',
            },
            'waiver_unused': {
                'severity': 'info', 'subject': 'waiver', 'needs': [],
                'when': 'A waiver covers no finding, though its rule was checked or does not exist. It would hide the next one.',
                'fix': 'Drop it from seeds/waivers.csv, or correct its rule or subject.',
            },
        },
    }) }}
{% endmacro %}


{% macro rule_catalog() %}
    {% set rules = {} %}
    {% for topic in lanewatch.rule_topics().values() %}
        {% do rules.update(topic) %}
    {% endfor %}
    {{ return(rules) }}
{% endmacro %}
