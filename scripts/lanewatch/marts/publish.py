"""Replace the published copy of the marts, all at once or not at all."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from lanewatch.errors import LanewatchError
from lanewatch.inputs.stores.sql import identifier, literal
from lanewatch.marts.storage import STORAGE_VERSION

_DRAFT = "lanewatch_draft"


@contextmanager
def publishing(con: duckdb.DuckDBPyConnection, published: Path) -> Iterator[str]:
    """Attach an empty database to `con` and give its name. Once filled, it becomes `published`.

    A reader that has the old file open keeps it, and never blocks the swap.
    """
    draft = published.with_name(f".{published.name}.draft")
    try:
        published.parent.mkdir(exist_ok=True)
        _remove(draft)
        con.execute(
            f"attach {literal(str(draft))} as {_DRAFT} (storage_version '{STORAGE_VERSION}')"
        )
        yield _DRAFT
        con.execute(f"checkpoint {_DRAFT}")
        con.execute(f"detach {_DRAFT}")
        # A notebook that wrote to the old copy left a log that would spoil the new one.
        _log_of(published).unlink(missing_ok=True)
        draft.replace(published)
    except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
        raise LanewatchError(
            f"{published} cannot be written: {error}\n"
            "The last published marts stay. Free some disk space, or make the folder writable."
        ) from error
    finally:
        with suppress(duckdb.Error):
            con.execute(f"detach database if exists {_DRAFT}")
        with suppress(OSError):
            _remove(draft)


def describe(con: duckdb.DuckDBPyConnection, table: str, node: Mapping[str, Any]) -> None:
    """Give a table and its columns the descriptions of its dbt node as comments."""
    parts = {f"table {table}": node}
    for name, column in node["columns"].items():
        parts[f"column {table}.{identifier(name)}"] = column
    comments = (
        f"comment on {name} is {literal(part['description'].strip())};"
        for name, part in parts.items()
    )
    # In one transaction, since each commit waits for the disk.
    con.execute(f"begin; {' '.join(comments)} commit")


def _log_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


def _remove(database: Path) -> None:
    database.unlink(missing_ok=True)
    _log_of(database).unlink(missing_ok=True)
