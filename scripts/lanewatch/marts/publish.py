"""Replace the published copy of the marts, all at once or not at all."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from lanewatch.errors import LanewatchError
from lanewatch.inputs.stores.sql import identifier, literal
from lanewatch.marts.storage import PARTS, STORAGE_VERSION, VIEW
from lanewatch.project.package import Macros

Node = Mapping[str, Any]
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
        con.begin()  # Each commit would wait for the disk.
        yield _DRAFT
        con.commit()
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
            con.rollback()
        with suppress(duckdb.Error):
            con.execute(f"detach database if exists {_DRAFT}")
        with suppress(OSError):
            _remove(draft)


def publish(con: duckdb.DuckDBPyConnection, models: Mapping[str, Node], published: Path) -> None:
    """Publish the marts among the package's models, whose tables `con` can read."""

    def copy(node: Node, table: str) -> None:
        con.execute(f"create table {table} as from {node['relation_name']}")

    with publishing(con, published) as draft:
        write_marts(con, draft, models, copy)


def write_marts(
    con: duckdb.DuckDBPyConnection,
    draft: str,
    models: Mapping[str, Node],
    copy: Callable[[Node, str], None],
) -> None:
    """`copy` makes a table of the given name from a model's rows."""
    con.execute(f"create schema {draft}.{PARTS}")
    for name, node in models.items():
        if name == VIEW:
            for parent in node["depends_on"]["nodes"]:
                part = parent.rpartition(".")[2]
                copy(models[part], f"{draft}.{PARTS}.{part}")
            query = Macros().render(node["raw_code"], ref=f"{PARTS}.{{}}".format)
            con.execute(f"create view {draft}.{name} as {query}")
            _describe(con, "view", f"{draft}.{name}", node)
        elif node.get("access") == "public":
            copy(node, f"{draft}.{name}")
            _describe(con, "table", f"{draft}.{name}", node)


def _describe(con: duckdb.DuckDBPyConnection, kind: str, mart: str, node: Node) -> None:
    """Give a mart and its columns the descriptions of its dbt node as comments."""
    described = {f"{kind} {mart}": node}
    for name, column in node["columns"].items():
        described[f"column {mart}.{identifier(name)}"] = column
    comments = (
        f"comment on {name} is {literal(part['description'].strip())};"
        for name, part in described.items()
    )
    con.execute(" ".join(comments))


def _log_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


def _remove(database: Path) -> None:
    database.unlink(missing_ok=True)
    _log_of(database).unlink(missing_ok=True)
