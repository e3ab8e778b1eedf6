"""Where each tracing convention keeps what lanewatch reads.

One span can follow several conventions, so a field is read from the first attribute that the span
has, in the order of `CONVENTIONS`. A name that ends in a dot is a list, flattened into one
attribute for each value, as in `llm.tools.0.tool.json_schema`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any


class Kind(StrEnum):
    """What a span records. Those that fetch or store also begin the name of their lane."""

    AGENT = "agent"
    MODEL = "model"
    TOOL = "tool"
    RETRIEVAL = "retrieval"
    MEMORY = "memory"
    MEMORY_WRITE = "memory_write"
    OTHER = "other"


Keys = tuple[str, ...]
MESSAGE_EVENTS, CHOICE_EVENTS = "events: messages", "events: choices"
"""Messages that were recorded as span events are gathered under these two names."""


@dataclass(frozen=True)
class Convention:
    kinds: Mapping[str, Mapping[str, Kind]] = field(default_factory=dict)
    """For an attribute, what each of its values makes of the span."""
    span_names: Mapping[str, Kind] = field(default_factory=dict)
    misnomers: Mapping[tuple[str, str], tuple[str, Kind]] = field(default_factory=dict)
    """For an attribute and a value, the pattern of span names that are of another kind."""
    model_marks: Keys = ()
    """Attributes that show a model call when no attribute says what the span is."""

    model: Keys = ()
    agent_name: Keys = ()
    offers: Keys = ()
    system: Keys = ()
    messages: Keys = ()
    request: Keys = ()
    """The request as the application passed it, which may hold more than `messages`."""
    reply: Keys = ()
    parameters: Keys = ()
    input_tokens: Keys = ()
    output_tokens: Keys = ()
    total_tokens: Keys = ()
    cache_reads: Keys = ()
    cache_writes: Keys = ()
    usage: Keys = ()
    """An object of token counts, whose keys are the endings of `gen_ai.usage.`."""
    stored_input: Keys = ()
    """Attributes that name a prompt or a conversation which the provider holds."""

    tool_name: Keys = ()
    call_id: Keys = ()
    arguments: Keys = ()
    result: Keys = ()
    code_file: Keys = ()
    code_line: Keys = ()

    source: Keys = ()
    query: Keys = ()
    documents: Keys = ()
    document_count: Keys = ()


def _all(kind: Kind, *values: str) -> dict[str, Kind]:
    return dict.fromkeys(values, kind)


GEN_AI = Convention(
    kinds={
        "gen_ai.operation.name": {
            "invoke_agent": Kind.AGENT,
            "execute_tool": Kind.TOOL,
            "search_memory": Kind.MEMORY,
            **_all(Kind.MEMORY_WRITE, "create_memory", "update_memory"),
            **_all(Kind.MEMORY_WRITE, "upsert_memory", "delete_memory"),
            **_all(Kind.RETRIEVAL, "retrieval", "retrieve", "vector_db_retrieve"),
            **_all(Kind.MODEL, "chat", "text_completion", "generate_content"),
            **_all(Kind.OTHER, "embeddings", "create_agent", "invoke_workflow", "plan", "chain"),
        },
    },
    model_marks=("gen_ai.request.model",),
    model=("gen_ai.request.model", "gen_ai.response.model"),
    offers=("gen_ai.tool.definitions",),
    system=("gen_ai.system_instructions",),
    messages=("gen_ai.input.messages", MESSAGE_EVENTS, "gen_ai.prompt"),
    reply=("gen_ai.output.messages", CHOICE_EVENTS, "gen_ai.completion"),
    input_tokens=("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"),
    output_tokens=("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
    total_tokens=("gen_ai.usage.total_tokens", "llm.usage.total_tokens"),
    cache_reads=(
        *("gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_read_input_tokens"),
        *("gen_ai.usage.details.cache_read_tokens", "gen_ai.usage.input_tokens.cached"),
    ),
    cache_writes=(
        *("gen_ai.usage.cache_creation.input_tokens", "gen_ai.usage.cache_creation_input_tokens"),
        *("gen_ai.usage.cache_write.input_tokens", "gen_ai.usage.cache_write_input_tokens"),
        "gen_ai.usage.details.cache_write_tokens",
    ),
    agent_name=("gen_ai.agent.name",),
    stored_input=(
        *("gen_ai.request.previous_response.id", "gen_ai.request.previous_response_id"),
        *("gen_ai.prompt.name", "gen_ai.prompt.id"),
    ),
    tool_name=("gen_ai.tool.name",),
    call_id=("gen_ai.tool.call.id",),
    code_file=("code.file.path", "code.filepath"),
    code_line=("code.line.number", "code.lineno"),
    arguments=("gen_ai.tool.call.arguments",),
    result=("gen_ai.tool.call.result",),
    source=("gen_ai.data_source.id", "gen_ai.memory.store.id"),
    query=("gen_ai.retrieval.query.text", "gen_ai.memory.query.text"),
    documents=("gen_ai.retrieval.documents", "gen_ai.memory.records"),
    document_count=("gen_ai.memory.record.count",),
)

STRANDS = Convention(
    kinds={"gen_ai.operation.name": {"execute_event_loop_cycle": Kind.OTHER}},
    span_names={"memory.search": Kind.MEMORY},
    offers=("gen_ai.agent.tools",),
    system=("system_prompt",),
    result=(CHOICE_EVENTS, "gen_ai.output.messages"),
    source=("memory.store.names",),
    document_count=("memory.result.count",),
)

VERCEL_AI = Convention(
    kinds={
        "ai.operationId": {
            "ai.toolCall": Kind.TOOL,
            **_all(Kind.AGENT, "ai.generateText", "ai.streamText"),
            **_all(Kind.AGENT, "ai.generateObject", "ai.streamObject"),
            **_all(Kind.MODEL, "ai.generateText.doGenerate", "ai.streamText.doStream"),
            **_all(Kind.MODEL, "ai.generateObject.doGenerate", "ai.streamObject.doStream"),
        },
    },
    model=("ai.model.id",),
    offers=("ai.prompt.tools",),
    messages=("ai.prompt.messages",),
    reply=("ai.response.toolCalls", "ai.response.text"),
    input_tokens=("ai.usage.inputTokens", "ai.usage.promptTokens"),
    output_tokens=("ai.usage.outputTokens", "ai.usage.completionTokens"),
    cache_reads=("ai.usage.inputTokenDetails.cacheReadTokens", "ai.usage.cachedInputTokens"),
    cache_writes=("ai.usage.inputTokenDetails.cacheWriteTokens",),
    agent_name=("ai.telemetry.functionId",),
    tool_name=("ai.toolCall.name",),
    call_id=("ai.toolCall.id",),
    arguments=("ai.toolCall.args",),
    result=("ai.toolCall.result",),
)

GOOGLE_ADK = Convention(
    span_names={
        "call_llm": Kind.MODEL,
        **_all(Kind.OTHER, "execute_tool (merged)", "(merged tools)"),
    },
    offers=("gcp.vertex.agent.llm_request",),
    messages=("gcp.vertex.agent.llm_request",),
    reply=("gcp.vertex.agent.llm_response",),
    arguments=("gcp.vertex.agent.tool_call_args",),
    result=("gcp.vertex.agent.tool_response",),
)

OPENINFERENCE = Convention(
    kinds={
        "openinference.span.kind": {
            "AGENT": Kind.AGENT,
            "LLM": Kind.MODEL,
            "TOOL": Kind.TOOL,
            "RETRIEVER": Kind.RETRIEVAL,
            **_all(Kind.OTHER, "CHAIN", "EMBEDDING", "RERANKER", "GUARDRAIL", "EVALUATOR"),
        },
    },
    misnomers={
        # LlamaIndex builds a request in a method of the model's class.
        ("openinference.span.kind", "LLM"): (r"\w+\._prepare_chat_with_tools\w*", Kind.OTHER),
    },
    model_marks=("llm.model_name",),
    model=("llm.model_name",),
    offers=("llm.invocation_parameters", "llm.tools."),
    messages=("llm.input_messages.", "llm.prompts."),
    request=("input.value",),
    reply=("llm.output_messages.",),
    parameters=("llm.invocation_parameters", "input.value"),
    input_tokens=("llm.token_count.prompt",),
    output_tokens=("llm.token_count.completion",),
    total_tokens=("llm.token_count.total",),
    cache_reads=("llm.token_count.prompt_details.cache_read",),
    cache_writes=("llm.token_count.prompt_details.cache_write",),
    agent_name=("agent.name", "graph.node.id"),
    tool_name=("tool.name",),
    call_id=("tool.id", "tool_call.id"),
    arguments=("input.value",),
    result=("output.value",),
    query=("input.value",),
    documents=("retrieval.documents.", "output.value"),
)

OPENLLMETRY = Convention(
    kinds={
        "traceloop.span.kind": {"agent": Kind.AGENT, "tool": Kind.TOOL},
        "llm.request.type": {
            **_all(Kind.MODEL, "chat", "completion"),
            **_all(Kind.OTHER, "embedding", "rerank"),
        },
    },
    misnomers={
        ("traceloop.span.kind", kind): (r"\w+Retriever\.\w+", Kind.RETRIEVAL)
        for kind in ("task", "workflow")
    },
    offers=("llm.request.functions.",),
    messages=("gen_ai.prompt.",),
    reply=("gen_ai.completion.",),
    tool_name=("traceloop.entity.name",),
    arguments=("traceloop.entity.input",),
    result=("traceloop.entity.output",),
    query=("traceloop.entity.input",),
    documents=("traceloop.entity.output",),
)

_WRITES = r"(?i)(?!.*(search|recall|retriev|get|load)).*(add|save|store|write|update|delete).*"
"""MLflow has one type for all that is done to a memory, so only a span's name shows a write."""

