"""Gather the spans of a source into traces, in bounded memory, and keep a reading of each."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from lanewatch.inputs.traces.assembly import assemble
from lanewatch.inputs.traces.conventions import ANY, Kind
from lanewatch.inputs.traces.coverage import set_aside
from lanewatch.inputs.traces.rows import Labels, rows_of
from lanewatch.inputs.traces.scattered import in_batches
from lanewatch.inputs.traces.source import Record, Source
from lanewatch.inputs.traces.spans import Span
from lanewatch.inputs.traces.state import MEASURED, READINGS, Reading, State

WINDOW_BYTES = 32 << 20
"""A trace is closed once this much has gone by without a span of it. It may be opened again."""


@dataclass(slots=True)
class _Gathered:
    spans: dict[str, Span] = field(default_factory=dict)
    places: set[int] = field(default_factory=set)
    size: int = 0
    last_seen: int = 0


class Reader:
    def __init__(self, state: State, labels: Labels, progress: Callable[[str], None]) -> None:
        self._state = state
        self._labels = labels
        self._progress = progress
        self._next_reading = state.next_reading()
        self._bytes_read = 0
        self._last_start = 0

    def read(self, source: Source) -> None:
        first_reading = self._next_reading
        gathering: OrderedDict[str, _Gathered] = OrderedDict()
        for record in source.new_records():
            self._gather(record, gathering)
            while gathering:
                oldest = next(iter(gathering.values()))
                if oldest.last_seen > self._bytes_read - WINDOW_BYTES:
                    break
                self._keep(*gathering.popitem(last=False))
        while gathering:
            self._keep(*gathering.popitem(last=False))

        self._state.forget(list(self._unite(self._state.divided_traces(first_reading), source)))

    def _unite(self, traces: Iterable[list[Reading]], source: Source) -> Iterator[int]:
        """Read each trace again as a whole. Gives the readings that then add nothing."""
        apart: dict[str, list[Reading]] = {}
        for *earlier, latest in traces:
            if len(covered := _covered(earlier, latest.span_ids)) == len(earlier):
                yield from covered
            else:
                apart[latest.trace_id] = [*earlier, latest]
        for records in in_batches(list(apart.values()), source, 2 * WINDOW_BYTES):
            gathering: OrderedDict[str, _Gathered] = OrderedDict()
            for record in records:
                self._gather(record, gathering)
            for trace_id, trace in gathering.items():
                yield from _covered(apart[trace_id], _held(trace.spans))
                self._keep(trace_id, trace)

    def _gather(self, record: Record, gathering: OrderedDict[str, _Gathered]) -> None:
        self._bytes_read += record.size
        trace_id, trace = None, _Gathered()
        for span in record.spans:
            if span.trace_id != trace_id:
                trace_id = span.trace_id
                trace = gathering.setdefault(trace_id, _Gathered())
                gathering.move_to_end(trace_id)
                trace.places.add(record.place)
                trace.last_seen = self._bytes_read
            if span.kind is Kind.OTHER and not span.part:
                output = () if span.parent_id else ANY.result  # A root may have the turn's answer.
                set_aside(span, (*self._labels.attributes, *output))
            self._last_start = max(self._last_start, span.start)
            key = span.span_id + span.part
            if key not in trace.spans or _rank(span) >= _rank(trace.spans[key]):
                trace.spans[key] = span
            trace.size += record.size // len(record.spans)
        self._progress(f"traces: {self._bytes_read / 1e6:,.0f} MB read")

    def _keep(self, trace_id: str, trace: _Gathered) -> None:
        reading = self._next_reading
        self._next_reading += 1
        held, spans = _held(trace.spans), assemble(trace.spans.values())
        for span in spans.values():
            span.is_at_edge = bool(span.export) and span.end > self._last_start
        try:
            rows = list(rows_of(spans, self._labels)) if spans else []
        except RecursionError:  # A value is nested too deeply to be read.
            for span in spans.values():
                span.keep_only_names()
            rows = list(rows_of(spans, self._labels))
        for role, row in rows:
            self._state.add(MEASURED[role], row | {"reading": reading})
        whole = Reading(reading, trace_id, trace.size, held, list(trace.places))
        self._state.add(READINGS, whole._asdict())


def _held(records: dict[str, Span]) -> list[str]:
    """A whole copy of an exported span counts twice, so that no poorer copy can stand for it."""
    return [*records, *(f"{key}+" for key, s in records.items() if s.export and not s.left_out)]


def _rank(span: Span) -> tuple[int, int]:
    return span.revision, -len(span.left_out)


def _covered(readings: list[Reading], span_ids: Iterable[str]) -> list[int]:
    known = set(span_ids)
    return [each.reading for each in readings if known.issuperset(each.span_ids)]
