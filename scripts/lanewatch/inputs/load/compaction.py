"""Write the working file anew, when text that was cleared may still be in its free blocks."""

from pathlib import Path

import duckdb

from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores.sql import identifier, literal

_TO_COMPACT = "lanewatch_to_compact"


def ask_for_compacting(workspace: Workspace) -> None:
    workspace.run(f"create table if not exists {workspace.name(_TO_COMPACT)} (reason varchar)")


def needs_compacting(con: duckdb.DuckDBPyConnection) -> bool:
    return bool(_markers(con))


def compact(working: Path, con: duckdb.DuckDBPyConnection) -> None:
    """`con` is spent."""
    fresh = working.with_suffix(".fresh")
    for leftover in (fresh, Path(f"{fresh}.wal")):
        leftover.unlink(missing_ok=True)
    schemas = _markers(con)
    (database,) = con.execute("select current_database()").fetchall()[0]
    con.execute(f"checkpoint; attach {literal(str(fresh))} as fresh (type duckdb)")
    con.execute(f"copy from database {identifier(database)} to fresh")
    for schema in schemas:
        con.execute(f"drop table fresh.{identifier(schema)}.{_TO_COMPACT}")
    con.execute("detach fresh")
    con.close()
    fresh.replace(working)


def _markers(con: duckdb.DuckDBPyConnection) -> list[str]:
    found = con.execute(
        "select schema_name from duckdb_tables() where table_name = ?", [_TO_COMPACT]
    )
    return [schema for (schema,) in found.fetchall()]
