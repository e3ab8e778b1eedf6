"""A read-only ADBC connection that leaves no trace beside the database."""

import os
import threading
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakSet

import adbc_driver_manager as adbc
import adbc_driver_sqlite
import pyarrow as pa

from lanewatch.errors import LanewatchError
from lanewatch.inputs.stores import faults
from lanewatch.inputs.stores.base import BATCH_ROWS
from lanewatch.inputs.stores.sqlite_snapshot import UnfinishedWriteError, committed_rows

BUSY_TIMEOUT_MS = 5_000
FEW_ROWS = 64
"""A batch for a short result. ADBC takes the memory for a whole batch before it reads a row."""

_MANY_ROWS = BATCH_ROWS + 2  # So that a page and its leading row end within one batch.
_WAL_VERSION_OFFSET, _WAL_VERSION = 18, b"\2"
_FAULTS = {
    "database is locked": faults.LockedStoreError,
    "locking protocol": faults.LockedStoreError,
    "database disk image is malformed": faults.CorruptStoreError,
    "malformed database schema": faults.CorruptStoreError,
    "unsupported file format": faults.CorruptStoreError,
    "file is not a database": faults.CorruptStoreError,  # It did start with SQLite's mark.
    "unable to open database file": faults.ForbiddenStoreError,
}


class Connection:
    """Each statement is its own read transaction, and each thread has its own connection.

    An ordinary reader of a WAL database that nobody has open creates `-wal` and `-shm` files, and
    cannot remove them; in a read-only folder it fails. Such a database is read without locks
    instead, and its files are watched for a writer's arrival. In any other journal mode a lock
    would be in the writer's way, so each statement opens the file without one.
    """

    def __init__(self, path: Path, *, is_busy: bool) -> None:
        self._path = path
        self._file = path.resolve()
        self._streams: WeakSet[Generator[pa.RecordBatch]] = WeakSet()
        self._files_at_open = self._file_states()
        self._resources = ExitStack()
        self._connections: dict[int, adbc.AdbcConnection] = {}
        self._access = self._wal_access(is_busy) if self._is_wal() else None
        self._is_unlocked = bool(self._access and self._access[0])

    def close(self) -> None:
        for unfinished in self._streams:
            unfinished.close()
        self._resources.close()

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        batches = self.batches(sql, FEW_ROWS)
        return [tuple(row.values()) for batch in batches for row in batch.to_pylist()]

    def batches(self, sql: str, size: int = _MANY_ROWS) -> Iterator[pa.RecordBatch]:
        if self._access:
            stream = self._stream(self._own_connection(*self._access), sql, size)
        else:
            stream = committed_rows(
                self._file, partial(self._read_anew, sql, size), BUSY_TIMEOUT_MS / 1e3
            )
        self._streams.add(stream)
        return stream

    def column_names(self, sql: str) -> list[str]:
        [empty, *_] = self.batches(sql, FEW_ROWS)
        return list(empty.schema.names)

    def _own_connection(self, options: str, pragmas: list[str]) -> adbc.AdbcConnection:
        """Python must not open the files again here: closing one drops all locks of the process."""
        if (thread := threading.get_ident()) not in self._connections:
            opened = self._opened(options, pragmas)
            self._connections[thread] = self._resources.enter_context(opened)
        return self._connections[thread]

    @contextmanager
    def _opened(self, options: str, pragmas: list[str]) -> Iterator[adbc.AdbcConnection]:
        with ExitStack() as stack:
            with self._translated():
                uri = f"{self._file.as_uri()}?mode=ro{options}"
                database = stack.enter_context(adbc_driver_sqlite.connect(uri))
                connection = stack.enter_context(adbc.AdbcConnection(database))
            # A sort must not spill a user's text into a temporary file.
            for pragma in [*pragmas, f"busy_timeout = {BUSY_TIMEOUT_MS}", "temp_store = memory"]:
                list(self._stream(connection, f"pragma {pragma}", FEW_ROWS))
            yield connection

    def _read_anew(self, sql: str, size: int) -> Generator[pa.RecordBatch]:
        with self._opened("&immutable=1", []) as connection:
            yield from self._stream(connection, sql, size)
        if self._is_wal():  # The agent has switched, and the file alone may lack rows.
            raise faults.StoreChangedError(self._path)

    def _stream(
        self, connection: adbc.AdbcConnection, sql: str, size: int
    ) -> Generator[pa.RecordBatch]:
        """At least one batch, so that a result with no rows still names its columns."""
        with self._reader(connection, sql, size) as reader:
            batch = None
            for batch in reader:
                self._check_undisturbed()
                yield batch
            if batch is None:
                yield pa.RecordBatch.from_pylist([], reader.schema)
        self._check_undisturbed()

    @contextmanager
    def _reader(
        self, connection: adbc.AdbcConnection, sql: str, size: int
    ) -> Iterator[pa.RecordBatchReader]:
        with self._translated(), adbc.AdbcStatement(connection) as statement:
            statement.set_options(**{"adbc.sqlite.query.batch_rows": str(size)})
            statement.set_sql_query(sql)
            stream, _ = statement.execute_query()
            with pa.RecordBatchReader.from_stream(stream) as reader:
                yield reader

    def _beside(self, ending: str) -> Path:
        return self._file.with_name(self._file.name + ending)

    def _is_wal(self) -> bool:
        with self._file.open("rb") as file:
            file.seek(_WAL_VERSION_OFFSET)
            return file.read(1) == _WAL_VERSION

    def _wal_access(self, is_busy: bool) -> tuple[str, list[str]]:
        """The URI options and the pragmas with which this database can be read."""
        log, index = self._beside("-wal"), self._beside("-shm")
        for companion in (log, index):
            try:
                companion.open("rb").close()
            except FileNotFoundError:  # It comes and goes with the agent's connections.
                continue
            except PermissionError:
                raise faults.ForbiddenStoreError(companion) from None
        is_writable = os.access(self._file.parent, os.W_OK)
        if not log.exists() and not (is_busy and is_writable):
            return "&immutable=1", []
        if is_writable or index.exists():
            return "", []
        # A copy made without its index, which exclusive mode rebuilds in memory. This is only safe
        # in a read-only folder: with no locks, SQLite would delete a log that a writer has open.
        no_locks = "win32-none" if os.name == "nt" else "unix-none"
        return f"&vfs={no_locks}", ["locking_mode = exclusive"]

    def _file_states(self) -> list[tuple[int, int] | None]:
        def state(ending: str) -> tuple[int, int] | None:
            try:
                status = self._beside(ending).stat()
            except FileNotFoundError:
                return None
            return status.st_size, status.st_mtime_ns

        return [state(ending) for ending in ("", "-wal", "-shm")]

    def _check_undisturbed(self) -> None:
        if self._is_unlocked and self._file_states() != self._files_at_open:
            raise faults.StoreChangedError(self._path)

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (adbc.Error, OSError, pa.ArrowException) as error:
            self._check_undisturbed()
            raise self._fault(str(error).partition("\nquery:")[0]) from None

    def _fault(self, message: str) -> LanewatchError:
        for symptom, fault in _FAULTS.items():
            if symptom in message:
                return fault(self._path)
        if "readonly database" in message:
            return UnfinishedWriteError(self._path)
        if "disk I/O error" in message:
            return LanewatchError(f"{self._path} cannot be read: an I/O error. Check its disk.")
        _, is_syntax, cause = message.partition("Failed to prepare query: ")
        if not is_syntax:
            return faults.QueryError("it fails on one of the rows")
        if cause.startswith("no such table"):
            return faults.MissingTableError(cause)
        return faults.QueryError(cause)
