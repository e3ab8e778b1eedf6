"""Read each role from its store, and record what was found."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import duckdb

from lanewatch.errors import LanewatchError
from lanewatch.inputs.load.kept_names import recall_names, save_names, settle_names
from lanewatch.inputs.load.mapping import Input, Status, resolve
from lanewatch.inputs.load.mirror import MIRROR, MirrorUpdate, ensure_mirror
from lanewatch.inputs.load.old_history import clear_if_asked, is_clearing_asked
from lanewatch.inputs.load.origins import Origin
from lanewatch.inputs.load.pages import Pages, ensure_pages, forget_pages
from lanewatch.inputs.load.shapes import PAGE, Shaper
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
    # A history is cleared of the texts that the load has withheld, so it has to see them all.
    ensure_pages(workspace, anew=settings["compare_from"] is None or is_clearing_asked(workspace))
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
    pages: dict[str, Pages] = field(default_factory=dict)

    def load(self, role: str) -> Input:
        """Bring the mirror up to date, or read the changes of any other role into a side table."""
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
        if selection := found.selection:
            pages = self.pages[role] = Pages(self.workspace, role, selection, self.settings)
            if role == "events":
                origin = Origin.of(self.settings["stores"][config["store"]]["path"], selection)
                MirrorUpdate(self.workspace, store, selection, origin, pages, self.settings).run()
            else:
                has_pages = PAGE in self.workspace.columns(role)
                rows = pages.read_changed(store) if has_pages else pages.read_all(store)
                self.workspace.fill(_side_table(role), role, rows)
        self.opened.add(store.path)
        self.read.update(store.files_read())
        return found

    def finish(self, inputs: Mapping[str, Input]) -> None:
        """Put everything in place at once."""
        workspace = self.workspace
        with workspace.transaction():
            for role in inputs.keys() - {"events"}:
                if inputs[role].selection:
                    self._take_in(role)
                else:
                    self._clear(role)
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
            # These rows will not be seen again, so their evidence must last as surely as they do.
            save_names(workspace, self.settings.get("journal"))

    def _take_in(self, role: str) -> None:
        workspace, pages, side = self.workspace, self.pages[role], _side_table(role)
        if pages.unchanged:
            table, unchanged = workspace.name(role), ", ".join(map(str, pages.unchanged))
            workspace.run(f"delete from {table} where {PAGE} not in ({unchanged})")
            workspace.run(f"insert into {table} by name from {workspace.name(side)}")
            workspace.drop(side)
        else:
            workspace.rename(side, role)
        pages.save()

    def _clear(self, role: str) -> None:
        workspace = self.workspace
        workspace.drop(_side_table(role))
        is_current = list(workspace.columns(role)) == workspace.shaper.empty(role).column_names
        if not is_current or workspace.run(f"from {workspace.name(role)} limit 1"):
            workspace.create(role, role)
            forget_pages(workspace, role)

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
        marks = ", ".join(f"({', '.join('?' * len(row))})" for row in rows)
        self.workspace.run(f"insert into {name} values {marks}", *chain(*rows))


def _side_table(role: str) -> str:
    return f"{role}_incoming"
