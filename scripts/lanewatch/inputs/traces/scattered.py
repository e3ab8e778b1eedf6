"""Collect the spans of traces that lie far apart in a store, as they do in a table sorted by name.

A packed file can only be read from its start, so to go back for each batch of traces would take
quadratic time. One pass serves many batches, which wait in memory, compressed. No text is written.
"""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator

import pyarrow as pa

from lanewatch.inputs.traces.source import Source, parsed
from lanewatch.inputs.traces.spans import Span
from lanewatch.inputs.traces.state import Reading

_BATCHES_A_PASS = 16
_MOST_PASSES = 8

_Traces = list[list[Reading]]
_Found = tuple[int, int, list[Span]]
"""The place of a record, and the size and the spans of what is wanted of it."""


def in_batches(traces: _Traces, source: Source, batch_bytes: int) -> Iterator[Iterator[_Found]]:
    """For each batch of the traces, the records that are still there, with only its spans."""
    batches = list(_batches(traces, batch_bytes))
    step = max(_BATCHES_A_PASS, -(-len(batches) // _MOST_PASSES))
    for start in range(0, len(batches), step):
        yield from _one_pass(batches[start : start + step], source)


def _batches(traces: Iterable[list[Reading]], batch_bytes: int) -> Iterator[list[Reading]]:
    batch: list[Reading] = []
    size = 0
    for readings in traces:
        batch += readings
        size += sum(reading.size for reading in readings)
        if size >= batch_bytes:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _one_pass(batches: list[list[Reading]], source: Source) -> Iterator[Iterator[_Found]]:
    numbers = {each.trace_id: number for number, batch in enumerate(batches) for each in batch}
    shelves = [_Shelf() for _ in batches]
    for record in source.records_at(
        {p for batch in batches for each in batch for p in each.places}
    ):
        wanted: dict[int, list[Span]] = defaultdict(list)
        for span in (held := parsed(record, source.parse)[0]):
            if span.trace_id in numbers:
                wanted[numbers[span.trace_id]].append(span)
        for number, spans in wanted.items():
            size = record.size * len(spans) // len(held)
            shelves[number].put((record.place, size, spans))
    while shelves:
        yield shelves.pop(0).records()


class _Shelf:
    """Records in compressed memory."""

    def __init__(self) -> None:
        self._packed: list[tuple[int, bytes]] = []
        self._loose: list[bytes] = []
        self._loose_bytes = 0
        self._too_deep: list[_Found] = []

    def put(self, record: _Found) -> None:
        try:
            self._loose.append(pickle.dumps(record))
        except RecursionError:
            self._too_deep.append(record)
            return
        self._loose_bytes += len(self._loose[-1])
        if self._loose_bytes >= 1 << 20:
            block = pickle.dumps(self._loose)
            self._packed.append((len(block), pa.compress(block, "zstd", asbytes=True)))
            self._loose, self._loose_bytes = [], 0

    def records(self) -> Iterator[_Found]:
        for size, block in self._packed:
            yield from map(pickle.loads, pickle.loads(pa.decompress(block, size, "zstd")))
        yield from map(pickle.loads, self._loose)
        yield from self._too_deep
