"""What the loader needs of a place that holds spans."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple, Protocol

from lanewatch.files.follow import Bookmark
from lanewatch.inputs.traces.spans import Span

__all__ = ["Bookmark", "Parse", "Record", "Source", "Tally", "parsed"]

Parse = Callable[[Any], list[Span]]
"""Gives the spans in the content of a record, or raises `ValueError`. It can be pickled."""


class Record(NamedTuple):
    """One line, document or row."""

    place: int
    """Where the source can find it again."""
    size: int
    content: Any


class Tally(NamedTuple):
    """What a record has turned out to hold."""

    spans: int = 0
    has_trace_row: bool = False
    error: ValueError | None = None


class Source(Protocol):
    bookmarks: list[Bookmark]
    """Up to date after `finish`."""
    parse: Parse

    def new_records(self) -> Iterator[Record]: ...

    def count(self, place: int, tally: Tally) -> None:
        """Once for each new record."""

    def finish(self) -> None:
        """When all have been counted."""

    def records_at(self, places: Collection[int]) -> Iterator[Record]:
        """Those of the records that are still there."""


def parsed(record: Record, parse: Parse) -> tuple[list[Span], Tally]:
    try:
        spans = parse(record.content)
    except ValueError as error:
        return [], Tally(error=type(error)(*error.args))  # Its traceback would hold the record.
    parts = [span for span in spans if span.part]
    return spans, Tally(len(spans) - len(parts), any(not part.span_id for part in parts))
