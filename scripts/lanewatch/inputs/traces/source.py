"""What the loader needs of a place that holds spans."""

from collections.abc import Collection, Iterator
from typing import NamedTuple, Protocol

from lanewatch.files.follow import Bookmark
from lanewatch.inputs.traces.spans import Span

__all__ = ["Bookmark", "Record", "Source"]


class Record(NamedTuple):
    """The spans of one line, document or row."""

    place: int
    """Where the source can find it again."""
    size: int
    spans: list[Span]


class Source(Protocol):
    bookmarks: list[Bookmark]
    """Up to date once `new_records` has ended."""

    def new_records(self) -> Iterator[Record]: ...

    def records_at(self, places: Collection[int]) -> Iterator[Record]:
        """Those of the records that are still there."""
