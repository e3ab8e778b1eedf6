"""DuckDB as a warehouse: the reference for the other engines."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from benchmark.engines.base import SCHEMA, Rows
from lanewatch.inputs.stores.sql import literal


class DuckDB:
    def __init__(self, file: Path) -> None:
        self.title = f"DuckDB {duckdb.__version__}"
        self._file = file

    @property
    def profile(self) -> dict[str, Any]:
        return {
            "type": "duckdb",
            "path": str(self._file),
            "schema": SCHEMA,
            "threads": 2,
            "settings": {"TimeZone": "America/Denver"},
        }

    def load(self, schemas: Mapping[str, Path]) -> None:
        for schema, folder in schemas.items():
            tables = [
                f"create table {schema}.{file.stem} as from read_parquet({literal(str(file))})"
                for file in folder.glob("*.parquet")
            ]
            self.query([f"create schema {schema}", *tables])

    def query(self, statements: Sequence[str]) -> list[Rows]:
        with duckdb.connect(self._file) as con:
            return [con.execute(statement).fetchall() for statement in statements]


@contextmanager
def start(folder: Path) -> Iterator[DuckDB]:
    folder.mkdir(parents=True, exist_ok=True)
    yield DuckDB(folder / "warehouse.duckdb")
