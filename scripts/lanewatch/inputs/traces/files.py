"""A file or a folder of files as one log of spans, of which only the new bytes are read."""

import codecs
import gzip
import hashlib
import json
import re
import zlib
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

from lanewatch.inputs.stores.faults import ForbiddenStoreError
from lanewatch.inputs.traces.formats import UnknownShapeError, spans_in, spans_in_line
from lanewatch.inputs.traces.source import Bookmark, Record

HOW_TO_EXPORT = (
    "Export traces as OTLP JSON: in a Collector, use the `file` exporter with `format: json` and no"
    " `compression`."
)
_BINARY = "is binary, as protobuf and compressed frames are"
_UNKNOWN = "holds no spans in a shape that lanewatch knows"
_DAMAGED = "is damaged or cut off"

_File = gzip.GzipFile | BinaryIO
_OFFSET_BITS = 40
_TAIL_BYTES = 4096
_SHORT_LINE = 8
_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_NOT_BLANK = re.compile(r"\S")
_TRACE_KEYS = re.compile(
    r'"(?:resourceSpans|scopeSpans|instrumentationLibrarySpans|spanID)"\s*:'
    r'|"span_id"\s*:[^{]*"start_time\w*"\s*:[^{]*(?:\{[^{]*)?"attributes"\s*:\s*\{'
)
_PROTOBUF = re.compile(
    rb"(?:\0...)?\n.{1,4}\n.{0,2000}?\n\x0cservice\.name\x12|\0...\x28\xb5\x2f\xfd", re.DOTALL
)
"""A request, bare or behind its length, or a frame that a Collector compressed with zstd."""
_DECODER = json.JSONDecoder()


class TraceFiles:
    def __init__(self, path: Path, known: list[Bookmark], next_number: int) -> None:
        self._root = path
        self._known = known
        self._next_number = next_number
        self.bookmarks: list[Bookmark] = []

    def new_records(self) -> Iterator[Record]:
        stamps = {str(path): _stamp(path) for path in files_in(self._root)}
        self.bookmarks = [mark for mark in self._known if stamps.get(mark.path) == mark.stamp]
        done = {mark.path for mark in self.bookmarks}
        movable = {mark.first_digest: mark for mark in self._known if mark.path not in done}
        for path in (path for path in stamps if path not in done):
            mark = Bookmark(path, self._next_number, stamps[path])
            self._next_number += 1
            try:
                with _open(Path(path)) as file:
                    yield from _new_records(file, mark, movable)
            except (
                FileNotFoundError
            ):  # It was rotated away just now, and is read under its new name.
                continue
            except PermissionError:
                raise ForbiddenStoreError(Path(path)) from None
            except EOFError:  # The rest of a gzip file is still to be written.
                mark.problem = None if mark.span_count else _DAMAGED
            except (gzip.BadGzipFile, zlib.error):
                mark.problem = _DAMAGED
            self.bookmarks.append(mark)

    def records_at(self, places: Collection[int]) -> Iterator[Record]:
        marks = {mark.number: mark for mark in self.bookmarks}
        for number, wanted in groupby(sorted(places), key=lambda place: place >> _OFFSET_BITS):
            if mark := marks.get(number):
                try:
                    yield from _records_at(replace(mark), list(wanted))
                except (OSError, EOFError, zlib.error):
                    continue


def files_in(root: Path) -> list[Path]:
    """Whatever they are called, but for hidden ones."""
    if not root.is_dir():
        return [root]
    found = (path for path in root.rglob("*") if path.is_file())
    return sorted(path for path in found if "/." not in f"/{path.relative_to(root).as_posix()}")


def looks_like_traces(path: Path) -> bool:
    """Protobuf counts too, so that whoever exported it is told how to export JSON."""
    try:
        with _open(path) as file:
            start = file.read(16 * _TAIL_BYTES)
    except (OSError, EOFError, zlib.error):
        return False
    if _PROTOBUF.match(start):
        return True
    text = start.decode(json.detect_encoding(start), errors="replace")
    return _TRACE_KEYS.search(text) is not None


