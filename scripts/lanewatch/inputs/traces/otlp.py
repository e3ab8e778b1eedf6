"""OTLP JSON, as the SDKs, a Collector and Tempo write it. A typed decoder reads it fastest."""

from typing import Any

import msgspec

from lanewatch.inputs.traces.conventions import Kind, kind_of
from lanewatch.inputs.traces.spans import ERROR_CODES, Span, hex_id, parent_id


class _Message(msgspec.Struct, rename="camel", gc=False):
    pass


class _Value(_Message):
    string_value: str | None = None
    int_value: int | str | None = None
    double_value: float | str | None = None
    bool_value: bool | None = None
    array_value: "_Array | None" = None
    kvlist_value: "_Pairs | None" = None


class _Array(_Message):
    values: list[_Value] | None = None


class _Pair(_Message):
    key: str
    value: _Value = msgspec.field(default_factory=_Value)


class _Pairs(_Message):
    values: list[_Pair] | None = None


class _Named(_Message):
    """An event or a resource."""

    name: str = ""
    attributes: list[_Pair] | None = None


class _Status(_Message):
    code: int | str = 0


class _Span(_Message):
    trace_id: str
    span_id: str
    parent_span_id: str | None = None
    name: str | None = None
    start_time_unix_nano: int | float | str = 0
    end_time_unix_nano: int | float | str = 0
    attributes: list[_Pair] | None = None
    events: list[_Named] | None = None
    status: _Status | None = None
    dropped_attributes_count: int | str = 0
    dropped_events_count: int | str = 0


class _Scope(_Message):
    spans: list[_Span] | None = None


class _Batch(_Message):
    resource: _Named | None = None
    scope_spans: list[_Scope] | None = None
    instrumentation_library_spans: list[_Scope] | None = None


class Request(_Message):
    resource_spans: list[_Batch] | None = None
    batches: list[_Batch] | None = None


decode_request = msgspec.json.Decoder(Request).decode


def spans_of(request: Request) -> list[Span]:
    spans = []
    for batch in request.resource_spans or request.batches or ():
        resource = _attributes(batch.resource.attributes) if batch.resource else {}
        for scope in batch.scope_spans or batch.instrumentation_library_spans or ():
            spans += [_span(found, resource) for found in scope.spans or ()]
    return spans


def _span(found: _Span, resource: dict[str, Any]) -> Span:
    name, attributes = found.name or "", _attributes(found.attributes)
    span = Span(
        hex_id(found.trace_id, 32),
        hex_id(found.span_id, 16),
        parent_id(found.parent_span_id),
        name,
        int(found.start_time_unix_nano),
        int(found.end_time_unix_nano),
        found.status is not None and found.status.code in ERROR_CODES,
        found.dropped_attributes_count not in (0, "0")
        or found.dropped_events_count not in (0, "0"),
        kind_of(name, attributes),
        attributes,
        resource,
    )
    if found.events and span.kind is not Kind.OTHER:
        span.add_events((event.name, _attributes(event.attributes)) for event in found.events)
    return span


def _attributes(pairs: list[_Pair] | None) -> dict[str, Any]:
    return {pair.key: pair.value.string_value or _plain(pair.value) for pair in pairs or ()}


def _plain(value: _Value) -> Any:
    if value.int_value is not None:
        return value.int_value
    if value.array_value is not None:
        return [_plain(element) for element in value.array_value.values or ()]
    if value.kvlist_value is not None:
        return _attributes(value.kvlist_value.values)
    if value.string_value is not None:
        return value.string_value
    return value.bool_value if value.double_value is None else value.double_value
