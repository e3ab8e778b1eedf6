"""Read the new records of a source, in bounded memory, and keep a reading of each trace."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import chain, groupby, islice

from lanewatch.inputs.load.names import Names
from lanewatch.inputs.traces import blocks
from lanewatch.inputs.traces.gathering import Gathering, Measured
from lanewatch.inputs.traces.naming import kept_name
from lanewatch.inputs.traces.rows import Labels
from lanewatch.inputs.traces.scattered import in_batches
from lanewatch.inputs.traces.source import Record, Source, parsed
from lanewatch.inputs.traces.state import MEASURED, READINGS, Reading, State
from lanewatch.inputs.traces.workers import worker_count

WINDOW_BYTES = 32 << 20
"""A trace is closed once this much has gone by without a span of it. It may be opened again."""
_FEWEST_BLOCKS = 6
"""Fewer are measured here before workers would have paid for their start."""


class Reader:
    def __init__(
        self, state: State, labels: Labels, names: Names, progress: Callable[[str], None]
    ) -> None:
        self._state, self._labels, self._names = state, labels, names
        self._progress = progress
        self._next_reading = state.next_reading()
        self._gathering = Gathering(labels)

    def read(self, source: Source) -> None:
        first_reading = self._next_reading
        # A document that is larger than a block is read alone, to bound the memory.
        for is_large, records in groupby(source.new_records(), _is_large):
            self._read_run(records, source, is_alone=is_large or worker_count() < 2)
        source.finish()
        while self._gathering.traces:
            self._keep(self._gathering.close_oldest())
        self._state.forget(list(self._unite(self._state.divided_traces(first_reading), source)))

    def _read_run(self, records: Iterator[Record], source: Source, *, is_alone: bool) -> None:
        run = blocks.in_blocks(records)
        head = [] if is_alone else list(islice(run, _FEWEST_BLOCKS))
        if len(head) == _FEWEST_BLOCKS:
            self._read_in_workers(chain(head, run), source)
        else:
            self._read_here(chain(*head, records), source)

    def _read_here(self, records: Iterable[Record], source: Source) -> None:
        for record in records:
            spans, tally = parsed(record, source.parse)
            source.count(record.place, tally)
            self._gathering.add(record.place, record.size, spans)
            self._close_quiet_traces()

    def _read_in_workers(self, run: Iterable[list[Record]], source: Source) -> None:
        """The few traces that need more than their own block are gathered and measured here."""
        gathering = self._gathering
        measured = blocks.measure_blocks(run, source.parse, self._labels, WINDOW_BYTES)
        with closing(measured):
            for records, block, torn in measured:
                places: set[int] = set()
                for trace in block.traces:
                    if trace.is_at_edge or trace.trace_id in gathering.traces:
                        torn.add(trace.trace_id)
                    if trace.trace_id in torn:
                        places.update(trace.places)
                    else:
                        self._keep(trace)
                for record, tally in zip(records, block.tallies, strict=True):
                    source.count(record.place, tally)
                    spans = parsed(record, source.parse)[0] if record.place in places else []
                    gathering.add(record.place, record.size, spans, only=torn)
                gathering.last_start = max(gathering.last_start, block.last_start)
                self._close_quiet_traces()

    def _close_quiet_traces(self) -> None:
        while self._gathering.has_quiet_trace(WINDOW_BYTES):
            self._keep(self._gathering.close_oldest())
        self._say_how_far()

    def _unite(self, traces: Iterable[list[Reading]], source: Source) -> Iterator[int]:
        """Read each trace again as a whole. Gives the readings that then add nothing."""
        apart: dict[str, list[Reading]] = {}
        for *earlier, latest in traces:
            if len(covered := _covered(earlier, latest.span_ids)) == len(earlier):
                yield from covered
            else:
                apart[latest.trace_id] = [*earlier, latest]
        for batch in in_batches(list(apart.values()), source, 2 * WINDOW_BYTES):
            for place, size, spans in batch:
                self._gathering.add(place, size, spans)
                self._say_how_far()
            while self._gathering.traces:
                self._keep(trace := self._gathering.close_oldest())
                yield from _covered(apart[trace.trace_id], trace.span_ids)

    def _keep(self, trace: Measured) -> None:
        reading = self._next_reading
        self._next_reading += 1
        for role, row in trace.rows:
            row["reading"] = reading
            if "claim" in row:
                row["lane"] = kept_name(row.pop("claim"), self._names)
            self._state.add(MEASURED[role], row)
        whole = Reading(reading, trace.trace_id, trace.size, trace.span_ids, trace.places)
        self._state.add(READINGS, whole._asdict())

    def _say_how_far(self) -> None:
        self._progress(f"traces: {self._gathering.bytes_read / 1e6:,.0f} MB read")


def _is_large(record: Record) -> bool:
    return record.size > blocks.BLOCK_BYTES


def _covered(readings: list[Reading], span_ids: Iterable[str]) -> list[int]:
    known = set(span_ids)
    return [each.reading for each in readings if known.issuperset(each.span_ids)]
