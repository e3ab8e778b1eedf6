"""Stores that DuckDB reads, in a private in-memory instance that never writes to disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

from lanewatch.errors import LanewatchError
from lanewatch.inputs.stores import faults
from lanewatch.inputs.stores.base import BATCH_ROWS, Key, Selection, Source, Store
from lanewatch.inputs.stores.sql import enclosed, identifier, literal
from lanewatch.inputs.stores.text import GARBLED

MEMORY_LIMIT = "512MB"
_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "memory_limit": MEMORY_LIMIT,
    "temp_directory": "",  # A join must not spill a user's text.
}
_INTEGERS = {"TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER"}
_NESTED = ("STRUCT", "MAP", "UNION", "VARIANT")
_SQL_ERRORS = (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException)


class EngineStore(Store):
    """What a DuckDB file and a folder of files share."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._engine = duckdb.connect(config=_CONFIG)
        self._engine.execute("set TimeZone = 'UTC'; set enable_progress_bar = false")
        self._is_lossy = False

    def close(self) -> None:
        self._engine.close()

    def query(self, sql: str) -> Source:
        return Source(enclosed(sql), list(self._types(f"select * from {enclosed(sql)}")))

    def _torn_rows(self, source: Source) -> str | None:
        """A condition that holds for the rows of which nothing could be read."""
        return None

    def _select(self, selection: Selection, bounds: str) -> Iterator[pa.RecordBatch]:
        source, torn = selection.source, self._torn_rows(selection.source)
        named = [f"{sql} as {identifier(name)}" for name, sql in selection.values.items()]
        types = self._types(f"select {', '.join(['0 as position', *named])} from {source.sql}")
        values = [_as_text(sql, types[name]) for name, sql in selection.values.items()]
        condition = selection.condition
        if torn:
            values = [f"if({torn}, '{GARBLED}', {sql})" for sql in values]
            condition = f"if({torn}, true, {condition})"
        sql = (
            f"select {', '.join([f'cast({selection.position} as bigint)', *values])}"
            f" from {source.sql} where {bounds} and {condition}"
        )
        with self._translated():
            reader: pa.RecordBatchReader = self._engine.sql(sql).to_arrow_reader(BATCH_ROWS)
            for batch in reader:
                yield selection.batch(batch.columns, lossy=self._is_lossy)

    def _types(self, sql: str) -> dict[str, str]:
        with self._translated():
            return {row[0]: row[1] for row in self._engine.execute(f"describe {sql}").fetchall()}

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (duckdb.Error, OSError, pa.ArrowException) as error:
            raise self._fault(error) from None

    def _fault(self, error: Exception) -> LanewatchError:
        """Only an error in the SQL itself is quoted. The others can hold a value."""
        message = str(error).partition("\n")[0]
        if isinstance(error, _SQL_ERRORS):
            is_absent = "Table with name" in message
            return (faults.MissingTableError if is_absent else faults.QueryError)(message)
        if "Out of Memory" in message:
            return LanewatchError(
                f"Reading {self.path} needs over {MEMORY_LIMIT} of memory, which is the "
                "limit. Simplify the `query`, `where` or `sql` that is mapped to it."
            )
        if "Could not set lock" in message or "already open" in message:
            return faults.LockedStoreError(self.path)
        if "Permission denied" in message:
            return faults.ForbiddenStoreError(self.path)
        if "version" in message and "newer" in str(error):
            return LanewatchError(f"{self.path} comes from a newer DuckDB. Upgrade duckdb.")
        if message.startswith(("Conversion Error", "Out of Range Error", "Invalid Input Error")):
            return faults.QueryError("it fails on one of the rows")
        return faults.CorruptStoreError(self.path)


class DuckDBStore(EngineStore):
    def __init__(self, path: Path) -> None:
        file = str(path.resolve())
        if "?" in file and Path(f"{file}.wal").exists():
            raise LanewatchError(
                f"{path} has recent rows in a .wal file, which DuckDB overlooks when the path has "
                "a question mark. Move both to a path without one."
            )
        super().__init__(path)
        try:
            with self._translated():
                self._engine.execute(f"attach {literal(file)} as store (type duckdb, read_only)")
                self._engine.execute("use store")
                found = self._engine.execute(
                    "select table_schema, table_name from information_schema.tables"
                    " where table_catalog = 'store' order by all"
                ).fetchall()
        except BaseException:
            self.close()
            raise
        self._tables = {
            name if schema == "main" else f"{schema}.{name}": (schema, name)
            for schema, name in found
        }

    def tables(self) -> list[str]:
        return list(self._tables)

    def table(self, name: str) -> Source:
        sql = ".".join(map(identifier, self._tables[name]))
        return Source(sql, list(self._types(sql)), name)

    def key(self, source: Source, id_column: str | None) -> Key | None:
        if source.table is None or self._types(source.sql).get(id_column or "") not in _INTEGERS:
            return None
        name = identifier(id_column or "")
        first_fall = (
            f"select 1 from {source.sql}"
            f" qualify {name} is null or {name} <= lag({name}) over () limit 1"
        )
        with self._translated():
            is_view = self._engine.execute(
                "select 1 from duckdb_views() where database_name = 'store'"
                " and schema_name = ? and view_name = ?",
                self._tables[source.table],
            ).fetchall()
            is_usable = not is_view and not self._engine.execute(first_fall).fetchall()
        return Key(name, id_column) if is_usable else None


def _as_text(sql: str, type_name: str) -> str:
    if type_name == "BLOB":
        return sql  # Whether the bytes are text is for `clean` to say.
    if type_name.startswith("DECIMAL") and not type_name.endswith("]"):
        # As text, 48.000 could be 48,000.
        return rf"regexp_replace(cast({sql} as varchar), '\.0+$', '')"
    if type_name.endswith("]") or type_name.startswith(_NESTED):
        sql = f"to_json({sql})"
    return f"cast({sql} as varchar)"
