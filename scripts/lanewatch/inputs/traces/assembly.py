"""Put together what an export keeps apart, once all the records of a trace are at hand."""

from collections import Counter
from collections.abc import Collection

from lanewatch.inputs.traces.conventions import ANY, CHOICE_EVENTS, MESSAGE_EVENTS, Kind
from lanewatch.inputs.traces.spans import Json, Span
from lanewatch.inputs.traces.values import first

_Spans = dict[str, Span]
_FALLBACKS = {"service.name": "export.stack", "service.version": "export.version"}
_OF_THE_TRACE = ("langfuse", "langsmith")
"""In these exports a span may leave its service, version and session to the rest of its trace."""


def assemble(records: Collection[Span]) -> _Spans:
    """The spans of one trace by their ids, each with its parts."""
    spans = {span.span_id: span for span in records if not span.part}
    parts = sorted((span for span in records if span.part), key=lambda part: part.start)
    _add_parts(spans, [part for part in parts if part.span_id in spans])
    exports = {span.export for span in spans.values()}
    if not exports.isdisjoint(_OF_THE_TRACE):
        _share_resource(spans, [part for part in parts if not part.span_id])
    if "langfuse" in exports:
        _unmake_wrappers(spans)
    names_others = any(
        part.span_id not in spans if part.span_id else part.children > len(spans) for part in parts
    )
    if names_others or any(exports):
        _mark_gaps(spans, names_others)
    return spans


def _add_parts(spans: _Spans, parts: list[Span]) -> None:
    logged: dict[Span, Json] = {}
    for part in parts:
        span = spans[part.span_id]
        span.has_lost_attributes |= part.has_lost_attributes
        if part.export:  # The end of a run.
            span.attributes |= part.attributes
            span.end, span.is_error = part.end or span.end, span.is_error or part.is_error
            span.resource = {**span.resource, **part.resource}
            span.left_out = tuple(gap for gap in span.left_out if gap in part.left_out)
            continue
        gathered = logged.setdefault(span, {})
        for key, value in part.attributes.items():
            if key in (MESSAGE_EVENTS, CHOICE_EVENTS):
                gathered.setdefault(key, []).extend(value)
            else:
                gathered[key] = value
    for span, gathered in logged.items():
        # The reply is logged last, so without it some of the input may be still to come.
        is_unfinished = MESSAGE_EVENTS in gathered and CHOICE_EVENTS not in gathered
        has_own_input = first(span.attributes, ANY.messages) is not None
        span.has_lost_attributes |= is_unfinished and not (span.is_error or has_own_input)
        span.attributes = gathered | span.attributes


def _share_resource(spans: _Spans, of_trace: list[Span]) -> None:
    """The trace's own row comes first, and then its spans in the order of their start."""
    shared: Json = {}
    ordered = sorted(spans.values(), key=lambda span: (span.start, span.span_id))
    for span in (*of_trace, *ordered):
        for key in span.resource if span.part else (*_FALLBACKS, *_FALLBACKS.values()):
            if key in span.resource:
                shared.setdefault(key, span.resource[key])
    shared = {key: shared[other] for key, other in _FALLBACKS.items() if other in shared} | shared
    for span in ordered:
        span.resource = shared | dict(span.resource)


def _unmake_wrappers(spans: _Spans) -> None:
    """Langfuse calls some spans generations that name no model and only hold such calls."""
    models = [span for span in spans.values() if span.kind is Kind.MODEL]
    around: set[str] = set()
    for span in models:
        while span.parent_id in spans and span.parent_id not in around:
            around.add(span.parent_id)
            span = spans[span.parent_id]
    for span in models:
        if span.span_id in around and not first(span.attributes, ANY.model):
            span.kind = Kind.OTHER


def _mark_gaps(spans: _Spans, names_others: bool) -> None:
    """Say which spans lack a parent or a child, as they do after a filter or a missed page."""
    children = Counter(span.parent_id for span in spans.values())
    tops = sum(span.parent_id not in spans for span in spans.values())
    for span in spans.values():
        is_top, is_run = span.parent_id not in spans, span.export == "langsmith"
        # One tree below an unknown parent is a service that another one called.
        is_whole_tree = tops == 1 and span.span_id in children and not is_run
        if (
            (is_top and names_others)
            or (is_top and span.parent_id and not is_whole_tree)
            or span.children > children[span.span_id]
            or (is_run and not span.end)  # It was still running.
        ):
            span.left_out += ("spans",)
        span.end = span.end or span.start
