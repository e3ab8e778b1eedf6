"""The SQLite databases of Phoenix and MLflow, read in small pages while their servers write."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from types import ModuleType

import pyarrow as pa

from lanewatch.inputs.stores import Store
from lanewatch.inputs.stores.base import FIRST, Selection
from lanewatch.inputs.traces.formats import LAYOUTS, MISSHAPEN
from lanewatch.inputs.traces.source import Bookmark, Parse, Record, Tally
from lanewatch.inputs.traces.spans import Json, Span

__all__ = ["LAYOUTS", "TraceDatabase", "product_of"]

_PAGE_ROWS = 500


def product_of(store: Store) -> str | None:
    """The name in `LAYOUTS` of the product that wrote this database."""
    for name, layout in LAYOUTS.items():
        if all(columns <= set(store.columns(table)) for table, columns in layout.TABLES.items()):
            return name
    return None


class TraceDatabase:
    def __init__(self, store: Store, layout: ModuleType, known: list[Bookmark]) -> None:
        self._store = store
        self.parse: Parse = partial(_spans_of, layout.spans)
        table = store.table("spans")
        self._rows = Selection(table, layout.VALUES, None, store.key(table, None))
        self._ids = replace(self._rows, values={"span_id": "span_id"})
        # Row numbers are used again after a delete, so the last row read must still be the same.
        fitting = [mark for mark in known if self._span_id_at(mark.position) == mark.last_digest]
        path = str(store.path)
        self.bookmarks = [replace(fitting[0], path=path) if fitting else Bookmark(path, 0)]

    def new_records(self) -> Iterator[Record]:
        mark = self.bookmarks[0]
        first = mark.position + 1 if mark.last_digest else FIRST
        batches = self._store.read(replace(self._rows, values={}), first)
        positions = sorted(each for batch in batches for each in batch["position"].to_pylist())
        for row in self._rows_at(positions):
            mark.position, mark.last_digest = row["position"], row["span_id"]
            yield _record(row)

    def count(self, place: int, tally: Tally) -> None:
        self.bookmarks[0].bad_records += tally.error is not None
        self.bookmarks[0].span_count += tally.error is None

    def finish(self) -> None:
        pass

    def records_at(self, places: Collection[int]) -> Iterator[Record]:
        return map(_record, self._rows_at(sorted(places)))

    def _rows_at(self, positions: list[int]) -> Iterator[Json]:
        for start in range(0, len(positions), _PAGE_ROWS):
            page = self._store.read_at(self._rows, positions[start : start + _PAGE_ROWS])
            yield from sorted(_as_rows(page), key=lambda row: row["position"])

    def _span_id_at(self, position: int) -> str | None:
        rows = _as_rows(self._store.read_at(self._ids, [position]))
        return rows[0]["span_id"] if rows else None


def _record(row: Json) -> Record:
    return Record(row["position"], len(row.get("content") or row.get("attributes") or ""), row)


def _spans_of(spans: Callable[[Json], Iterator[Span]], row: Json) -> list[Span]:
    try:
        return list(spans(row))
    except MISSHAPEN:
        raise ValueError("no span") from None


def _as_rows(batches: Iterable[pa.RecordBatch]) -> list[Json]:
    return [row for batch in batches for row in batch.to_pylist()]
