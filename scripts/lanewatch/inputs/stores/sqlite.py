"""A SQLite file, read in pages so that no transaction holds up the agent."""

from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pyarrow as pa

from lanewatch.inputs.stores.base import (
    BATCH_ROWS,
    FIRST,
    LAST,
    Key,
    Page,
    Selection,
    Source,
    Store,
)
from lanewatch.inputs.stores.faults import QueryError, StoreChangedError
from lanewatch.inputs.stores.sql import enclosed, identifier, literal
from lanewatch.inputs.stores.sqlite_connection import FEW_ROWS, Connection
from lanewatch.inputs.stores.sqlite_packing import packed_columns, unpacked
from lanewatch.inputs.stores.sqlite_snapshot import RestlessStoreError

PAGE_ROWS = BATCH_ROWS // 8
"""So many rows share a digest, and are loaded again if one of them has changed."""

_READERS = 2
_ROWID_NAMES = ("rowid", "_rowid_", "oid")
_FEWEST_ROWS = 100


class SQLiteStore(Store):
    def __init__(self, path: Path, *, is_busy: bool) -> None:
        super().__init__(path)
        self._connection = Connection(path, is_busy=is_busy)
        self._readers = ThreadPoolExecutor(_READERS)
        try:
            self._schema_version = self._connection.rows("pragma schema_version")
            self._tables = {
                name: (kind, bool(is_without_rowid))
                for name, kind, is_without_rowid in self._connection.rows(
                    "select name, type, wr from pragma_table_list where schema = 'main'"
                    " and type <> 'shadow' and substr(name, 1, 7) <> 'sqlite_' order by name"
                )
            }
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._readers.shutdown(cancel_futures=True)
        self._connection.close()

    def tables(self) -> list[str]:
        return list(self._tables)

    def columns(self, table: str) -> list[str]:
        with suppress(QueryError):  # A virtual table may need an extension of the agent's.
            return super().columns(table)
        return []

    def table(self, name: str) -> Source:
        sql = identifier(name)
        return Source(sql, self._connection.column_names(f"select * from {sql} limit 0"), name)

    def query(self, sql: str) -> Source:
        sql = enclosed(sql)
        return Source(sql, self._connection.column_names(f"select * from {sql} limit 0"))

    def key(self, source: Source, id_column: str | None) -> Key | None:
        if source.table is None:
            return None
        kind, is_without_rowid = self._tables[source.table]
        if kind != "table":
            return None
        primary = self._connection.rows(
            f"select name, lower(type) from pragma_table_info({literal(source.table)}) where pk"
        )
        column = primary[0][0] if len(primary) == 1 and primary[0][1] == "integer" else None
        if is_without_rowid:
            return self._integer_key(source, column) if column else None
        taken = {name.lower() for name in source.columns}
        return next((Key(name, column) for name in _ROWID_NAMES if name not in taken), None)

    def _integer_key(self, source: Source, column: str) -> Key | None:
        """Only a rowid is sure to be an integer. Text and blobs sort above every number."""
        name = identifier(column)
        highest = self._connection.rows(f"select typeof(max({name})) from {source.sql}")
        return Key(name, column) if highest[0][0] in ("integer", "null") else None

    def read(
        self, selection: Selection, first: int = FIRST, last: int = LAST
    ) -> Iterator[pa.RecordBatch]:
        if selection.key is None:
            yield from super().read(selection)
            return
        size = BATCH_ROWS
        while True:
            try:
                end = self._end_of(selection, first, last, size)
                batches = self._whole(super().read(selection, first, end))
            except RestlessStoreError:
                # Rows that keep changing are read in pages that fit between two commits.
                if (size := size // 8) < _FEWEST_ROWS:
                    raise
                continue
            yield from batches
            if end == last:
                return
            first = end + 1

    def pages(
        self, selection: Selection, known: Mapping[int, str], first: int = FIRST
    ) -> Iterator[Page]:
        if selection.key is None:
            yield from super().pages(selection, known)
            return
        coming: deque[Future[Page | None]] = deque()
        for start, end in self._spans(selection, known, first):
            # The last page waits for the others, since a row that is replaced moves into it.
            while len(coming) > (0 if end == LAST else 2 * _READERS):
                yield from filter(None, [coming.popleft().result()])
            coming.append(self._readers.submit(self._page, selection, known, start, end))
        yield from filter(None, (each.result() for each in coming))

    def _spans(
        self, selection: Selection, known: Mapping[int, str], first: int
    ) -> Iterator[tuple[int, int]]:
        """Pages start where they did before, so that a deleted row changes only its own."""
        for last in [*(start - 1 for start in sorted(known) if start > first), LAST]:
            while first <= last:
                end = self._end_of(selection, first, last, PAGE_ROWS)
                yield first, end
                first = end + 1

    def _end_of(self, selection: Selection, first: int, last: int, size: int) -> int:
        """The last position of a span that starts at `first`, and has at most `size` rows."""
        if last - first < size:
            return last
        position = selection.position
        positions = f"select {position} from {selection.source.sql} where {position}"
        # Most keys have no gaps, and then no rows need be counted.
        beyond = self._connection.rows(f"{positions} = {first + size}") or self._connection.rows(
            f"{positions} between {first} and {last} order by 1 limit 1 offset {size}"
        )
        return int(beyond[0][0]) - 1 if beyond else last

    def _page(
        self, selection: Selection, known: Mapping[int, str], start: int, end: int
    ) -> Page | None:
        """None if it has no rows. What cannot be packed is read row by row."""
        if packed := self._packed(selection, start, end):
            page = Page.of(start, packed, known)
            if page.rows is None:
                return page
            if (rows := unpacked(selection, packed)) is not None:
                return page._replace(rows=rows) if rows.num_rows else None
        rows = pa.concat_batches(list(self.read(selection, start, end)))
        return Page.of(start, rows, known) if rows.num_rows else None

    def _packed(self, selection: Selection, start: int, end: int) -> pa.RecordBatch | None:
        bounds = f"{selection.position} between {start} and {end}"
        sql = _statement(selection, packed_columns(selection), bounds)
        try:
            return self._whole(self._connection.batches(sql, FEW_ROWS))[0]
        except (QueryError, RestlessStoreError):  # It may be too large, or still be growing.
            return None

    def _whole(self, batches: Iterator[pa.RecordBatch]) -> list[pa.RecordBatch]:
        """Read to the end before anyone else gets a turn, so that the transaction is over."""
        whole = list(batches)
        # A vacuum, which can renumber the rows between two pages, changes this version.
        if self._connection.rows("pragma schema_version") != self._schema_version:
            raise StoreChangedError(self.path)
        return whole

    def _select(self, selection: Selection, bounds: str) -> Iterator[pa.RecordBatch]:
        # ADBC takes each column's type from its first values, so a row of samples leads.
        samples = ", ".join(["0", *["''"] * len(selection.values)])
        values = [f"cast({sql} as text)" for sql in selection.values.values()]
        rows = _statement(selection, [selection.position, *values], bounds)
        batches = self._connection.batches(f"select {samples} union all {rows}")
        for index, batch in enumerate(batches):
            yield selection.batch(batch.slice(0 if index else 1).columns)


def _statement(selection: Selection, columns: list[str], bounds: str) -> str:
    return (
        f"select {', '.join(columns)} from {selection.source.sql}"
        f" {'not indexed' if selection.key else ''} where {bounds} and {selection.condition}"
    )
