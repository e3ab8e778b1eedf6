"""Read each role from its store, and record what was found."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from lanewatch.errors import LanewatchError
from lanewatch.inputs.load.kept_names import recall_names, settle_names
from lanewatch.inputs.load.mapping import Input, Status, resolve
from lanewatch.inputs.load.mirror import MIRROR, MirrorUpdate, ensure_mirror
from lanewatch.inputs.load.old_history import clear_if_asked
from lanewatch.inputs.load.origins import Origin
from lanewatch.inputs.load.shapes import Shaper
from lanewatch.inputs.load.upgrade import upgrade
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores import Store, open_store
from lanewatch.inputs.stores.faults import MissingStoreError, QueryError, StoreChangedError
from lanewatch.inputs.stores.parts import entries
from lanewatch.project.config import Project
from lanewatch.project.package import macro_value

_ATTEMPTS = 5
_LOGS = ("events", "receipts")


@contextmanager
def open_workspace(
    con: duckdb.DuckDBPyConnection,
    settings: Mapping[str, Any],
    progress: Callable[[str], None],
    warn: Callable[[str], None] | None = None,
) -> Iterator[Workspace]:
    """The schema `settings["raw_schema"]`. `con` is in autocommit, with UTC as its time zone."""
    with closing(Shaper(settings, settings["names"])) as shaper:
        workspace = Workspace(con, settings["raw_schema"], shaper, progress, warn)
        journal = settings.get("journal")
        recall_names(workspace, journal)
        try:
            yield workspace
        except LanewatchError:  # The stores that came before a bad one are loaded.
            settle_names(workspace, journal)
            raise
        settle_names(workspace, journal)
        clear_if_asked(workspace, journal, settings.get("root"))


def load_stores(
    workspace: Workspace, project: Project, settings: Mapping[str, Any]
) -> dict[Path, list[str]]:
    """Make a relation for each role, and `inputs`. What is absent is recorded, not raised.

    Gives the names in each store's folder that no role has read.
    """
    paths = {name: project.path(store["path"]) for name, store in settings["stores"].items()}
    loader = _Loader(workspace, settings, paths)
    upgrade(workspace, settings)
    ensure_mirror(workspace)
    loader.finish({role: loader.load(role) for role in macro_value("input_roles")})
    return {
        folder: unread
        for folder in filter(Path.is_dir, sorted(loader.opened))
        if (unread := [path.name for path in entries(folder) if path not in loader.read])
    }


@dataclass(frozen=True)
class _Loader:
    workspace: Workspace
    settings: Mapping[str, Any]
    paths: Mapping[str, Path]
    opened: set[Path] = field(default_factory=set)
    read: set[Path] = field(default_factory=set)

    def load(self, role: str) -> Input:
        """Bring the mirror up to date, or read any other role into a side table."""
        config = self.settings["inputs"].get(role)
        if config is None:
            return Input(Status.NOT_CONFIGURED)
        path = self.paths[config["store"]]
        try:
            for attempt in range(_ATTEMPTS):
                with (
                    suppress(StoreChangedError),
                    open_store(path, is_busy=attempt > 0, is_log=role in _LOGS) as store,
                ):
                    return self._read(store, role, config)
            raise StoreChangedError(path)
        except MissingStoreError:
            return Input(Status.STORE_MISSING, config.get("table"))
        except QueryError as error:
            raise LanewatchError(
                f"The SQL of lanewatch_inputs.{role} does not run on {path}: {error}\n"
                "Mend its `query`, `where` or column `sql` in dbt_project.yml."
            ) from None

    def _read(self, store: Store, role: str, config: Mapping[str, Any]) -> Input:
        found = resolve(store, role, config)
        selection = found.selection
        if selection and role == "events":
            origin = Origin.of(self.settings["stores"][config["store"]]["path"], selection)
            MirrorUpdate(self.workspace, store, selection, origin, self.settings).run()
        elif selection:
            batches = store.read(selection)
            rows = batches if selection.key else _numbered(batches)
            self.workspace.fill(_side_table(role), role, rows)
        self.opened.add(store.path)
        self.read.update(store.files_read())
        return found

    def finish(self, inputs: Mapping[str, Input]) -> None:
        """Put everything in place at once."""
        workspace = self.workspace
        with workspace.transaction():
            for role in inputs.keys() - {"events"}:
                if inputs[role].selection is None:
                    workspace.create(_side_table(role), role)
                workspace.rename(_side_table(role), role)
            workspace.run(
                f"create or replace view {workspace.name('events')} as"
                f" select * exclude (digest) from {workspace.name(MIRROR)}"
                f" where {inputs['events'].status is Status.LOADED}"
            )
            self._write(
                "inputs",
                "input varchar, status varchar, store varchar, location varchar,"
                " is_optional boolean, table_name varchar,"
                " present_columns varchar, missing_columns varchar",
                [self._input_row(role, found) for role, found in inputs.items()],
            )

    def _input_row(self, role: str, found: Input) -> tuple[Any, ...]:
        config = self.settings["inputs"].get(role)
        store = self._store(config["store"]) if config else (None, None, False)
        columns = ",".join(found.present), ",".join(found.missing)
        return role, found.status.value, *store, found.table, *columns

    def _store(self, name: str) -> tuple[str, str, bool]:
        location = str(self.paths[name]).encode(errors="replace").decode()
        return name, location, bool(self.settings["stores"][name].get("optional"))

    def _write(self, table: str, columns: str, rows: list[tuple[Any, ...]]) -> None:
        name = self.workspace.name(table)
        self.workspace.run(f"create or replace table {name} ({columns})")
        for row in rows:
            self.workspace.run(f"insert into {name} values ({', '.join('?' * len(row))})", *row)


def _side_table(role: str) -> str:
    return f"{role}_incoming"


def _numbered(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Give rows without a key their row number as a position."""
    first = 1
    for batch in batches:
        yield batch.set_column(0, "position", pa.arange(first, first + batch.num_rows))
        first += batch.num_rows
