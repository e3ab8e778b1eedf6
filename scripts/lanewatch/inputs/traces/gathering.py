"""Gather spans by their trace, and measure each trace. Nothing here depends on the state."""

from collections import OrderedDict
from collections.abc import Container

from msgspec import Struct

from lanewatch.inputs.traces.assembly import assemble
from lanewatch.inputs.traces.conventions import ANY, Kind
from lanewatch.inputs.traces.coverage import set_aside
from lanewatch.inputs.traces.rows import Labels, Row, rows_of
from lanewatch.inputs.traces.spans import Span


class Measured(Struct):
    """The spans of one trace that were in memory together, and the rows that they give."""

    trace_id: str
    size: int
    span_ids: list[str]
    places: list[int]
    rows: list[tuple[str, Row]]
    is_at_edge: bool
    """Its rows would be others if a span had begun later than all that were read."""


class _Gathered(Struct):
    spans: dict[str, Span] = {}
    places: set[int] = set()
    size: int = 0
    last_seen: int = 0


class Gathering:
    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self.traces: OrderedDict[str, _Gathered] = OrderedDict()
        """The one that was seen last comes last."""
        self.bytes_read = 0
        self.last_start = 0

    def add(
        self, place: int, size: int, spans: list[Span], only: Container[str] | None = None
    ) -> None:
        """The spans of one record, or those of them that belong to `only` these traces."""
        self.bytes_read += size
        trace_id = None
        for span in spans:
            if only is not None and span.trace_id not in only:
                continue
            if span.trace_id != trace_id:
                trace_id = span.trace_id
                trace = self.traces.setdefault(trace_id, _Gathered())
                self.traces.move_to_end(trace_id)
                trace.places.add(place)
                trace.last_seen = self.bytes_read
            if span.kind is Kind.OTHER and not span.part:
                output = () if span.parent_id else ANY.result  # A root may have the turn's answer.
                set_aside(span, self._labels.attributes + output)
            if span.start > self.last_start:
                self.last_start = span.start
            key = span.span_id + span.part
            if key not in trace.spans or _rank(span) >= _rank(trace.spans[key]):
                trace.spans[key] = span
            trace.size += size // len(spans)

    def has_quiet_trace(self, for_bytes: int) -> bool:
        oldest = next(iter(self.traces.values()), None)
        return oldest is not None and oldest.last_seen <= self.bytes_read - for_bytes

    def close_oldest(self) -> Measured:
        trace_id, trace = self.traces.popitem(last=False)
        held, spans = _held(trace.spans), assemble(trace.spans.values())
        at_edge = [span for span in spans.values() if span.export and span.end > self.last_start]
        for span in at_edge:
            span.is_at_edge = True
        try:
            rows = list(rows_of(spans, self._labels)) if spans else []
        except RecursionError:  # A value is nested too deeply to be read.
            for span in spans.values():
                span.keep_only_names()
            rows = list(rows_of(spans, self._labels))
        return Measured(trace_id, trace.size, held, list(trace.places), rows, bool(at_edge))


def _held(records: dict[str, Span]) -> list[str]:
    """A whole copy of an exported span counts twice, so that no poorer copy can stand for it."""
    return [*records, *[f"{key}+" for key, s in records.items() if s.export and not s.left_out]]


def _rank(span: Span) -> tuple[int, int]:
    return span.revision, -len(span.left_out)
