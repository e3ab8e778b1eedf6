"""What the loader needs of a place that holds spans."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from lanewatch.inputs.traces.spans import Span


class Record(NamedTuple):
    """The spans of one line, document or row."""

    place: int
    """Where the source can find it again."""
    size: int
    spans: list[Span]


@dataclass
class Bookmark:
    """How far one file or database has been read."""

    path: str
    number: int
    """It stays with the content when a file is renamed or compressed."""
    stamp: str = ""
    """The size and time of the file, which tell whether to open it at all."""
    position: int = 0
    first_digest: str = ""
    last_digest: str = ""
    """Of what lies just before `position`. If that changes, the file is read from its start."""
    span_count: int = 0
    bad_records: int = 0
    problem: str | None = None


class Source(Protocol):
    bookmarks: list[Bookmark]
    """Up to date once `new_records` has ended."""

    def new_records(self) -> Iterator[Record]: ...

    def records_at(self, places: Collection[int]) -> Iterator[Record]:
        """Those of the records that are still there."""
