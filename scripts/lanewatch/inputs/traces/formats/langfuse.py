"""Langfuse's observations: its batch and blob exports, its API, and the download of a trace."""

from collections.abc import Iterator
from typing import Any

from lanewatch.inputs.traces.conventions import Kind
from lanewatch.inputs.traces.formats.columns import Row, mapping, present
from lanewatch.inputs.traces.formats.phoenix import count_attributes
from lanewatch.inputs.traces.spans import ATTRIBUTE_LIMIT, Event, Json, Span, new_span, trace_fields
from lanewatch.inputs.traces.values import decoded

_KINDS = {
    **{"AGENT": Kind.AGENT, "GENERATION": Kind.MODEL},
    **{"TOOL": Kind.TOOL, "RETRIEVER": Kind.RETRIEVAL},
    **dict.fromkeys(["SPAN", "EVENT", "CHAIN", "EMBEDDING", "EVALUATOR", "GUARDRAIL"], Kind.OTHER),
}
_OFFLINE = ("langfuse-", "sdk-experiment")
"""The environments of Langfuse's own judges and experiments."""
_FLATTENING = ("opentelemetry.instrumentation.", "openinference.")
_CUT_CHARS = 200
"""The API cuts each value of the metadata here, and the table `events_core` all content too."""
_MEDIA, _TRUNCATED = "@@@langfuseMedia:", "[TRUNCATED: Field exceeded size limit]"


def recognises(record: Json) -> bool:
    row = Row(record)
    return "observations" in record or _is_observation(row) or _is_trace(row) or _is_aside(row)


def spans(record: Json) -> Iterator[Span]:
    if isinstance(trace := record.get("trace"), dict):
        record = trace | {"observations": record["observations"]}
    row = Row(record)
    if str(row["environment"]).startswith(_OFFLINE) or row["isdeleted"] in (1, "1"):
        return
    if _is_observation(row):
        yield _observation(row)
    elif _is_trace(row):
        part = trace_fields(row["id"], _resource(row, _metadata(row)[0], row["name"]), "langfuse")
        part.children = len(row.array("observations"))
        yield part
    for each in row.array("observations"):
        if isinstance(each, dict):  # The API's list of traces has only their ids.
            if not _is_observation(Row(each)):
                raise TypeError("it is no observation")
            yield from spans(each)


def _is_observation(row: Row) -> bool:
    return "traceid" in row and "starttime" in row and str(row["type"]) in _KINDS


def _is_trace(row: Row) -> bool:
    has_own_column = "bookmarked" in row or "htmlpath" in row or "observations" in row
    return has_own_column and all(name in row for name in ("id", "timestamp", "release"))


def _is_aside(row: Row) -> bool:
    """A manifest or a score, which the blob export puts beside the observations."""
    return "exportsource" in row or ("observationid" in row and "datatype" in row)


def _observation(row: Row) -> Span:
    metadata, is_metadata_whole = _metadata(row)
    own, kind = _under(metadata, "attributes"), _KINDS[row["type"]]
    content = {side: _content(row, side) for side in ("input", "output")}
    cut = [side for side, value in content.items() if _is_cut(value, row)]
    given, gave = (None if side in cut else value for side, value in content.items())
    left_out = [side for side in content if side in cut or side not in row]
    fields = {"export.input": given, "export.output": gave}
    events = _events(given, gave) if "gen_ai.operation.name" in own else []
    if kind is Kind.MODEL:
        fields = _of_generation(row, metadata, given, gave)
    elif kind is Kind.AGENT:
        fields = {"export.system": [m for m in _messages(given) if m.get("role") == "system"]}
    elif kind is Kind.OTHER and "gen_ai.tool.name" in own:
        kind = Kind.TOOL
    resource = _resource(row, metadata, row["tracename"])
    may_lack_input = kind is Kind.MODEL and (
        _MEDIA in str(given) or _was_full(own, [given, gave], resource)
    )
    parent = row["parentobservationid"] or row["parentspanid"]
    span = new_span(
        (row["traceid"], row["id"] or row["spanid"], parent),
        row["name"],
        (start := row.time("starttime"), row.time("endtime") or start),
        own | {"export.kind": kind} | {k: v for k, v in fields.items() if v not in (None, "")},
        events,
        resource,
        is_error=row["level"] == "ERROR",
        has_lost_attributes=bool(cut) or len(own) >= ATTRIBUTE_LIMIT or may_lack_input,
        export="langfuse",
        left_out=(*left_out, *(() if is_metadata_whole else ["metadata"])),
    )
    span.revision = row.time("eventts")
    return span


