"""A span with snake_case fields and its attributes as an object, as Python's SDK prints it."""

from collections.abc import Iterator

from lanewatch.inputs.traces.spans import ATTRIBUTE_LIMIT, ERROR_CODES, Json, Span, new_span


def recognises(record: Json) -> bool:
    return "span_id" in record or "context" in record


def spans(record: Json) -> Iterator[Span]:
    ids = record.get("context") or record
    attributes = dict(record.get("attributes") or {})
    status = record.get("status")
    if isinstance(status, dict):
        status = status.get("code", status.get("status_code"))
    resource: Json = record.get("resource") or {}
    events = record.get("events") or record.get("span_events") or ()
    # These formats need not say that attributes were dropped, so a full span may have lost some.
    is_full = max(len(attributes), len(events)) >= ATTRIBUTE_LIMIT
    yield new_span(
        (ids["trace_id"], ids["span_id"], record.get("parent_span_id") or record.get("parent_id")),
        record.get("name"),
        [record.get(key) or record.get(f"{key}_unix_nano") for key in ("start_time", "end_time")],
        attributes,
        ((event.get("name") or "", event.get("attributes") or {}) for event in events),
        resource.get("attributes", resource),
        is_error=status in ERROR_CODES,
        has_lost_attributes=is_full or bool(record.get("dropped_attributes_count")),
    )
