"""Follow a folder of JSON files that grow, rotate and are packed, and read only their new bytes."""

import hashlib
import re
import time
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import IO, Any

from lanewatch.files.content import BLOCK_BYTES, CutOffError, FileError
from lanewatch.files.find import files_in
from lanewatch.files.frames import Frames
from lanewatch.files.json_records import Fault, JsonRecords, open_json

WRITING_SECONDS = 3600
"""A file that ends in the middle of a record is waited for this long after its last change."""

Records = JsonRecords | Frames
_OFFSET_BITS = 40
_EDGE_BYTES = 4096
_CONTROL = re.compile(rb"[\x01-\x06\x10-\x19]")


class RecordError(ValueError):
    """A record of a known kind cannot be read. The text says why, and quotes none of it."""


@dataclass
class Bookmark:
    """How far one file or database has been read."""

    path: str
    number: int
    """It stays with the content when a file is renamed or packed."""
    stamp: str = ""
    """The size and time of the file, which tell whether to open it at all."""
    position: int = 0
    first_digest: str = ""
    last_digest: str = ""
    """Of what lies just before `position`. If that changes, the file is read from its start."""
    span_count: int = 0
    bad_records: int = 0
    problem: str | None = None


class Follower:
    """Gives each record's place, its size and its value, which is None if it is broken.

    Whoever reads the values counts them, in the bookmark of their place.
    """

    def __init__(self, root: Path, known: list[Bookmark], next_number: int) -> None:
        self._root, self._known, self._number = root, known, next_number
        self._opened: dict[int, Bookmark] = {}
        self.bookmarks: list[Bookmark] = []

    def bookmark_at(self, place: int) -> Bookmark:
        return self._opened[file_number(place)]

    def new_values(self) -> Iterator[tuple[int, int, Any]]:
        stamps = {str(path): _stamp(path) for path in self._files()}
        self.bookmarks = [m for m in self._known if m.stamp and m.stamp == stamps.get(m.path)]
        done = {mark.path for mark in self.bookmarks}
        movable: dict[str, list[Bookmark]] = {}
        for mark in (mark for mark in self._known if mark.path not in done):
            movable.setdefault(mark.first_digest, []).append(mark)
        for name in (name for name in stamps if name not in done):
            path, mark = Path(name), Bookmark(name, self._number, stamps[name])
            self._number += 1
            has_lines = False
            try:
                with self._open(path) as file:
                    records = self._split(file, path)
                    has_lines = _resume(file, mark, movable) and isinstance(records, JsonRecords)
                    records.seek(mark.position)
                    self._opened[mark.number] = mark
                    yield from _rest(records, mark)
                    mark.last_digest = _tail_digest(file, mark.position)
            except FileError as error:
                if isinstance(error.__cause__, FileNotFoundError) and not path.is_symlink():
                    continue  # It was rotated away just now, and is read under its new name.
                mark.problem = Fault.UNFINISHED if isinstance(error, CutOffError) else error.problem
                mark.stamp = "" if error.__cause__ else mark.stamp  # Permissions can be mended.
            is_cut_document = has_lines and not mark.position
            if mark.problem == Fault.UNFINISHED and not is_cut_document and _is_recent(path):
                mark.problem, mark.stamp = None, ""
            self.bookmarks.append(mark)

    def values_at(self, places: Collection[int]) -> Iterator[tuple[int, int, Any]]:
        """Those of the records that are still there."""
        paths = {mark.number: Path(mark.path) for mark in self.bookmarks}
        kept = (place for place in sorted(places) if place >> _OFFSET_BITS in paths)
        for number, wanted in groupby(kept, key=lambda place: place >> _OFFSET_BITS):
            with suppress(FileError), self._open(paths[number]) as file:
                records = self._split(file, paths[number])
                for place in wanted:
                    records.seek(place % (1 << _OFFSET_BITS))
                    with suppress(StopIteration):
                        start, end, value, _ = next(records)
                        yield place, end - start, value

    def _files(self) -> Iterator[Path]:
        return files_in(self._root)

    def _open(self, path: Path) -> AbstractContextManager[IO[bytes]]:
        return open_json(path)

    def _split(self, file: IO[bytes], path: Path) -> Records:
        """The records of a file that has just been opened."""
        if _CONTROL.search(file.read(_EDGE_BYTES)):
            raise FileError(path, "is binary, in a format that lanewatch does not know", "")
        file.seek(0)
        return JsonRecords(file)


def _rest(records: Records, mark: Bookmark) -> Iterator[tuple[int, int, Any]]:
    for start, end, value, fault in records:
        if fault and fault is not Fault.NOT_JSON:
            mark.problem = mark.problem or fault
            if fault is Fault.UNFINISHED:
                break
        yield mark.number << _OFFSET_BITS | start, end - start, value
        mark.position = end


def file_number(place: int) -> int:
    return place >> _OFFSET_BITS


def _resume(file: IO[bytes], mark: Bookmark, movable: dict[str, list[Bookmark]]) -> bool:
    """Go past what was read of this content, under any name. Says if its first line has ended."""
    mark.first_digest = _digest((line := file.readline(BLOCK_BYTES)).strip())
    alike = movable.get(mark.first_digest, [])
    old = min(alike, key=lambda each: each.path != mark.path, default=None)
    if old and _tail_digest(file, old.position) == old.last_digest:
        alike.remove(old)
        mark.number, mark.position = old.number, old.position
        mark.span_count, mark.bad_records = old.span_count, old.bad_records
        mark.problem = old.problem if old.problem in (Fault.TOO_LONG, Fault.TOO_DEEP) else None
    file.seek(mark.position)
    return line.endswith(b"\n")


def _stamp(path: Path) -> str:
    with suppress(OSError):
        status = path.stat()
        return f"{status.st_size}@{status.st_mtime_ns}"
    return ""


def _is_recent(path: Path) -> bool:
    with suppress(OSError):
        return time.time() - path.stat().st_mtime < WRITING_SECONDS
    return True


def _tail_digest(file: IO[bytes], position: int) -> str:
    file.seek(max(position - _EDGE_BYTES, 0))
    return _digest(file.read(min(position, _EDGE_BYTES)))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
