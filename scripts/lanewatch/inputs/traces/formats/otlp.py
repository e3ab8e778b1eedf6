"""OTLP JSON, as the SDKs, a Collector and Tempo write it. Metrics may share its file."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from lanewatch.inputs.traces.formats import logs
from lanewatch.inputs.traces.spans import ERROR_CODES, Event, Json, Span, new_span

_SIGNALS = {"resourceSpans", "batches", "resourceLogs", "resourceMetrics"}


def recognises(record: Json) -> bool:
    return not _SIGNALS.isdisjoint(record)


def spans(record: Json) -> Iterator[Span]:
    for batch in record.get("resourceSpans") or record.get("batches") or ():
        resource = _attributes(batch.get("resource") or {})
        for scope in batch.get("scopeSpans") or batch.get("instrumentationLibrarySpans") or ():
            origin = resource | scope_of(scope.get("scope") or scope.get("instrumentationLibrary"))
            for found in scope.get("spans") or ():
                lost = found.get("droppedAttributesCount"), found.get("droppedEventsCount")
                events = found.get("events")
                yield new_span(
                    (found["traceId"], found["spanId"], found.get("parentSpanId")),
                    found.get("name"),
                    (found.get("startTimeUnixNano"), found.get("endTimeUnixNano")),
                    _attributes(found),
                    map(_event, events) if events else (),
                    origin,
                    is_error=(found.get("status") or {}).get("code") in ERROR_CODES,
                    has_lost_attributes=not {None, 0, "0"}.issuperset(lost),
                )
    # Some give all the messages of a call one time, and a user may say the same thing twice.
    seen: dict[tuple[str, str], int] = defaultdict(int)
    for part in _messages(record):
        seen[key := (part.span_id, part.part)] += 1
        part.part += f"-{seen[key]}"
        yield part


def _messages(record: Json) -> Iterator[Span]:
    for batch in record.get("resourceLogs") or ():
        for scope in batch.get("scopeLogs") or ():
            for log in scope.get("logRecords") or ():
                yield from logs.message(
                    (log.get("traceId"), log.get("spanId")),
                    log.get("eventName"),
                    int(log.get("timeUnixNano") or 0) or log.get("observedTimeUnixNano"),
                    _attributes(log),
                    _plain(log.get("body") or {}),
                    has_lost_attributes=bool(int(log.get("droppedAttributesCount") or 0)),
                )


def _event(event: Json) -> Event:
    return event.get("name", ""), _attributes(event)


def scope_of(scope: Json | None) -> Json:
    """The instrumentation's name and version, as attributes of the resource."""
    return {
        f"otel.scope.{key}": scope[key] for key in ("name", "version") if scope and scope.get(key)
    }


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
