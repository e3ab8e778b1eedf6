"""A file or a folder of files as one log of spans."""

import re
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import IO

from lanewatch.files.content import FileError
from lanewatch.files.follow import Bookmark, Follower, RecordError, Records
from lanewatch.files.frames import FRAME, Frames
from lanewatch.files.json_records import JsonRecords
from lanewatch.files.tables import open_table
from lanewatch.inputs.traces.formats import spans_in
from lanewatch.inputs.traces.source import Record
from lanewatch.inputs.traces.spans import Span

HOW_TO_EXPORT = "docs/exports.md says how to export traces from each product."
_COLUMNS = ("trace_id", "traceid", "run_type", "bookmarked")
"""A CSV file of spans, runs or traces has one of these."""
_HEAD_BYTES = 65_536
_STRANGE_RECORDS = 500
_BARE_REQUEST = re.compile(
    rb"\n[\x80-\xff]{0,3}.(?:\n[\x80-\xff]{0,2}.\n.{1,3}\n.[\w.-]+|\n\0|)\x12", re.S
)
_TELLTALE = re.compile(
    rb'"(?:resourceSpans|scopeSpans|spanID|ParentSpanId|exportSource|parentObservationId)"\s*:'
    rb'|"span_id"\s*:[^{]{0,999}"start_time\w*"\s*:.{0,999}?"attributes"\s*:\s*\{'
    rb'|\A\[?"?[\d :.-]{29}"?[\t,] ?"?[0-9a-f]{32}"?[\t,] ?"?[0-9a-f]{16}\b'
    rb'|\x07TraceId\x06String|"TraceId", "SpanId"',
    re.DOTALL,
)
"""JSON that is cut off or wrapped in an unknown way, a manifest of Langfuse's, or a dump of
ClickHouse's that is binary or has no header."""


class TraceFiles(Follower[Span]):
    def __init__(self, path: Path, known: list[Bookmark], next_number: int) -> None:
        unknown = "holds no spans in a shape that lanewatch knows"
        super().__init__(path, known, next_number, spans_in, unknown)

    def _open(self, path: Path) -> AbstractContextManager[IO[bytes]]:
        return open_table(path, _COLUMNS)

    def _split(self, file: IO[bytes], path: Path) -> Records:
        head = file.read(_HEAD_BYTES)
        file.seek(0)
        if FRAME.match(head) or _BARE_REQUEST.match(head):
            from lanewatch.inputs.traces.formats.protobuf import parse_request

            return Frames(file, parse_request)
        return super()._split(file, path)

    def _count(self, items: list[Span]) -> int:
        return sum(not span.part for span in items)

    def new_records(self) -> Iterator[Record]:
        has_trace_rows = False
        for record in map(Record._make, self.new_items()):
            has_trace_rows = has_trace_rows or any(not span.span_id for span in record.spans)
            yield record
        if has_trace_rows and not any(mark.span_count for mark in (*self._known, *self.bookmarks)):
            problem = "holds Langfuse's traces without their observations, which are the calls"
            raise FileError(self._root, problem, f"Export those too: {HOW_TO_EXPORT}")

    def records_at(self, places: Collection[int]) -> Iterator[Record]:
        return map(Record._make, self.items_at(places))


def holds_traces(path: Path) -> bool:
    """Traces that cannot be read count too, so that whoever exported them is told why."""
    with suppress(FileError), open_table(path, _COLUMNS) as file:
        head = file.read(_HEAD_BYTES)
        if _TELLTALE.search(head) or FRAME.match(head) or _BARE_REQUEST.match(head):
            return True
        file.seek(0)
        strange = 0
        for record in JsonRecords(file):
            try:
                spans = spans_in(record.value)
            except RecordError:
                return True
            except ValueError:
                strange += 1
            else:
                # A row of a log may have the ids of a span too, and nothing else of one.
                if any(s.export or (s.start and (s.attributes or s.resource)) for s in spans):
                    return True
                strange += len(spans)
            if strange > _STRANGE_RECORDS:
                break
    return False
