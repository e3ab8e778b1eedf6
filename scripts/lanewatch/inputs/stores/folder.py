"""Files named for their tables: a folder of them, or one alone."""

import glob
import re
from collections.abc import Iterator
from pathlib import Path

import duckdb
import pyarrow as pa

from lanewatch.errors import LanewatchError
from lanewatch.inputs.stores import csv_table, json_table
from lanewatch.inputs.stores.base import Key, Selection, Source
from lanewatch.inputs.stores.duck import MEMORY_LIMIT, EngineStore
from lanewatch.inputs.stores.faults import CorruptStoreError
from lanewatch.inputs.stores.formats import Format, detect_format
from lanewatch.inputs.stores.parts import find_tables, parquet_parts
from lanewatch.inputs.stores.sql import identifier, literal
from lanewatch.inputs.stores.text_table import PART, SHORT, TORN, TextTable

_READERS = {Format.CSV: csv_table.read, Format.JSON: json_table.read}
_READ_ERRORS = (duckdb.InvalidInputException, duckdb.IOException, OSError)


class FileStore(EngineStore):
    """A file is opened when its table is first used, so that a stray one does no harm."""

    def __init__(self, path: Path, *, is_log: bool) -> None:
        self._files = find_tables(path, is_log=is_log)
        super().__init__(path)
        self._opened: dict[str, list[str]] = {}
        self._text_tables: dict[str, TextTable] = {}
        self._parquet_files: list[Path] = []

    def tables(self) -> list[str]:
        return list(self._files)

    def table(self, name: str) -> Source:
        if name not in self._opened:
            with self._translated():
                self._opened[name] = self._open(name)
        return Source(identifier(name.strip()), self._opened[name], name)

    def query(self, sql: str) -> Source:
        self._open_named_in(sql)
        return super().query(sql)

    def key(self, source: Source, id_column: str | None) -> Key | None:
        return None

    def short_rows(self, source: Source) -> str | None:
        return identifier(SHORT) if source.table in self._text_tables else None

    def files_read(self) -> list[Path]:
        return [path for name in self._opened for path in self._files[name]]

    def _torn_rows(self, source: Source) -> str | None:
        return identifier(TORN) if source.table in self._text_tables else None

    def _select(self, selection: Selection, bounds: str) -> Iterator[pa.RecordBatch]:
        self._open_named_in(" ".join([selection.condition, *selection.values.values()]))
        return super()._select(selection, bounds)

    def _open_named_in(self, sql: str) -> None:
        for name in self._files:
            if re.search(rf"(?<!\w){re.escape(name.strip())}(?!\w)", sql, re.IGNORECASE):
                self.table(name)

    def _open(self, name: str) -> list[str]:
        """Make the table a view, and give its columns."""
        formats = {path: detect_format(path) for path in self._files[name]}
        for path, kind in formats.items():
            if kind in (Format.SQLITE, Format.DUCKDB):
                raise LanewatchError(f"{path} is a database. Name it as a store of its own.")
        if all(kind in _READERS for kind in formats.values()):
            table = TextTable([_READERS[kind](path) for path, kind in formats.items()])
            self._text_tables[name], self._is_lossy = table, True
            self._engine.register(stream := f"lanewatch_text_{len(self._text_tables)}", table)
            sql, columns = table.query(stream), table.columns
        else:
            sql, columns = self._parquet_rows(list(formats))
        if len(formats) > 1 and columns:
            sql = self._without_copies(name, sql, columns)
        view = identifier(name.strip())
        self._engine.execute(f"create view {view} as select * exclude ({PART}) from ({sql})")
        return columns

    def _without_copies(self, name: str, sql: str, columns: list[str]) -> str:
        """Parts overlap while one is being packed, and exports do. A row that stands in several
        is taken from the one that holds it most often."""
        cells = ", ".join(f"cast({identifier(column)} as varchar)" for column in columns)
        rows = f"(select *, hash({cells}) as lanewatch_row from ({sql}))"
        copies = identifier(f"lanewatch_copies_{name}")
        # The limit is for a user's SQL. This holds a few numbers for each row, and no text.
        self._engine.execute(f"""
            set memory_limit = '1TB';
            create table {copies} as
            with marks as materialized (select lanewatch_row, {PART} from {rows})
            select lanewatch_row, {PART}
            from marks
            where lanewatch_row in (
                select lanewatch_row from marks group by all having min({PART}) < max({PART})
            )
            group by lanewatch_row, {PART}
            qualify row_number() over (
                partition by lanewatch_row order by count(*) desc, {PART}
            ) > 1;
            set memory_limit = '{MEMORY_LIMIT}'
        """)
        return (
            f"select * exclude (lanewatch_row) from {rows}"
            f" anti join {copies} using (lanewatch_row, {PART})"
        )

    def _parquet_rows(self, paths: list[Path]) -> tuple[str, list[str]]:
        parts = [
            part for path in paths for part in (parquet_parts(path) if path.is_dir() else [path])
        ]
        for part in parts:
            if detect_format(part) is not Format.PARQUET:
                raise CorruptStoreError(part)
        self._parquet_files += parts
        files = ", ".join(literal(glob.escape(str(part.absolute()))) for part in parts)
        is_partitioned = paths[0].is_dir() and "=" in str(parts[0].parent.relative_to(paths[0]))
        sql = (
            f"select * replace (hash({PART}) as {PART}) from read_parquet([{files}],"
            f" filename = '{PART}', union_by_name = true, hive_partitioning = {is_partitioned})"
        )
        try:
            return sql, [column for column in self._engine.sql(sql).columns if column != PART]
        except duckdb.Error as error:
            named = (part for part in parts if str(part.absolute()) in str(error))
            raise CorruptStoreError(next(named, paths[0])) from None

    def _fault(self, error: Exception) -> LanewatchError:
        for table in self._text_tables.values():
            if table.fault:
                return table.fault
        for part in self._parquet_files:
            if f'"{part.absolute()}"' in str(error) and isinstance(error, _READ_ERRORS):
                return CorruptStoreError(part)
        fault = super()._fault(error)
        if isinstance(fault, CorruptStoreError) and len(read := self.files_read()) == 1:
            return CorruptStoreError(read[0])
        return fault
