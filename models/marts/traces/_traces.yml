models:
  - name: lane_calls
    description: >
      One row per call of a tool, a retriever or a memory in the traces: did what it fetched reach
      the model? The window is lanewatch_liveness_days. Without traces it is empty.
    columns:
      - name: turn_id
        data_type: string
        description: The id of the trace. A later agent of the same trace adds the id of its own span.
      - name: stack
        data_type: string
        description: The run mode, which is service.name unless another attribute is named.
      - name: lane
        data_type: string
        description: "tool:NAME, retrieval:SOURCE or memory:STORE, or the lane that these were given."
      - name: called_at
        data_type: timestamp
        description: When the call began.
      - name: delivery
        data_type: string
        description: failed, empty, reached, partly, dropped or cant_tell.
      - name: reason
        data_type: string
        description: Why it is cant_tell, or how it was lost, such as cut, garbled or left_out.
      - name: items_fetched
        data_type: bigint
        description: Its documents, or 1 for the result of a tool. NULL if it failed or they were not recorded.
      - name: items_delivered
        data_type: bigint
        description: Those that a later model input holds, whole or in part. NULL if that is not known.
      - name: chars
        data_type: bigint
        description: The size of the text that it fetched. NULL if it failed or content is off.
      - name: call_id
        data_type: string
        description: The id of the call, which is that of its span if it has its own.
      - name: version
        data_type: string
        description: The service.version of its turn.
      - name: model
        data_type: string
        description: The model of the first model call of its turn.
      - name: label
        data_type: string
        description: The verdict in plain words, from the vocabulary.
      - name: store
        data_type: string
        description: The entry of lanewatch_stores that it was read from. NULL in a warehouse.
      - name: lost_chars
        data_type: bigint
        description: About how much of that did not reach the model. NULL if that is not known.
      - name: reads_like_error
        data_type: boolean
        description: Whether its text reads like an error, though it declares none.
      - name: span_id
        data_type: string
        description: The span that records it. For a provider's own tool, that of the model call.
      - name: code_location
        data_type: string
        description: The name of the file and the line, if its span has them.

  - name: model_calls
    description: >
      One row per call of a model in the traces: was it answered, and what did its prompt hold? The
      window is lanewatch_liveness_days. Without traces it is empty.
    columns:
      - name: turn_id
        data_type: string
        description: The turn, as in lane_calls.
      - name: stack
        data_type: string
        description: The run mode.
      - name: agent
        data_type: string
        description: The agent, or the node of a graph, that made the call. A name of several words is not kept.
      - name: conversation_id
        data_type: string
        description: The conversation of its turn.
      - name: span_id
        data_type: string
        description: The id of its span.
      - name: called_at
        data_type: timestamp
        description: When the call began.
      - name: model
        data_type: string
        description: The model that was asked.
      - name: outcome
        data_type: string
        description: answered, failed or cant_tell.
      - name: reason
        data_type: string
        description: Why it is cant_tell, or that a failed call was retried.
      - name: input_tokens
        data_type: bigint
        description: All that the model read, cached or not.
      - name: cached_tokens
        data_type: bigint
        description: The part of that which was read from a cache or written to one.
      - name: output_tokens
        data_type: bigint
        description: What the model wrote.
      - name: prompt_chars
        data_type: bigint
        description: The sum of the six parts. Each is NULL unless the prompt was recorded whole.
      - name: system_chars
        data_type: bigint
        description: The instructions.
      - name: history_chars
        data_type: bigint
        description: The earlier exchanges, with their tool calls and results.
      - name: definition_chars
        data_type: bigint
        description: The definitions of tools. NULL if they were not recorded.
      - name: result_chars
        data_type: bigint
        description: The results of tools since the user last spoke.
      - name: request_chars
        data_type: bigint
        description: The user's newest messages, with any text that was pasted into them.
      - name: step_chars
        data_type: bigint
        description: The model's own texts and tool calls since the user last spoke.
      - name: version
        data_type: string
        description: The service.version of its turn.
      - name: label
        data_type: string
        description: The verdict in plain words, from the vocabulary.
      - name: store
        data_type: string
        description: The entry of lanewatch_stores that it was read from. NULL in a warehouse.

  - name: lane_delivery
    description: >
      One row per stack and lane that was offered or called in the window of lane_calls: what became
      of its calls? Without traces it is empty.
    columns:
      - name: stack
        data_type: string
        description: The run mode.
      - name: lane
        data_type: string
        description: The name of the lane.
      - name: turns_offered
        data_type: bigint
        description: The turns that are known to have offered the tool. NULL if the stack records no offers, or the lane is no tool.
      - name: calls
        data_type: bigint
        description: Its calls. NULL for an uninstrumented tool that has no span at all.
      - name: failed_calls
        data_type: bigint
        description: The calls that failed.
      - name: empty_calls
        data_type: bigint
        description: The calls that gave nothing.
      - name: reached_calls
        data_type: bigint
        description: The calls whose result reached the model in full.
      - name: partly_calls
        data_type: bigint
        description: The calls whose result reached it in part.
      - name: dropped_calls
        data_type: bigint
        description: The calls whose result did not reach it.
      - name: unknown_calls
        data_type: bigint
        description: The calls of which the trace cannot tell.
      - name: offer_status
        data_type: string
        description: offered, withdrawn, unavailable or uninstrumented. NULL if no offer of it is recorded.
      - name: turns_offers_unknown
        data_type: bigint
        description: The turns of the stack that record no offers, and so may also have offered the tool. NULL if the lane is no tool.
      - name: last_offered_at
        data_type: timestamp
        description: The start of the last turn that offered it.
      - name: last_called_at
        data_type: timestamp
        description: Its last call in the window.
      - name: error_text_calls
        data_type: bigint
        description: Of the calls that did not fail, those whose text reads like an error.
      - name: lost_chars
        data_type: bigint
        description: About how much text its dropped and partial calls lost.

  - name: trace_coverage
    description: >
      One row per stack, version and thing that traces can show, in the window of lane_calls: what
      could be seen, and what would show the rest?
    columns:
      - name: stack
        data_type: string
        description: The run mode.
      - name: version
        data_type: string
        description: The version of the service or the agent, if it is recorded.
      - name: aspect
        data_type: string
        description: Such as model_calls, tool_calls, retrievals, prompts, offers, results, conversations and tokens, or spans for whether an export has whole traces.
      - name: spans_shown
        data_type: bigint
        description: The spans or records that showed it.
      - name: spans_missed
        data_type: bigint
        description: Those that should have shown it, and did not.
      - name: reason
        data_type: string
        description: "The commonest cause: unknown_convention, no_span, not_exported, content_off, cut, partial or not_recorded."
      - name: label
        data_type: string
        description: The reason in plain words.
      - name: remedy
        data_type: string
        description: The switch or the exported field that would show it, if there is one.
      - name: last_shown_at
        data_type: timestamp
        description: The start of the last turn that showed it.
      - name: last_missed_at
        data_type: timestamp
        description: The start of the last turn that did not.
