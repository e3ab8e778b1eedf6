"""The body of the `lanewatch_load` model: stores, registries and source become raw tables."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import duckdb
import pyarrow as pa

from lanewatch.build.context import running_project, say, warn
from lanewatch.build.recovery import damaged_state, is_damage, recover_history
from lanewatch.errors import LanewatchError
from lanewatch.files.seeds import columns_for, seed_columns
from lanewatch.inputs.load import load_stores, open_workspace
from lanewatch.inputs.load.names import staged_cell
from lanewatch.inputs.scan import scan_project
from lanewatch.inputs.stores.sql import identifier
from lanewatch.inputs.traces import load_traces
from lanewatch.present.words import counted
from lanewatch.project.config import Project
from lanewatch.project.registry import read_registry

_Row = Mapping[str, str | None]
_REGISTRY_COLUMNS = ("path", "seed", "content", "problem")


def ingest(con: duckdb.DuckDBPyConnection, facts: Sequence[tuple[str, str]]) -> pa.Table:
    """Load everything. Bad input comes back as a row, since dbt prints a traceback for a raise."""
    project = running_project()
    problems = []
    try:
        if facts:  # `dbt build --empty` gives none.
            _ingest(con, project, facts)
    except LanewatchError as error:
        problems.append(str(error))
    except duckdb.OutOfMemoryException:
        problems.append("The load ran out of memory. Raise lanewatch_memory_limit_mb.")
    except (OSError, duckdb.Error) as error:
        if is_damage(error):
            problems.append(damaged_state(project.root / "state", error))
        elif isinstance(error, OSError | duckdb.IOException | duckdb.TransactionException):
            problems.append(
                f"{project.root / 'state'} cannot be written: {error}\n"
                "Free some disk space or mend the permissions, and build again."
            )
        else:
            raise
    return pa.table({"problem": pa.array(problems, pa.string())})


def _ingest(
    con: duckdb.DuckDBPyConnection, project: Project, facts: Sequence[tuple[str, str]]
) -> None:
    def stated(kind: str) -> list[str]:
        return [content for fact, content in facts if fact == kind]

    settings: dict[str, Any] = json.loads(stated("settings")[0])
    if settings["is_demo"]:
        from lanewatch.demo import ensure_demo

        say("This is the DEMO: its stores are synthetic. For your own, run `lanewatch init`.")
        ensure_demo(project.path(settings["stores"]["core"]["path"]).parent)

    if recovered := recover_history(con, stated("journal")[0], project.published):
        builds = counted(recovered, "build")
        warn(f"The state lacked the history of {builds}. It was recovered from output/.")

    settings |= {"names": stated("name"), "journal": stated("journal")[0], "root": project.root}
    with open_workspace(con, settings, say, warn) as workspace:
        for folder, unread in load_stores(workspace, project, settings).items():
            warn(f"Not read in {folder}, as no role is mapped to them: {', '.join(unread)}")
        load_traces(workspace, project, settings)

    schema = settings["raw_schema"]
    registries = list(map(project.path, settings["registries"].values()))
    scanned = scan_project(
        project, settings["scan"], stated("lane"), stated("entrypoint"), registries
    )
    for name, rows in scanned.items():
        _write(con, schema, name, seed_columns(name), rows)
    registry_rows = list(_registry_rows(project, settings["registries"]))
    _write(con, schema, "registry_rows", _REGISTRY_COLUMNS, registry_rows)


def _registry_rows(project: Project, registries: Mapping[str, str]) -> Iterator[_Row]:
    """What `sync` would write, for SQL to compare with the seeds. A broken file is a finding."""
    for kind, path in registries.items():
        file = project.path(path)
        try:
            seeds = read_registry(kind, file)
        except LanewatchError as error:
            state = None if os.path.exists(file) else "missing"  # noqa: PTH110 - it never raises
            yield {"path": path, "seed": state, "problem": str(error)}
            continue
        for seed, rows in seeds.items():
            yield {"path": path, "seed": seed}
            for row in rows:
                cells = [staged_cell(c, row.get(c) or "") for c in columns_for(seed, [])]
                yield {"path": path, "seed": seed, "content": "|".join([*cells, ""])}


def _write(
    con: duckdb.DuckDBPyConnection,
    schema: str,
    table: str,
    columns: Sequence[str],
    rows: Sequence[_Row],
) -> None:
    text = pa.schema([(column, pa.string()) for column in columns])
    con.register("lanewatch_rows", pa.Table.from_pylist(rows, text))
    con.execute(f"create or replace table {identifier(schema)}.{table} as from lanewatch_rows")
    con.unregister("lanewatch_rows")