MLFLOW = Convention(
    kinds={
        "mlflow.spanType": {
            "AGENT": Kind.AGENT,
            "TOOL": Kind.TOOL,
            "RETRIEVER": Kind.RETRIEVAL,
            "MEMORY": Kind.MEMORY,
            **_all(Kind.MODEL, "CHAT_MODEL", "LLM"),
            **_all(Kind.OTHER, "CHAIN", "EMBEDDING", "RERANKER", "PARSER"),
        },
    },
    misnomers={("mlflow.spanType", "MEMORY"): (_WRITES, Kind.MEMORY_WRITE)},
    model=("mlflow.llm.model",),
    offers=("mlflow.chat.tools",),
    usage=("mlflow.chat.tokenUsage",),
    messages=("mlflow.spanInputs",),
    reply=("mlflow.spanOutputs",),
    parameters=("mlflow.spanInputs",),
    call_id=("tool_call_id",),
    arguments=("mlflow.spanInputs",),
    result=("mlflow.spanOutputs",),
    query=("mlflow.spanInputs",),
    documents=("mlflow.spanOutputs",),
)

LANGFUSE = Convention(
    kinds={
        "langfuse.observation.type": {
            "agent": Kind.AGENT,
            "generation": Kind.MODEL,
            "tool": Kind.TOOL,
            "retriever": Kind.RETRIEVAL,
            **_all(Kind.OTHER, "embedding", "evaluator", "guardrail"),
        },
    },
    model=("langfuse.observation.model.name",),
    messages=("langfuse.observation.input",),
    reply=("langfuse.observation.output",),
    parameters=("langfuse.observation.model.parameters", "langfuse.observation.input"),
    usage=("langfuse.observation.usage_details",),
    input_tokens=("gen_ai.usage.input",),
    output_tokens=("gen_ai.usage.output",),
    total_tokens=("gen_ai.usage.total",),
    cache_reads=("gen_ai.usage.input_cache_read", "gen_ai.usage.input_cached_tokens"),
    cache_writes=("gen_ai.usage.input_cache_creation",),
    agent_name=("langfuse.observation.metadata.langgraph_node",),
    result=("langfuse.observation.output",),
    query=("langfuse.observation.input",),
    documents=("langfuse.observation.output",),
)