def _of_generation(row: Row, metadata: Json, given: Any, gave: Any) -> Json:
    tools = [
        {"name": name} | mapping(each) for name, each in row.mapping("tooldefinitions").items()
    ]
    reply = mapping(gave)
    if isinstance(reply.get("tool_calls"), str):
        gave = reply | {"tool_calls": decoded(reply["tool_calls"])}
    return present(
        {
            "export.input": given,
            "export.output": gave,
            # Of a call of OpenAI's Responses API, the input may be kept without its instructions.
            "export.system": reply.get("instructions")
            if reply.get("object") == "response"
            else None,
            "export.tools": metadata.get("tools") or tools,
            "export.parameters": row.mapping("modelparameters"),
            "export.model": row["model"] or row["providedmodelname"],
            "export.input_tokens": _tokens(row, "input"),
            "export.output_tokens": _tokens(row, "output"),
            "export.cached_tokens": _tokens(row, "cache"),
        }
    )


def _was_full(own: Json, content: list[Any], resource: Json) -> bool:
    """Whether messages with an attribute for each value filled the span, which is not recorded."""
    is_flattened = (
        str(resource.get("otel.scope.name")).startswith(_FLATTENING)
        and "input.mime_type" not in own
        and not any("parts" in message for message in _messages(content[0]))
    )
    return (
        is_flattened
        and len(own) + sum(count_attributes(decoded(side)) for side in content)
        >= ATTRIBUTE_LIMIT - 4
    )


def _events(given: Any, gave: Any) -> list[Event]:
    """Messages that were span events: Langfuse lists their attributes, whose values are text."""
    messages, choice = _messages(given), mapping(gave)
    is_packed = all(str(each.get("content")).startswith('[{"') for each in messages)
    if not messages or not (isinstance(choice.get("message"), str) or (is_packed and not gave)):
        return []
    events = [(f"gen_ai.{each.get('role')}.message", each) for each in messages]
    return [*events, ("gen_ai.choice", choice)] if choice else events


def _messages(value: Any) -> list[Json]:
    value = decoded(value)
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _tokens(row: Row, side: str) -> int | None:
    """Langfuse takes cached and reasoning tokens out of `input` and `output`, and lists them."""
    counts = [count for name, count in row.mapping("usagedetails").items() if side in name]
    counts = counts or [row[f"{side}usage"] or row.mapping("usage").get(side)]
    return sum(int(count) for count in counts if str(count).isdecimal()) or None


def _content(row: Row, side: str) -> Any:
    """Some exports make JSON text of what was JSON text already."""
    value = row.content(side)
    while isinstance(value, str) and value[:1] == '"' and (inner := decoded(value)) is not value:
        value = inner
    return value


def _is_cut(value: Any, row: Row) -> bool:
    return isinstance(value, str) and (
        value.startswith(_MEDIA)
        or value.endswith(_TRUNCATED)
        or ("spanid" in row and len(value) == _CUT_CHARS)
    )


def _metadata(row: Row) -> tuple[Json, bool]:
    """Less the values that were cut, and whether all that is read of it is there."""
    pairs = zip(row.array("metadatanames"), row.array("metadatavalues"), strict=False)
    given = row.mapping("metadata") or dict(pairs)
    cut = {
        key
        for key, value in given.items()
        if isinstance(value, str) and len(value) == _CUT_CHARS and not mapping(value)
    }
    is_whole = not any(key.startswith(("attributes", "resourceAttributes", "tools")) for key in cut)
    whole = {key: value for key, value in given.items() if key not in cut}
    return whole, is_whole and ("metadata" in row or "metadatanames" in row)


def _under(metadata: Json, name: str) -> Json:
    """An object of the metadata, which version 4 flattens into dotted names."""
    prefix = f"{name}."
    flattened = {k.removeprefix(prefix): v for k, v in metadata.items() if k.startswith(prefix)}
    return mapping(metadata.get(name)) | flattened


def _resource(row: Row, metadata: Json, trace_name: str | None) -> Json:
    resource, scope = _under(metadata, "resourceAttributes"), _under(metadata, "scope")
    service = resource.pop("service.name", row["servicename"])
    labels = {key: value for key, value in metadata.items() if not isinstance(value, dict | list)}
    known = {
        "service.name": None if str(service).startswith("unknown_service") else service,
        "service.version": resource.get("service.version") or row["release"],
        "export.stack": row["environment"],
        "export.version": row["version"],
        "session.id": row["sessionid"],
        "user.id": row["userid"],
        "langfuse.environment": row["environment"],
        "langfuse.trace.name": trace_name,
        "otel.scope.name": scope.get("name") or row["scopename"],
        "otel.scope.version": scope.get("version") or row["scopeversion"],
    }
    return labels | resource | present(known)