def _stamp(path: Path) -> str:
    try:
        status = path.stat()
    except FileNotFoundError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"


def _open(path: Path) -> _File:
    with path.open("rb") as file:
        is_gzip = file.read(2) == b"\x1f\x8b"
    return gzip.open(path) if is_gzip else path.open("rb", buffering=1 << 20)


def _new_records(file: _File, mark: Bookmark, movable: dict[str, Bookmark]) -> Iterator[Record]:
    start = file.read(_TAIL_BYTES)
    file.seek(0)
    if not start.startswith(_UTF_16) and re.search(rb"[\x01-\x08\x10-\x1a]", start):
        mark.problem = _BINARY
        return
    first_line = next((line.strip() for line in file if line.strip(b"\xef\xbb\xbf \r\n")), b"")
    file.seek(0)
    has_no_lines = start.startswith(_UTF_16) or b"\r" in first_line
    if has_no_lines or first_line.endswith((b"{", b"[", b",")):
        yield from _documents(file, mark)
        if has_no_lines or mark.span_count or len(first_line) < _SHORT_LINE:
            return
        mark.bad_records, mark.problem = 0, None  # It was a line that is cut off at a bracket.
        file.seek(0)

    mark.first_digest = _digest(first_line)
    old = movable.get(mark.first_digest)
    if old and _tail_digest(file, old.position) == old.last_digest:
        del movable[mark.first_digest]
        mark.number, mark.position, mark.last_digest = old.number, old.position, old.last_digest
        mark.span_count, mark.bad_records = old.span_count, old.bad_records
    file.seek(mark.position)
    yield from _lines(file, mark)
    mark.last_digest = _tail_digest(file, mark.position)
    if mark.bad_records and not mark.span_count:
        mark.problem = _UNKNOWN


def _lines(file: _File, mark: Bookmark) -> Iterator[Record]:
    for line in file:
        place = mark.number << _OFFSET_BITS | mark.position
        try:
            record = Record(place, len(line), spans_in_line(line))
        except UnknownShapeError:
            mark.bad_records += 1
        except (ValueError, RecursionError):
            if not line.endswith(b"\n") and line.lstrip(b"\xef\xbb\xbf ")[:1] in b"{[":
                return  # The rest of the last line is still to be written.
            mark.bad_records += 1
        else:
            mark.span_count += len(record.spans)
            yield record
        mark.position += len(line)


def _documents(file: _File, mark: Bookmark) -> Iterator[Record]:
    """JSON that is spread over lines has no place to resume from, so it is read whole."""
    content = file.read()
    text = content.decode(json.detect_encoding(content), errors="replace")
    position = 0
    while start := _NOT_BLANK.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
            spans = spans_in(value)
        except UnknownShapeError:
            mark.bad_records += 1
            continue
        except (ValueError, RecursionError):
            mark.problem = _DAMAGED if start[0] in "{[" else _UNKNOWN
            return
        mark.span_count += len(spans)
        yield Record(mark.number << _OFFSET_BITS, position - start.start(), spans)
    if mark.bad_records and not mark.span_count:
        mark.problem = _UNKNOWN


def _records_at(mark: Bookmark, places: list[int]) -> Iterator[Record]:
    with _open(Path(mark.path)) as file:
        if not mark.first_digest:
            yield from _documents(file, mark)
            return
        for place in places:
            file.seek(place % (1 << _OFFSET_BITS))
            try:
                line = file.readline()
                yield Record(place, len(line), spans_in_line(line))
            except (ValueError, RecursionError):
                continue


def _tail_digest(file: _File, position: int) -> str:
    file.seek(max(position - _TAIL_BYTES, 0))
    return _digest(file.read(min(position, _TAIL_BYTES)))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