LANGSMITH = Convention(
    # It gives a retriever the operation `embeddings`, and a prompt's template `chat`.
    misnomers={
        ("langsmith.span.kind", "retriever"): (".*", Kind.RETRIEVAL),
        ("langsmith.span.kind", "prompt"): (".*", Kind.OTHER),
    },
    kinds={"langsmith.span.kind": {"llm": Kind.MODEL, "tool": Kind.TOOL}},
    parameters=("gen_ai.prompt",),
    agent_name=("langsmith.metadata.langgraph_node",),
    result=("gen_ai.completion",),
    query=("gen_ai.prompt",),
    documents=("gen_ai.completion",),
)

EXPORT = Convention(
    kinds={"export.kind": {kind.value: kind for kind in Kind}},
    model=("export.model",),
    offers=("export.tools",),
    system=("export.system",),
    messages=("export.input",),
    reply=("export.output",),
    parameters=("export.parameters", "export.input"),
    input_tokens=("export.input_tokens",),
    output_tokens=("export.output_tokens",),
    cache_reads=("export.cached_tokens",),
    call_id=("export.call_id",),
    result=("export.output",),
    query=("export.input",),
    documents=("export.output",),
)
"""The columns of a vendor's row, under the names that `formats` gives them."""

BLANKED = (*GOOGLE_ADK.result, *LANGSMITH.result)
"""Results that are `{}` when content is off."""
STORED_INPUT = ("previous_response_id", "conversation", "cached_content", "cachedContent")
"""The `parameters` that name input which the provider holds."""
OMITS_DOCUMENTS = ("opentelemetry.instrumentation.genai.anthropic",)
"""Instrumentations that leave a message's search results out of the span, with no trace of them."""

