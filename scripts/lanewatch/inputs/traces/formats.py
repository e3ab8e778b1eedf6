"""The spans in one JSON value: an OTLP request, a Jaeger download, a flat span, or a list."""

import json
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec

from lanewatch.inputs.traces import otlp
from lanewatch.inputs.traces.conventions import kind_of
from lanewatch.inputs.traces.spans import (
    ATTRIBUTE_LIMIT,
    ERROR_CODES,
    Event,
    Span,
    hex_id,
    parent_id,
)

_Json = dict[str, Any]
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_OTHER_SIGNALS = {"resourceLogs", "resourceMetrics"}


class UnknownShapeError(ValueError):
    """It is JSON, and no trace."""


def spans_in_line(line: bytes) -> list[Span]:
    """Raises `ValueError` if the line is not JSON, or not of spans."""
    try:
        if spans := otlp.spans_of(otlp.decode_request(line)):
            return spans
    except (ValueError, LookupError, OverflowError, RecursionError):
        pass  # It has another shape, or text that only the standard library lets through.
    text = line.decode(errors="replace").removeprefix("\ufeff")
    return spans_in(json.loads(text)) if text.strip() else []


def spans_in(value: Any) -> list[Span]:
    try:
        return list(_spans(value))
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError, RecursionError):
        raise UnknownShapeError from None


def _spans(value: Any) -> Iterator[Span]:
    if isinstance(value, list):
        for element in value:
            yield from _spans(element)
    elif "resourceSpans" in value or "batches" in value:
        yield from otlp.spans_of(msgspec.convert(value, otlp.Request))
    elif "processes" in value:
        yield from _jaeger(value)
    elif "span_id" in value or "context" in value:
        yield flat_span(value)
    elif wrapper := next((key for key in ("data", "trace", "result") if key in value), None):
        yield from _spans(value[wrapper])
    elif value and _OTHER_SIGNALS.isdisjoint(value):
        raise UnknownShapeError


def _jaeger(trace: _Json) -> Iterator[Span]:
    def tags(pairs: list[_Json] | None) -> _Json:
        return {pair["key"]: pair.get("value") for pair in pairs or ()}

    resources = {
        key: tags(process.get("tags")) | {"service.name": process.get("serviceName")}
        for key, process in trace["processes"].items()
    }
    for found in trace["spans"]:
        attributes = tags(found.get("tags"))
        parents = [each for each in found.get("references") or () if each["refType"] == "CHILD_OF"]
        logs = [tags(log.get("fields")) for log in found.get("logs") or ()]
        is_error = (
            attributes.get("error") is True or attributes.get("otel.status_code") in ERROR_CODES
        )
        yield flat_span(
            {
                "trace_id": found["traceID"],
                "span_id": found["spanID"],
                "parent_id": parents[0]["spanID"] if parents else None,
                "name": found.get("operationName"),
                "start_time": found["startTime"] * 1000,
                "end_time": (found["startTime"] + found.get("duration", 0)) * 1000,
                "status": "ERROR" if is_error else None,
                "attributes": attributes,
                "dropped_attributes_count": attributes.get("otel.dropped_attributes_count"),
                "events": [{"name": log.get("event"), "attributes": log} for log in logs],
                "resource": resources.get(found.get("processID")),
            }
        )


def flat_span(found: Mapping[str, Any]) -> Span:
    """A span with snake_case fields and its attributes as an object, as Python's SDK prints it."""
    ids = found.get("context") or found
    name, attributes = found.get("name") or "", dict(found.get("attributes") or {})
    status = found.get("status")
    if isinstance(status, dict):
        status = status.get("code", status.get("status_code"))
    resource = found.get("resource") or {}
    events: list[Event] = [
        (event.get("name") or "", event.get("attributes") or {})
        for event in found.get("events") or found.get("span_events") or ()
    ]
    # These formats need not say that attributes were dropped, so a full span may have lost some.
    is_full = max(len(attributes), len(events)) >= ATTRIBUTE_LIMIT
    span = Span(
        hex_id(ids["trace_id"], 32),
        hex_id(ids["span_id"], 16),
        parent_id(found.get("parent_span_id") or found.get("parent_id")),
        name,
        _nanoseconds(found.get("start_time") or found.get("start_time_unix_nano")),
        _nanoseconds(found.get("end_time") or found.get("end_time_unix_nano")),
        status in ERROR_CODES,
        is_full or bool(found.get("dropped_attributes_count")),
        kind_of(name, attributes),
        attributes,
        resource.get("attributes", resource),
    )
    span.add_events(events)
    return span


def _nanoseconds(time: Any) -> int:
    if not isinstance(time, str) or time.isdigit():
        return int(time or 0)
    moment = datetime.fromisoformat(time)
    since = moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH
    return since // timedelta(microseconds=1) * 1000
