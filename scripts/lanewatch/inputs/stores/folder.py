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
from lanewatch.inputs.stores.csv_table import CsvTable
from lanewatch.inputs.stores.duck import EngineStore
from lanewatch.inputs.stores.faults import CorruptStoreError, ForbiddenStoreError
from lanewatch.inputs.stores.formats import PARQUET_ENDINGS, TEXT_ENDINGS, Format, detect_format
from lanewatch.inputs.stores.json_table import JsonLinesTable
from lanewatch.inputs.stores.sql import identifier, literal
from lanewatch.inputs.stores.text_table import TORN, TextTable

_TABLE_ENDINGS = {*TEXT_ENDINGS, *PARQUET_ENDINGS} - {".txt"}
_READ_ERRORS = (duckdb.InvalidInputException, duckdb.IOException, OSError)
_NOT_DATA = (".", "_", "~$")  # Hidden files, Spark's markers and Office's lock files.


class FileStore(EngineStore):
    """A file is opened when its table is first used, so that a stray one does no harm."""

    def __init__(self, path: Path) -> None:
        self._files = _find_tables(path) if path.is_dir() else {path.stem: path}
        super().__init__(path)
        self._opened: dict[str, list[str]] = {}
        self._text_tables: dict[str, TextTable] = {}
        self._parts: list[Path] = []

    def tables(self) -> list[str]:
        return list(self._files)

    def table(self, name: str) -> Source:
        if name not in self._opened:
            self._opened[name] = self._open(name, self._files[name])
        sql = identifier(name.strip())
        return Source(sql, self._opened[name], name)

    def query(self, sql: str) -> Source:
        self._open_named_in(sql)
        return super().query(sql)

    def _select(self, selection: Selection, bounds: str) -> Iterator[pa.RecordBatch]:
        self._open_named_in(" ".join([selection.condition, *selection.values.values()]))
        return super()._select(selection, bounds)

    def _open_named_in(self, sql: str) -> None:
        for name in self._files:
            if re.search(rf"(?<!\w){re.escape(name.strip())}(?!\w)", sql, re.IGNORECASE):
                self.table(name)

    def key(self, source: Source, id_column: str | None) -> Key | None:
        return None

    def _open(self, name: str, path: Path) -> list[str]:
        """Make `path` a view, and give its columns."""
        match detect_format(path):
            case Format.FOLDER | Format.PARQUET:
                return self._open_parquet(name, path)
            case Format.JSON_LINES:
                table: TextTable = JsonLinesTable(path)
            case Format.CSV:
                table = CsvTable(path)
            case _:
                raise LanewatchError(f"{path} is a database. Name it as a store of its own.")
        self._text_tables[name] = table
        self._is_lossy = True
        self._engine.register(name.strip(), table)
        return table.columns

    def _open_parquet(self, name: str, path: Path) -> list[str]:
        parts = sorted(_parquet_parts(path)) if path.is_dir() else [path]
        for part in parts:
            if detect_format(part) is not Format.PARQUET:
                raise CorruptStoreError(part)
        self._parts += parts
        files = ", ".join(literal(glob.escape(str(part.absolute()))) for part in parts)
        is_partitioned = path.is_dir() and "=" in str(parts[0].parent.relative_to(path))
        view = identifier(name.strip())
        try:
            self._engine.execute(
                f"create view {view} as select * from read_parquet([{files}],"
                f" union_by_name = true, hive_partitioning = {is_partitioned})"
            )
        except duckdb.Error:
            raise CorruptStoreError(path) from None
        return list(self._types(view))

    def _torn_rows(self, source: Source) -> str | None:
        return identifier(TORN) if source.table in self._text_tables else None

    def _fault(self, error: Exception) -> LanewatchError:
        for table in self._text_tables.values():
            if table.fault:
                return table.fault
        for part in self._parts:
            if f'"{part.absolute()}"' in str(error) and isinstance(error, _READ_ERRORS):
                return CorruptStoreError(part)
        fault = super()._fault(error)
        if isinstance(fault, CorruptStoreError) and len(self._opened) == 1:
            return CorruptStoreError(self._files[next(iter(self._opened))])
        return fault


def _find_tables(folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    try:
        entries = sorted(filter(_holds_table, folder.iterdir()))
    except PermissionError:
        raise ForbiddenStoreError(folder) from None
    for entry in entries:
        first = found.setdefault(column_key(entry.stem), entry)
        if first != entry:
            raise LanewatchError(
                f"{first} and {entry} both hold the table {entry.stem.strip()}. "
                "Move one of them out of the folder."
            )
    return {entry.stem: entry for entry in found.values()}


def _holds_table(path: Path) -> bool:
    if path.name.startswith(_NOT_DATA):
        return False
    return any(_parquet_parts(path)) if path.is_dir() else path.suffix.lower() in _TABLE_ENDINGS


def _parquet_parts(folder: Path) -> Iterator[Path]:
    for path in folder.rglob("*"):
        is_hidden = any(part.startswith(_NOT_DATA) for part in path.relative_to(folder).parts)
        if path.suffix.lower() in PARQUET_ENDINGS and path.is_file() and not is_hidden:
            yield path
