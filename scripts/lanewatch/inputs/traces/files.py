"""A file or a folder of files as one log of spans."""

import re
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import IO, Any

from lanewatch.files.content import FileError
from lanewatch.files.follow import Bookmark, Follower, RecordError, Records
from lanewatch.files.frames import FRAME, Frames
from lanewatch.files.json_records import JsonRecords, checked_json, parse_json
from lanewatch.files.tables import open_table
from lanewatch.inputs.traces.formats import spans_in
from lanewatch.inputs.traces.source import Parse, Record, Tally
from lanewatch.inputs.traces.spans import Span

HOW_TO_EXPORT = "docs/exports.md says how to export traces from each product."
_UNKNOWN = "holds no spans in a shape that lanewatch knows"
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


class TraceFiles(Follower):
    def __init__(self, path: Path, known: list[Bookmark], next_number: int) -> None:
        super().__init__(path, known, next_number)
        self.parse: Parse = _spans_of
        self._reasons: dict[int, str] = {}
        self._has_trace_rows = False

    def _open(self, path: Path) -> AbstractContextManager[IO[bytes]]:
        return open_table(path, _COLUMNS)

    def _split(self, file: IO[bytes], path: Path) -> Records:
        head = file.read(_HEAD_BYTES)
        file.seek(0)
        if FRAME.match(head) or _BARE_REQUEST.match(head):
            from lanewatch.inputs.traces.formats.protobuf import parse_request

            return Frames(file, parse_request)
        super()._split(file, path)  # It refuses a binary file.
        return JsonRecords(file, checked_json)

    def new_records(self) -> Iterator[Record]:
        return map(Record._make, self.new_values())

    def count(self, place: int, tally: Tally) -> None:
        mark = self.bookmark_at(place)
        mark.span_count += tally.spans
        mark.bad_records += tally.error is not None
        self._has_trace_rows |= tally.has_trace_row
        if isinstance(tally.error, RecordError):
            self._reasons[mark.number] = str(tally.error)

    def finish(self) -> None:
        for mark in self.bookmarks:
            # A file with no stamp is still being written, and will be opened again.
            if mark.bad_records and mark.stamp and not (mark.span_count or mark.problem):
                mark.problem = self._reasons.get(mark.number, _UNKNOWN)
        has_spans = any(mark.span_count for mark in (*self._known, *self.bookmarks))
        if self._has_trace_rows and not has_spans:
            problem = "holds Langfuse's traces without their observations, which are the calls"
            raise FileError(self._root, problem, f"Export those too: {HOW_TO_EXPORT}")

    def records_at(self, places: Collection[int]) -> Iterator[Record]:
        return map(Record._make, self.values_at(places))


def _spans_of(content: Any) -> list[Span]:
    try:
        return spans_in(parse_json(content) if isinstance(content, bytes) else content)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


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
