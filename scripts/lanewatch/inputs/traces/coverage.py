"""What a trace shows and what it does not: the rows of `trace_aspects`."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from lanewatch.inputs.traces.conventions import ANY, RECORDERS, UNTRACED_MEMORY, Keys, Kind
from lanewatch.inputs.traces.dialects import document, documents_in, returned
from lanewatch.inputs.traces.messages import Voice
from lanewatch.inputs.traces.spans import Span
from lanewatch.inputs.traces.steps import Fetch, ModelCall
from lanewatch.inputs.traces.trace import HORIZON, Trace
from lanewatch.inputs.traces.values import decoded, first, is_redacted, leaves

_SEEMS = "lanewatch.seems"
"""On a span of no known kind, the aspect of the call that it seems to record."""
_OF_A_TOOL = (*ANY.result, *ANY.call_id, "error.type")

_MODEL_KEY = re.compile(r"(?:completion|output)_?tokens$|(?:^|[._])llm[._]", re.IGNORECASE)
_MODEL_URL = re.compile(
    r"/chat/completions|:(stream)?generateContent|anthropic\.com/v1/messages|openai\.com/v1/respons",
    re.IGNORECASE,
)
_TOOL_KEY = re.compile(r"tool[._]?name$", re.IGNORECASE)
_VECTOR_STORES = ("chroma", "lancedb", "marqo", "milvus", "pinecone", "qdrant", "weaviate")
_PROMPT_KEY = re.compile(r"(?:^|[._])(?:prompt|messages|inputs?|request_data)$", re.IGNORECASE)
_RESULT_KEY = re.compile(r"(?:^|[._])(?:outputs?|results?|response|documents)$", re.IGNORECASE)
_KNOWN = {*ANY.messages, *ANY.request, *ANY.result, *ANY.documents}


class Sighting(Struct, frozen=True):
    aspect: str
    gap: str | None = None
    recorder: str | None = None
    lane_kind: str | None = None


def set_aside(span: Span, wanted: Keys) -> None:
    """Of a span of no known kind, keep what it seems to be, and its result should it be a tool."""
    attributes = span.attributes
    seems = _seems(span)
    span.attributes = {key: attributes[key] for key in attributes.keys() & (*wanted, *_OF_A_TOOL)}
    if seems:
        span.attributes[_SEEMS] = seems


def _seems(span: Span) -> str | None:
    attributes, name = span.attributes, span.name.lower()
    if "retriev" in name and _are_documents(first(attributes, ANY.documents)):
        return "retrievals"
    if str(first(attributes, ("db.system", "db.system.name"))).lower() in _VECTOR_STORES:
        return "retrievals" if "query" in name or "search" in name else None
    if (url := first(attributes, ("url.full", "http.url"))) and _MODEL_URL.search(str(url)):
        return "model_calls"
    is_typed = not attributes.keys().isdisjoint(ANY.model_marks) or any(
        str(attributes[key]) in ANY.kinds[key] for key in attributes.keys() & ANY.kinds.keys()
    )
    return None if is_typed else _seems_by_keys(tuple(attributes))


def _are_documents(output: Any) -> bool:
    """A lone text may as well be a template, and a record with no text a customer's."""
    found = None if isinstance(decoded(returned(output)), str) else documents_in(output)
    return isinstance(found, list) and any(document(record)[0] for record in found)


@lru_cache(maxsize=1024)
def _seems_by_keys(keys: Keys) -> str | None:
    if any(map(_TOOL_KEY.search, keys)):
        return "tool_calls"
    return "model_calls" if any(map(_MODEL_KEY.search, keys)) else None


def signs_of_an_agent(trace: Trace) -> list[Span]:
    """For a trace in which no call was read. A service that only searches is no agent."""
    seeming = (span for span in trace.spans.values() if _SEEMS in span.attributes)
    return [*trace.idle_agents, *(s for s in seeming if s.attributes[_SEEMS] != "retrievals")]


def unknown_calls(trace: Trace) -> list[Sighting]:
    """Of each kind of call that the trace lacks, the spans that seem to be one."""
    read = {*map(_aspect, trace.fetches), *(["model_calls"] if trace.models else [])}
    return [
        Sighting(seems, "unknown_convention", _recorder(span))
        for span in trace.spans.values()
        if (seems := span.attributes.get(_SEEMS)) and seems not in read
        if span.kind is Kind.OTHER and not (seems == "retrievals" and _is_in_tool(span, trace))
    ]


def _is_in_tool(span: Span, trace: Trace) -> bool:
    """What a tool has searched for is audited as its result."""
    for _ in range(HORIZON):
        span = trace.spans.get(span.parent_id or "", span)
        if span.kind is Kind.TOOL:
            return True
    return False


