"""A SQLite file, read in pages so that no transaction holds up the agent."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pyarrow as pa

from lanewatch.inputs.stores.base import BATCH_ROWS, FIRST, LAST, Key, Selection, Source, Store
from lanewatch.inputs.stores.faults import QueryError, StoreChangedError
from lanewatch.inputs.stores.sql import enclosed, identifier, literal
from lanewatch.inputs.stores.sqlite_connection import Connection
from lanewatch.inputs.stores.sqlite_snapshot import RestlessStoreError

_ROWID_NAMES = ("rowid", "_rowid_", "oid")
_FEWEST_ROWS = 100


class SQLiteStore(Store):
    def __init__(self, path: Path, *, is_busy: bool) -> None:
        super().__init__(path)
        self._connection = Connection(path, is_busy=is_busy)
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
        position, size = selection.position, BATCH_ROWS
        while True:
            try:
                next_page = self._connection.rows(
                    f"select {position} from {selection.source.sql}"
                    f" where {position} between {first} and {last} order by 1 limit 1 offset {size}"
                )
                page = self._page(selection, first, next_page[0][0] - 1 if next_page else last)
            except RestlessStoreError:
                # Rows that keep changing are read in pages that fit between two commits.
                if (size := size // 8) < _FEWEST_ROWS:
                    raise
                continue
            yield from page
            if not next_page:
                return
            first = next_page[0][0]

    def _page(self, selection: Selection, first: int, last: int) -> list[pa.RecordBatch]:
        """Read to the end before anyone else gets a turn, so that the transaction is over."""
        batches = list(super().read(selection, first, last))
        # A vacuum, which can renumber the rows between two pages, changes this version.
        if self._connection.rows("pragma schema_version") != self._schema_version:
            raise StoreChangedError(self.path)
        return batches

    def _select(self, selection: Selection, bounds: str) -> Iterator[pa.RecordBatch]:
        # ADBC takes each column's type from its first values, so a row of samples leads.
        samples = ", ".join(["0", *["''"] * len(selection.values)])
        values = [f"cast({sql} as text)" for sql in selection.values.values()]
        rows = (
            f"select {', '.join([selection.position, *values])} from {selection.source.sql}"
            f" {'not indexed' if selection.key else ''} where {bounds} and {selection.condition}"
        )
        batches = self._connection.batches(f"select {samples} union all {rows}")
        for index, batch in enumerate(batches):
            yield selection.batch(batch.slice(0 if index else 1).columns)
