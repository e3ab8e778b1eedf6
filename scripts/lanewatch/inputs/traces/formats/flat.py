"""A span with snake_case fields and its attributes as an object, as Python's SDK prints it."""

from collections.abc import Iterator

from lanewatch.inputs.traces.formats import logs, otlp
from lanewatch.inputs.traces.formats.columns import mapping
from lanewatch.inputs.traces.spans import ATTRIBUTE_LIMIT, ERROR_CODES, Json, Span, new_span
from lanewatch.inputs.traces.values import decoded


def recognises(record: Json) -> bool:
    return "span_id" in record or "context" in record


def spans(record: Json, export: str | None = None) -> Iterator[Span]:
    ids = record.get("context") or record
    attributes = dict(decoded(record.get("attributes")) or {})
    if "body" in record:  # A log record has the ids of its span.
        name, time = record.get("event_name"), record.get("timestamp")
        yield from logs.message(
            (ids["trace_id"], ids["span_id"]), name, time, attributes, record["body"]
        )
        return
    status = record.get("status") or record.get("status_code")
    if isinstance(status, dict):
        status = status.get("code", status.get("status_code"))
    resource: Json = decoded(record.get("resource")) or {}
    scope = record.get("scope") or record.get("instrumentation_scope") or {}
    parent = record.get("parent_span_id") or record.get("parent_id")
    events = decoded(record.get("events")) or record.get("span_events") or ()
    # These formats need not say that attributes were dropped, so a full span may have lost some.
    is_full = max(len(attributes), len(events)) >= ATTRIBUTE_LIMIT
    yield new_span(
        (ids["trace_id"], ids["span_id"], parent or mapping(record.get("parent")).get("span_id")),
        record.get("name"),
        [record.get(key) or record.get(f"{key}_unix_nano") for key in ("start_time", "end_time")],
        attributes,
        ((event.get("name") or "", event.get("attributes") or {}) for event in events),
        resource.get("attributes", resource) | otlp.scope_of(mapping(scope)),
        is_error=status in (*ERROR_CODES, "error"),
        has_lost_attributes=is_full or bool(record.get("dropped_attributes_count")),
        export=export,
    )
