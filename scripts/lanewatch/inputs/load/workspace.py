"""The raw schema of the working file, and how rows get into it."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from copy import copy
from typing import Any, TypeVar

import duckdb
import pyarrow as pa

from lanewatch.inputs.load.shapes import Shaper
from lanewatch.inputs.stores.base import BATCH_ROWS
from lanewatch.inputs.stores.sql import identifier

_T = TypeVar("_T")
_GROUP_ROWS = 2 * BATCH_ROWS
_CHUNK_ROWS = 2 * _GROUP_ROWS
_CHUNK_BYTES = 64 << 20
_PROGRESS_SECONDS = 3.0
_CHUNK = "lanewatch_chunk"


class Workspace:
    def __init__(
        self,
        con: duckdb.DuckDBPyConnection,
        schema: str,
        shaper: Shaper,
        progress: Callable[[str], None],
        warn: Callable[[str], None] | None = None,
    ) -> None:
        self._con = con
        self._schema = schema
        self.shaper = shaper
        self.progress = progress
        self.warn = warn or progress
        self._last_progress = time.monotonic()
        self.run(f"create schema if not exists {identifier(schema)}")

    def name(self, table: str) -> str:
        return f"{identifier(self._schema)}.{identifier(table)}"

    def run(self, sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
        return self._con.execute(sql, parameters).fetchall()

    def progress_if_due(self, message: str) -> None:
        """Say it only every few seconds, so that a short load says nothing."""
        if time.monotonic() - self._last_progress >= _PROGRESS_SECONDS:
            self.progress(message)
            self._last_progress = time.monotonic()

    def run_long(self, sql: str, message: str) -> None:
        """Run a statement, and repeat `message` as progress for as long as it takes."""
        with ThreadPoolExecutor(max_workers=1) as worker:
            self._wait(worker.submit(self.run, sql), message)

    def value(self, sql: str, *parameters: Any) -> Any:
        rows = self.run(sql, *parameters)
        return rows[0][0] if rows else None

    def table(self, sql: str) -> pa.Table:
        return self._con.sql(sql).to_arrow_table()

    def columns(self, table: str) -> dict[str, str]:
        """The type of each column of `table`. An absent table has none."""
        return dict(
            self.run(
                "select column_name, data_type from duckdb_columns() where table_name = ?"
                " and lower(schema_name) = lower(?) and database_name = current_database()",
                table,
                self._schema,
            )
        )

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.run("begin")
        try:
            yield
            self.run("commit")
        except BaseException:
            with suppress(duckdb.Error):
                self.run("rollback")
            raise

    @contextmanager
    def lend(self, name: str, rows: pa.Table) -> Iterator[None]:
        """Let SQL see `rows` under `name`, without copying them."""
        self._con.register(name, rows)
        try:
            yield
        finally:
            with suppress(duckdb.Error):
                self._con.unregister(name)

    def create(self, table: str, role: str) -> None:
        """Make `table` an empty raw table of `role`."""
        with self.lend(_CHUNK, self.shaper.empty(role)):
            self.run(f"create or replace table {self.name(table)} as from {_CHUNK}")

    def drop(self, table: str) -> None:
        self.run(f"drop table if exists {self.name(table)}")

    def rename(self, table: str, new_name: str) -> None:
        self.drop(new_name)
        self.run(f"alter table {self.name(table)} rename to {identifier(new_name)}")

    def fill(
        self,
        table: str,
        role: str,
        batches: Iterable[pa.RecordBatch],
        keep: Callable[[pa.Table], pa.Table] = lambda chunk: chunk,
    ) -> None:
        """Make `table` anew, in committed chunks. Reading, shaping and writing overlap."""
        self.create(table, role)
        chunks = _chunks(batches)
        count = 0
        with self._con.cursor() as cursor, ThreadPoolExecutor(max_workers=2) as workers:
            writer = copy(self)
            writer._con = cursor
            writer.run(f"use {identifier(self.value('select current_database()'))}")
            coming, written = workers.submit(next, chunks, None), None
            while (chunk := self._wait(coming, f"{role}: {count:,} rows read")) is not None:
                coming = workers.submit(next, chunks, None)
                if (kept := keep(chunk)).num_rows:
                    rows = self.shaper.shape(role, kept)
                    if written:
                        written.result()
                    written = workers.submit(writer._insert, table, rows)
                count += chunk.num_rows
            if written:
                written.result()

    def write(self, table: str, role: str, pages: Iterable[pa.Table]) -> None:
        """Make `table` anew, from rows that are raw already."""
        self.create(table, role)
        for page in pages:
            self._insert(table, page)

    def pages(self, table: str) -> Iterator[pa.Table]:
        last = self.value(f"select coalesce(max(rowid), -1) from {self.name(table)}")
        for first in range(0, last + 1, _CHUNK_ROWS):
            yield self.table(
                f"from {self.name(table)} where rowid >= {first} and rowid < {first + _CHUNK_ROWS}"
            )

    def _insert(self, table: str, rows: pa.Table) -> None:
        filled = [name for name in rows.column_names if rows[name].null_count < rows.num_rows]
        rows = rows.select(filled or rows.column_names).combine_chunks()
        # Each thread of DuckDB takes a batch, which should fill one of its row groups.
        with self.lend(_CHUNK, pa.Table.from_batches(rows.to_batches(_GROUP_ROWS), rows.schema)):
            self.run(f"insert into {self.name(table)} by name from {_CHUNK}")

    def _wait(self, coming: Future[_T], message: str) -> _T:
        while True:
            self.progress_if_due(message)
            with suppress(TimeoutError):
                return coming.result(timeout=1)


def _chunks(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    held: list[pa.RecordBatch] = []
    rows = size = 0
    for batch in batches:
        held.append(batch)
        rows, size = rows + batch.num_rows, size + batch.nbytes
        if rows >= _CHUNK_ROWS or size >= _CHUNK_BYTES:
            yield pa.Table.from_batches(held)
            held, rows, size = [], 0, 0
    if rows:
        yield pa.Table.from_batches(held)
