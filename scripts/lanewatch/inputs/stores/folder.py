"""Files named for their tables: a folder of them, or one alone."""

import glob
import re
from collections.abc import Iterator
from pathlib import Path

import duckdb
import pyarrow as pa

from lanewatch.errors import LanewatchError
from lanewatch.files.header import column_key
from lanewatch.inputs.stores.base import Key, Selection, Source
from lanewatch.inputs.stores.csv_table import csv_rows
from lanewatch.inputs.stores.duck import EngineStore
from lanewatch.inputs.stores.faults import CorruptStoreError, StoreChangedError
from lanewatch.inputs.stores.file_rows import SHORT, TORN, FileRows, Stream
from lanewatch.inputs.stores.formats import Format, detect_format
from lanewatch.inputs.stores.json_table import json_rows
from lanewatch.inputs.stores.parts import find_tables, parquet_parts
from lanewatch.inputs.stores.sql import identifier, literal

_READ_ERRORS = (duckdb.InvalidInputException, duckdb.IOException, OSError)


class FileStore(EngineStore):
    """A file is opened when its table is first used, so that a stray one does no harm."""

    def __init__(self, path: Path, *, is_log: bool) -> None:
        self._files = find_tables(path, is_log=is_log)
        super().__init__(path)
        self._opened: dict[str, list[str]] = {}
        self._text_tables: set[str] = set()
        self._streams: list[Stream] = []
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
        parts = [self._rows(path) for path in self._files[name]]
        parts = [part for part in parts if part.columns] or parts[:1]
        if is_text := all(part.is_text for part in parts):
            self._text_tables.add(name)
            self._is_lossy = True
        rows = parts[0] if len(parts) == 1 else self._united(name, parts, is_text)
        self._engine.execute(f"create view {identifier(name.strip())} as {rows.sql}")
        return rows.columns

    def _rows(self, path: Path) -> FileRows:
        match detect_format(path):
            case Format.FOLDER | Format.PARQUET:
                return self._parquet_rows(path)
            case Format.JSON_LINES:
                return json_rows(path, self._engine, self._register)
            case Format.CSV:
                return csv_rows(path, self._engine, self._register)
        raise LanewatchError(f"{path} is a database. Name it as a store of its own.")

    def _register(self, stream: Stream) -> str:
        self._streams.append(stream)
        name = f"lanewatch_stream_{len(self._streams)}"
        self._engine.register(name, stream)
        return name

    def _united(self, name: str, parts: list[FileRows], is_text: bool) -> FileRows:
        """Parts overlap while one is being packed, and exports do. A row that stands in several
        is taken from the one that holds it most often."""
        spellings: dict[str, str] = {}
        selects = []
        for number, part in enumerate(parts):
            columns = {column_key(column): column for column in part.columns}
            renamed = [
                f"{identifier(column)} as {identifier(spellings.setdefault(key, column))}"
                for key, column in columns.items()
            ]
            marks = [TORN, SHORT] if is_text else []
            selects.append(
                f"select {number} as lanewatch_part, {', '.join(renamed + marks)} from ({part.sql})"
            )
        cells = ", ".join(f"cast({identifier(column)} as varchar)" for column in spellings.values())
        union = " union all by name ".join(selects)
        rows = f"(select *, hash(to_json([{cells}])) as lanewatch_row from ({union}))"
        copies = identifier(f"lanewatch_copies_{name}")
        self._engine.execute(f"""
            create table {copies} as
            with marks as materialized (select lanewatch_row, lanewatch_part from {rows})
            select lanewatch_row, lanewatch_part
            from marks
            where lanewatch_row in (
                select lanewatch_row from marks group by all
                having min(lanewatch_part) < max(lanewatch_part)
            )
            group by lanewatch_row, lanewatch_part
            qualify row_number() over (
                partition by lanewatch_row order by count(*) desc, lanewatch_part
            ) > 1
        """)
        sql = (
            f"select * exclude (lanewatch_row, lanewatch_part) from {rows}"
            f" anti join {copies} using (lanewatch_row, lanewatch_part)"
        )
        return FileRows(sql, list(spellings.values()), is_text)

    def _parquet_rows(self, path: Path) -> FileRows:
        parts = sorted(parquet_parts(path)) if path.is_dir() else [path]
        for part in parts:
            if detect_format(part) is not Format.PARQUET:
                raise CorruptStoreError(part)
        self._parquet_files += parts
        files = ", ".join(literal(glob.escape(str(part.absolute()))) for part in parts)
        is_partitioned = path.is_dir() and "=" in str(parts[0].parent.relative_to(path))
        sql = (
            f"select * from read_parquet([{files}],"
            f" union_by_name = true, hive_partitioning = {is_partitioned})"
        )
        try:
            return FileRows(sql, self._engine.sql(sql).columns, is_text=False)
        except duckdb.Error:
            raise CorruptStoreError(path) from None

    def _fault(self, error: Exception) -> LanewatchError:
        for stream in self._streams:
            if stream.fault:
                return stream.fault
        if "CSV Error" in str(error):  # It was whole when it was opened.
            return StoreChangedError(self.path)
        for part in self._parquet_files:
            if f'"{part.absolute()}"' in str(error) and isinstance(error, _READ_ERRORS):
                return CorruptStoreError(part)
        fault = super()._fault(error)
        if isinstance(fault, CorruptStoreError) and len(read := self.files_read()) == 1:
            return CorruptStoreError(read[0])
        return fault