def measure_coverage(
    trace: Trace,
    span: Span,
    models: Sequence[ModelCall],
    calls: Sequence[Fetch],
    unknown: Sequence[Sighting],
    *,
    has_conversation: bool,
) -> list[dict[str, Any]]:
    """The rows of one turn, or of a trace that has none. `span` speaks for it."""
    seen, calls = list(unknown), [call for call in calls if not call.is_write]
    absence, recorder = "not_exported" if trace.is_filtered else "no_span", _recorder(span)
    missing = {"model_calls": not models, "tool_calls": _untraced(models, calls)}
    for aspect, count in missing.items():
        if count and all(each.aspect != aspect for each in seen):
            seen += [Sighting(aspect, absence, recorder)] * count
    if recorder in UNTRACED_MEMORY and all(call.is_tool for call in calls):
        seen.append(Sighting("retrievals", "not_recorded", recorder))
    if trace.is_filtered:
        seen.append(Sighting("spans", absence, lane_kind="*"))
    elif span.export:
        seen.append(Sighting("spans"))

    for call in calls:
        seen.append(Sighting(_aspect(call)))
        if not call.is_failed:
            seen.append(_result(call))
    prompts = _prompts(models)
    for model, prompt in zip(models, prompts, strict=True):
        seen += Sighting("model_calls"), prompt
        if not model.is_refused:
            seen.append(Sighting("tokens", None if model.prompt_tokens else "not_recorded"))
    if models:
        seen.append(Sighting("conversations", None if has_conversation else "not_recorded"))
    seen += _offers(models, calls, prompts)
    return [dict(asdict(sighting), spans=count) for sighting, count in Counter(seen).items()]


def _aspect(call: Fetch) -> str:
    return "tool_calls" if call.is_tool else "retrievals"


def _untraced(models: Sequence[ModelCall], calls: Sequence[Fetch]) -> int:
    """Results with no span of any tool. An ask alone is no sign: structured output is one too."""
    if any(call.is_tool for call in calls):
        return 0
    return sum(part.voice is Voice.RESULT for model in models for part in model.prompt.parts[-1:])


def _prompts(models: Sequence[ModelCall]) -> list[Sighting]:
    """Content is not off if another prompt of the turn was recorded by the same means."""
    prompts = list(map(_prompt, models))
    if not any(prompt.gap for prompt in prompts):
        return prompts
    showing = {_recorder(model.span) for model in models if model.is_visible}
    return [
        Sighting("prompts", "not_recorded")
        if prompt.gap == "content_off" and prompt.recorder in showing
        else prompt
        for prompt in prompts
    ]


def _prompt(model: ModelCall) -> Sighting:
    prompt = model.prompt
    if model.is_cut:
        return Sighting("prompts", "cut")
    if model.is_visible:
        return Sighting("prompts")
    if any(text and not is_redacted(text) for text in prompt.all_texts()):
        return Sighting("prompts", "partial")
    return _withheld("prompts", model.span, "input", _PROMPT_KEY)


def _result(call: Fetch) -> Sighting:
    if call.is_cut:
        return Sighting("results", "cut")
    if call.is_hidden:
        found = None if call.is_tool else decoded(first(call.span.attributes, ANY.documents))
        if found and isinstance(found, dict) and not any(map(is_redacted, leaves(found))):
            return Sighting("results", "unknown_convention")
        return _withheld("results", call.span, "output", _RESULT_KEY)
    has_text = all(item.texts for item in call.items or ())
    return Sighting("results", None if has_text else "not_recorded")


def _offers(
    models: Sequence[ModelCall], calls: Sequence[Fetch], prompts: Sequence[Sighting]
) -> list[Sighting]:
    """A model call with no offers may have had none, unless a tool was asked for."""
    if offering := [Sighting("offers") for model in models if model.offers]:
        return offering
    if not any(model.asks for model in models) and not any(call.is_tool for call in calls):
        return []
    return [
        Sighting("offers", "not_recorded", _recorder(model.span))
        if prompt.gap not in ("content_off", "not_exported", "cut")
        else replace(prompt, aspect="offers")
        for model, prompt in zip(models, prompts, strict=True)
    ]


def _withheld(aspect: str, span: Span, side: str, elsewhere: re.Pattern[str]) -> Sighting:
    unread = (
        span.attributes[key] for key in span.attributes.keys() - _KNOWN if elsewhere.search(key)
    )
    if any(
        isinstance(text, str) and not text.isdecimal() and not is_redacted(text) for text in unread
    ):
        return Sighting(aspect, "unknown_convention")
    if side in span.left_out:
        return Sighting(aspect, "not_exported", span.export)
    return Sighting(aspect, "content_off", _recorder(span))


def _recorder(span: Span) -> str | None:
    marks = (str(span.resource.get("otel.scope.name")), *span.attributes)
    return _recorder_of(marks) or span.export


@lru_cache(maxsize=256)
def _recorder_of(marks: Keys) -> str | None:
    """By the scope if it is a known one, and else by the attributes."""
    for texts in (marks[:1], marks[1:]):
        for recorder, pattern in RECORDERS.items():
            if any(re.match(pattern, text) for text in texts):
                return recorder
    return None
