"""Measure a long run of records on several cores, each block as if there were no other."""

from collections import Counter, deque
from collections.abc import Generator, Iterable, Iterator
from functools import partial

from msgspec import Struct

from lanewatch.inputs.traces.gathering import Gathering, Measured
from lanewatch.inputs.traces.rows import Labels
from lanewatch.inputs.traces.source import Parse, Record, Tally, parsed
from lanewatch.inputs.traces.workers import in_workers

BLOCK_BYTES = 8 << 20


class Block(Struct):
    tallies: list[Tally]
    traces: list[Measured]
    last_start: int


def in_blocks(records: Iterable[Record]) -> Iterator[list[Record]]:
    block: list[Record] = []
    size = 0
    for record in records:
        block.append(record)
        if (size := size + record.size) >= BLOCK_BYTES:
            yield block
            block, size = [], 0
    if block:
        yield block


def measure_blocks(
    blocks: Iterable[list[Record]], parse: Parse, labels: Labels, ahead_bytes: int
) -> Generator[tuple[list[Record], Block, set[str]], None, None]:
    """Each with its measures, and with those of its traces that go on within `ahead_bytes`."""
    waiting: deque[tuple[list[Record], Block]] = deque()
    coming: Counter[str] = Counter()

    def oldest() -> tuple[list[Record], Block, set[str]]:
        records, block = waiting.popleft()
        coming.subtract(ids := [trace.trace_id for trace in block.traces])
        going_on = {trace_id for trace_id in ids if coming[trace_id]}
        for trace_id in set(ids) - going_on:
            del coming[trace_id]
        return records, block, going_on

    for records, block in in_workers(partial(_measure, parse, labels), blocks):
        waiting.append((records, block))
        coming.update(trace.trace_id for trace in block.traces)
        if (len(waiting) - 1) * BLOCK_BYTES >= ahead_bytes:
            yield oldest()
    while waiting:
        yield oldest()


def _measure(parse: Parse, labels: Labels, records: list[Record]) -> Block:
    gathering, tallies = Gathering(labels), []
    for record in records:
        spans, tally = parsed(record, parse)
        gathering.add(record.place, record.size, spans)
        tallies.append(tally)
    traces = [gathering.close_oldest() for _ in range(len(gathering.traces))]
    return Block(tallies, traces, gathering.last_start)