RECORDERS = {
    "openai-agents": r"openinference\.instrumentation\.openai_agents",
    "openai-agents-otel": r"opentelemetry\.instrumentation\.openai_agents",
    "claude-agent-sdk": r"openinference\.instrumentation\.claude_agent_sdk",
    "pydantic-ai": r"pydantic.ai|model_request_parameters$",
    "strands": r"strands|gen_ai\.event\.start_time$",
    "vercel-ai": r"ai$|gen_ai$|ai\.operationId$",
    "google-adk": r"gcp\.vertex\.agent",
    "agent-framework": r"agent_framework",
    "langfuse": r"langfuse",
    "langsmith": r"langsmith",
    "opentelemetry": r"opentelemetry\..*(genai|_v2|botocore)",
    "openllmetry": r"opentelemetry\.instrumentation\.|traceloop|llm\.request\.type$",
    "openinference": r"openinference",
}
"""How the name of each instrumentation's scope begins, or else that of one of its attributes."""
UNTRACED_MEMORY = ("google-adk",)
"""Frameworks that can put a memory into the prompt and write no span of that."""

CONVENTIONS = (
    *(GEN_AI, STRANDS, VERCEL_AI, GOOGLE_ADK, OPENINFERENCE, OPENLLMETRY, MLFLOW),
    *(LANGFUSE, LANGSMITH, EXPORT),
)


def _merged() -> Convention:
    kinds: dict[str, dict[str, Kind]] = {}
    span_names: dict[str, Kind] = {}
    keys: dict[str, Any] = {each.name: () for each in fields(Convention) if each.default == ()}
    for convention in CONVENTIONS:
        span_names |= convention.span_names
        for attribute, values in convention.kinds.items():
            kinds.setdefault(attribute, {}).update(values)
        for name in keys:
            keys[name] += getattr(convention, name)
    misnomers = {key: value for each in CONVENTIONS for key, value in each.misnomers.items()}
    return Convention(kinds, span_names, misnomers, **keys)


_NO_CHAT = re.compile("embed|rerank|image-gen|imagen|dall-e|diffusion|whisper|tts", re.IGNORECASE)
"""Models that read no conversation. Where a span has no type, only their name shows that."""
ANY = _merged()
LISTS = [key for key in (*ANY.offers, *ANY.messages, *ANY.reply, *ANY.documents) if key[-1] == "."]


def kind_of(name: str, attributes: Mapping[str, Any]) -> Kind:
    if name in ANY.span_names:
        return ANY.span_names[name]
    for (attribute, value), (pattern, true_kind) in ANY.misnomers.items():
        if attributes.get(attribute) == value and re.fullmatch(pattern, name, re.DOTALL):
            return true_kind
    for attribute, kinds in ANY.kinds.items():
        if attribute in attributes and (kind := kinds.get(str(attributes[attribute]))):
            # OpenInference calls a LangGraph node an agent if that word is in its name.
            if kind is Kind.AGENT and "langgraph_node" in str(attributes.get("metadata")):
                return Kind.OTHER
            return kind
    models = [str(attributes[key]) for key in ANY.model_marks if key in attributes]
    return Kind.MODEL if models and not _NO_CHAT.search(models[0]) else Kind.OTHER
