{#- Why a trace does not show something. The words follow a count of spans or a colon. -#}
{% macro trace_gaps() %}
    {{ return({
        'unknown_convention': 'recorded in a form that lanewatch does not know',
        'no_span': 'not traced',
        'not_exported': 'left out of the export',
        'content_off': 'content is off',
        'cut': 'cut by a limit',
        'partial': 'recorded only in part',
        'not_recorded': 'not recorded',
    }) }}
{% endmacro %}


{#-
    What would close a gap: [gap, aspect, recorder, remedy]. The first line that fits is given, and
    none fits anything.
-#}
{% macro trace_remedies() %}
    {% set hide = 'Unset the OPENINFERENCE_HIDE_* variables and the hide_* options of TraceConfig.' %}
    {% set sensitive = 'Leave trace_include_sensitive_data on in RunConfig, and OPENAI_AGENTS_TRACE_INCLUDE_SENSITIVE_DATA unset. ' %}
    {% set whole = 'Export whole traces: filter by time only, and fetch every page. If the store itself lacks those spans, have every tracer of the agent send to it.' %}
    {% set typed = 'A span there looks like a search and has no type. Mark it with ' %}
    {% set upgrade = 'Upgrade lanewatch. The format of these logs is private, and changes often.' %}
    {{ return([
        ['unknown_convention', none, 'claude-code', upgrade],
        ['unknown_convention', none, 'codex', upgrade],

        ['content_off', none, 'openinference', hide],
        ['content_off', none, 'claude-agent-sdk', hide],
        ['content_off', none, 'openai-agents', sensitive ~ hide],
        ['content_off', none, 'openai-agents-otel', sensitive ~ 'Unset TRACELOOP_TRACE_CONTENT and OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT.'],
        ['content_off', none, 'openllmetry', 'Set TRACELOOP_TRACE_CONTENT=true.'],
        ['content_off', none, 'opentelemetry', 'Set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY. Older instrumentations take true, and need their log records exported too.'],
        ['content_off', none, 'pydantic-ai', 'Set include_content=True in InstrumentationSettings.'],
        ['content_off', none, 'strands', 'Remove gen_ai_unredacted_attributes from OTEL_SEMCONV_STABILITY_OPT_IN.'],
        ['content_off', none, 'vercel-ai', 'Leave recordInputs and recordOutputs on in the telemetry settings of each call.'],
        ['content_off', none, 'google-adk', 'Set ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS=true.'],
        ['content_off', none, 'agent-framework', 'Set ENABLE_SENSITIVE_DATA=true.'],
        ['content_off', none, 'langfuse', 'Leave capture_input and capture_output on, and LANGFUSE_OBSERVE_DECORATOR_IO_CAPTURE_ENABLED unset.'],
        ['content_off', none, 'langsmith', 'Unset LANGSMITH_HIDE_INPUTS and LANGSMITH_HIDE_OUTPUTS.'],
        ['content_off', none, none, 'Switch on the recording of inputs and outputs in your instrumentation.'],

        ['not_exported', 'spans', none, whole],
        ['not_exported', 'tool_calls', none, whole],
        ['not_exported', 'model_calls', none, whole],
        ['not_exported', none, 'langfuse', 'Export the field groups io and metadata. From the API, ask for fields=core,basic,io,metadata,model,usage,trace_context.'],
        ['not_exported', none, 'langsmith', 'Add inputs, outputs and extra to export_fields or select, and unset LANGSMITH_HIDE_INPUTS and LANGSMITH_HIDE_OUTPUTS.'],
        ['not_exported', none, 'clickhouse', 'Select SpanAttributes, ResourceAttributes and the Events columns too.'],
        ['not_exported', none, none, 'Export the spans with their attributes.'],

        ['cut', none, none, 'Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT and OTEL_SPAN_EVENT_COUNT_LIMIT, and unset OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT.'],

        ['no_span', 'model_calls', 'claude-agent-sdk', "This instrumentation records none. Audit the agent's own logs instead: see docs/coding-agents.md."],
        ['no_span', 'model_calls', none, "Instrument the model's client too."],
        ['no_span', 'tool_calls', 'langfuse', 'Decorate each tool with @observe(as_type="tool").'],
        ['no_span', 'tool_calls', 'langsmith', 'Decorate each tool with @traceable(run_type="tool").'],
        ['no_span', 'tool_calls', none, 'Instrument the framework that runs the tools, or give each call a span with gen_ai.operation.name=execute_tool.'],

        ['unknown_convention', 'retrievals', 'langfuse', typed ~ '@observe(as_type="retriever").'],
        ['unknown_convention', 'retrievals', 'langsmith', typed ~ '@traceable(run_type="retriever").'],
        ['unknown_convention', 'retrievals', none, 'Give each search a span with gen_ai.operation.name=retrieval and gen_ai.retrieval.documents.'],
        ['unknown_convention', 'results', none, 'Record each result as gen_ai.tool.call.result, or documents as gen_ai.retrieval.documents.'],
        ['unknown_convention', 'prompts', none, 'Record each prompt as gen_ai.input.messages.'],
        ['unknown_convention', 'model_calls', none, 'Use an instrumentation that docs/traces.md lists.'],
        ['unknown_convention', 'tool_calls', none, 'Give each call a span with gen_ai.operation.name=execute_tool.'],

        ['not_recorded', 'offers', 'openai-agents', 'Use the Responses API. With Chat Completions, no tool definitions are recorded.'],
        ['not_recorded', 'retrievals', 'google-adk', 'ADK writes no span for preload_memory. If you use it, give search_memory of your memory service a span with gen_ai.operation.name=search_memory.'],
        ['not_recorded', 'results', none, 'Record the text of each document, and not only its id.'],
        ['not_recorded', 'conversations', none, 'Set gen_ai.conversation.id or session.id on a span of each trace.'],
    ]) }}
{% endmacro %}
