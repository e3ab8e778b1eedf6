"""A file or a folder of files as one log of spans."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from lanewatch.files.content import FileError
from lanewatch.files.follow import Bookmark, Follower
from lanewatch.files.json_records import JsonRecords, open_json
from lanewatch.inputs.traces.formats import spans_in
from lanewatch.inputs.traces.source import Record
from lanewatch.inputs.traces.spans import Span

HOW_TO_EXPORT = (
    "Export traces as OTLP JSON: in a Collector, use the `file` exporter with `format: json` and no"
    " `compression`."
)
_HEAD_BYTES = 65_536
_STRANGE_RECORDS = 500
_TELLTALE = re.compile(
    rb"\A(?:\0...)?\n.{1,4}\n.{0,2000}?\n\x0cservice\.name\x12|\A\0...\x28\xb5\x2f\xfd"
    rb'|"(?:resourceSpans|scopeSpans|spanID)"\s*:'
    rb'|"span_id"\s*:[^{]{0,999}"start_time\w*"\s*:.{0,999}?"attributes"\s*:\s*\{',
    re.DOTALL,
)
"""Protobuf, bare or behind its length, a Collector's zstd frame, or JSON, even if it is cut
off or wrapped in an unknown way."""


class TraceFiles(Follower[Span]):
    def __init__(self, path: Path, known: list[Bookmark], next_number: int) -> None:
        unknown = "holds no spans in a shape that lanewatch knows"
        super().__init__(path, known, next_number, spans_in, unknown)

    def new_records(self) -> Iterator[Record]:
        return map(Record._make, self.new_items())

    def records_at(self, places: Collection[int]) -> Iterator[Record]:
        return map(Record._make, self.items_at(places))


def holds_traces(path: Path) -> bool:
    """Traces that cannot be read count too, so that whoever exported them is told why."""
    with suppress(FileError), open_json(path) as file:
        if _TELLTALE.search(file.read(_HEAD_BYTES)):
            return True
        file.seek(0)
        strange = 0
        for record in JsonRecords(file):
            try:
                spans = spans_in(record.value)
            except ValueError:
                strange += 1
            else:
                # A row of a log may have the ids of a span too, and nothing else of one.
                if any(span.start and (span.attributes or span.resource) for span in spans):
                    return True
                strange += len(spans)
            if strange > _STRANGE_RECORDS:
                break
    return False
