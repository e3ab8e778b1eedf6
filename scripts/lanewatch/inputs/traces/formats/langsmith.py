"""LangSmith's runs: from its API or SDK, as the lines that create and end them, or in bulk."""

import re
from collections.abc import Iterator
from typing import Any

from lanewatch.files.follow import RecordError
from lanewatch.inputs.traces.conventions import Kind
from lanewatch.inputs.traces.formats.columns import Row, mapping, present
from lanewatch.inputs.traces.spans import Json, Span, new_span
from lanewatch.inputs.traces.values import first

_KINDS = {"llm": Kind.MODEL, "tool": Kind.TOOL, "retriever": Kind.RETRIEVAL}
_TYPES = (*_KINDS, "chain", "embedding", "prompt", "parser")
_STEP = re.compile(r"\d{8}T\d+Z([^.]+)")
_DETOURS = ("GraphInterrupt(", "NodeInterrupt(", "ParentCommand(")
"""LangGraph raises these to wait for a person, or to hand over to another agent."""
_CLASS = re.compile(r"""\[["']langchain(?:_core)?["'],""")
_CACHED = ("cache_read", "cache_creation", "cached_tokens")
_USAGES = (
    ("usage_metadata",),
    ("generations", 0, 0, "message", "kwargs", "usage_metadata"),
    ("llm_output", "token_usage"),
    ("usage",),
)
"""Where a run's outputs have its tokens."""


def recognises(record: Json) -> bool:
    row = Row(record)
    is_typed = str(row["runtype"]).lower() in _TYPES and (
        "parentrunid" in row or "inputs" in row or "traceid" in row
    )
    is_patch = row["operation"] == "patch" and "traceid" in row
    is_run = is_typed or is_patch or "dottedorder" in row or _is_untyped(row)
    return ("id" in row or "runid" in row) and is_run


def _is_untyped(row: Row) -> bool:
    """A home-made dump, known only by LangChain's classes in its inputs."""
    has_fields = "starttime" in row and "outputs" in row and "runtype" not in row
    return has_fields and row["operation"] != "patch" and bool(_CLASS.search(str(row["inputs"])))


def spans(record: Json, trace_id: str | None = None, parent: str | None = None) -> Iterator[Span]:
    row = Row(record)
    own, ancestors = row["id"] or row["runid"], _ancestors(row)
    parent = row["parentrunid"] or (ancestors[-1] if ancestors else parent)
    root: Any = row["traceid"] or (ancestors[0] if ancestors else trace_id if parent else own)
    if root is None or _is_untyped(row):
        raise RecordError("holds runs of LangSmith that lack run_type, trace_id or parent_run_id")
    run_type, status = str(row["runtype"]).lower(), str(row["status"]).lower()
    extra, outputs = row.mapping("extra"), row.mapping("outputs")
    metadata = mapping(extra.get("metadata")) or row.mapping("metadata")
    parameters, kind = mapping(extra.get("invocation_params")), _KINDS.get(run_type)
    is_patch = row["operation"] == "patch"
    is_detour = status == "interrupted" or str(row["error"]).startswith(_DETOURS)
    is_error = (status == "error" or bool(row["error"])) and not is_detour
    tokens = _tokens(row, {}, {}) if run_type == "chain" else _tokens(row, outputs, metadata)
    attributes = present(
        {
            "export.input": _content(row["inputs"]),
            "export.output": _content(row["outputs"]),
            "export.tools": parameters.get("tools") or parameters.get("functions"),
            "export.parameters": parameters,
            "export.model": metadata.get("ls_model_name")
            or first(parameters, ("model", "model_name")),
            "export.call_id": extra.get("tool_call_id"),
            **(tokens if kind is Kind.MODEL or is_patch else {}),
        }
    )
    # Hidden content is written as an empty object, which is also what a tool with no arguments has.
    gaps = {
        "input": "export.input" not in attributes and (kind is Kind.MODEL or "inputs" not in row),
        "output": "export.output" not in attributes and not (is_error or is_detour),
        "metadata": row["extra"] is None and row["metadata"] is None,
    }
    span = new_span(
        (root, own, parent),
        row["name"],
        (row.time("starttime"), row.time("endtime")),
        attributes if is_patch else attributes | {"export.kind": kind or Kind.OTHER},
        (),
        _resource(row, metadata),
        is_error=is_error,
        has_lost_attributes=False,
        export="langsmith",
        left_out=tuple(gap for gap, is_missing in gaps.items() if is_missing),
    )
    span.part = "patch" if is_patch else ""
    # A chain's tokens are those of the model calls below it.
    has_children = bool(row.array("childrunids")) or (run_type == "chain" and bool(tokens))
    span.children = len(row.array("directchildrunids")) or has_children
    yield span
    for child in row.array("childruns"):
        yield from spans(child, root, own)


def _ancestors(row: Row) -> list[str]:
    """From the root down. `dotted_order` has the start and the id of each, and then the run's."""
    return row.array("parentrunids") or _STEP.findall(row["dottedorder"] or "")[:-1]


def _content(value: Any) -> Any:
    """JSON text that does not parse is kept, so that it is seen to be cut."""
    return None if value == "{}" else mapping(value) or value


def _tokens(row: Row, outputs: Json, metadata: Json) -> Json:
    counted = {"input_tokens": row["prompttokens"], "output_tokens": row["completiontokens"]}
    own = [metadata.get("usage_metadata"), *(_at(outputs, path) for path in _USAGES)]
    for usage in map(mapping, [*own, counted]):
        given = _count(first(usage, ("input_tokens", "prompt_tokens")))
        gave = _count(first(usage, ("output_tokens", "completion_tokens")))
        if given or gave:
            # Only in Anthropic's own count are cached tokens left out of the input.
            cached = sum(_count(usage.get(f"{name}_input_tokens")) for name in _CACHED)
            given += cached
            details = mapping(first(usage, ("input_token_details", "prompt_tokens_details")))
            cached += sum(_count(count) for name, count in details.items() if name in _CACHED)
            counts = {"input": given, "output": gave, "cached": cached}
            return {f"export.{name}_tokens": count for name, count in counts.items() if count}
    return {}


def _count(value: Any) -> int:
    return int(whole) if (whole := str(value).removesuffix(".0")).isdecimal() else 0


def _at(value: Any, path: tuple[str | int, ...]) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def _resource(row: Row, metadata: Json) -> Json:
    labels = {key: value for key, value in metadata.items() if not isinstance(value, dict | list)}
    project = row["sessionname"] or first(metadata, ("LANGSMITH_PROJECT", "LANGCHAIN_PROJECT"))
    thread = first(metadata, ("session_id", "thread_id", "conversation_id")) or row["threadid"]
    known = {
        "service.name": labels.get("service.name") or project,
        "export.stack": row["sessionid"]
        or row["projectid"],  # LangSmith calls a project a session.
        "export.version": metadata.get("revision_id"),
        "session.id": thread,
    }
    return labels | present(known)
