"""OTLP JSON, as the SDKs, a Collector and Tempo write it. Metrics and logs may share its file."""

from collections.abc import Iterator
from typing import Any

from lanewatch.inputs.traces.spans import ERROR_CODES, Json, Span, new_span

_SIGNALS = {"resourceSpans", "batches", "resourceLogs", "resourceMetrics"}


def recognises(record: Json) -> bool:
    return not _SIGNALS.isdisjoint(record)


def spans(record: Json) -> Iterator[Span]:
    for batch in record.get("resourceSpans") or record.get("batches") or ():
        resource = _attributes(batch.get("resource") or {})
        for scope in batch.get("scopeSpans") or batch.get("instrumentationLibrarySpans") or ():
            library = (scope.get("scope") or scope.get("instrumentationLibrary") or {}).get("name")
            origin = resource | {"otel.scope.name": library} if library else resource
            for found in scope.get("spans") or ():
                lost = found.get("droppedAttributesCount"), found.get("droppedEventsCount")
                events = found.get("events") or ()
                yield new_span(
                    (found["traceId"], found["spanId"], found.get("parentSpanId")),
                    found.get("name"),
                    (found.get("startTimeUnixNano"), found.get("endTimeUnixNano")),
                    _attributes(found),
                    ((event.get("name", ""), _attributes(event)) for event in events),
                    origin,
                    is_error=(found.get("status") or {}).get("code") in ERROR_CODES,
                    has_lost_attributes=not {None, 0, "0"}.issuperset(lost),
                )


def _attributes(owner: Json, key: str = "attributes") -> Json:
    return {
        pair["key"]: (value := pair.get("value", {})).get("stringValue") or _plain(value)
        for pair in owner.get(key) or ()
    }


def _plain(value: Json) -> Any:
    for kind, held in value.items():
        if held is None or kind == "bytesValue":
            continue
        if kind == "arrayValue":
            return [_plain(element) for element in held.get("values") or ()]
        return _attributes(held, "values") if kind == "kvlistValue" else held
    return None
