"""Read-only access to a SQLite file, a DuckDB file, or Parquet, CSV and JSON Lines files."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from lanewatch.inputs.stores.base import Store
from lanewatch.inputs.stores.duck import DuckDBStore
from lanewatch.inputs.stores.folder import FileStore
from lanewatch.inputs.stores.formats import Format, detect_format
from lanewatch.inputs.stores.sqlite import SQLiteStore

__all__ = ["Store", "open_store"]


@contextmanager
def open_store(path: Path, *, is_busy: bool = False, is_log: bool = False) -> Iterator[Store]:
    """Open whichever kind of store `path` holds. Raises `MissingStoreError` if there is none.

    Pass `is_busy` after a `StoreChangedError`, which showed that the store has a writer. Pass
    `is_log` to read a table whose rows never change, so that dated files count as its parts.
    """
    store: Store
    match detect_format(path):
        case Format.SQLITE:
            store = SQLiteStore(path, is_busy=is_busy)
        case Format.DUCKDB:
            store = DuckDBStore(path)
        case _:
            store = FileStore(path, is_log=is_log)
    with closing(store):
        yield store
