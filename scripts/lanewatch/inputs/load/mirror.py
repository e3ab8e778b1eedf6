"""The mirror of the log, which outlives the store's pruning.

Rows are gathered in a side table, and the mirror changes in one last transaction. So a load that
stops anywhere leaves it as it was.
"""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from lanewatch.files.header import column_key
from lanewatch.inputs.load.continuity import Continuity
from lanewatch.inputs.load.retention import Retention
from lanewatch.inputs.load.twins import IDENTITY, keep_computed, keep_unclaimed
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores.base import FIRST, LAST, Selection, Store

MIRROR = "event_mirror"
STATE = "event_mirror_state"
"""A row for each scope: how its mirror was read, as JSON, and whether that mirror is in use."""

CHANGES = "event_changes"
"""The days that each change to the mirror touched. A row with no day stands for all of them."""

_INCOMING = "event_mirror_incoming"


def ensure_mirror(workspace: Workspace) -> None:
    with workspace.transaction():
        if not workspace.columns(MIRROR):
            workspace.create(MIRROR, "events")
        workspace.widen(MIRROR, "events")
        workspace.run(
            f"create table if not exists {workspace.name(STATE)}"
            " (scope varchar, reading varchar, is_current boolean)"
        )
        workspace.run(
            f"create table if not exists {workspace.name(CHANGES)} (change integer, day date)"
        )


@dataclass(frozen=True)
class MirrorUpdate:
    workspace: Workspace
    store: Store
    selection: Selection
    keep_days: int | None = None

    def run(self) -> None:
        self._read()
        if retention := self._retention():
            with self.workspace.transaction():
                self._record(retention.expired)
                self.workspace.run(f"delete from {retention.expired}")

    def _read(self) -> None:
        workspace, state = self.workspace, self.workspace.name(STATE)
        scope, reading = self._scope(), self._reading()
        current = workspace.value(f"select scope from {state} where is_current") or scope
        # Old rows cannot be put to a new filter, so each table, query and filter has a mirror.
        own = MIRROR if current == scope else f"{MIRROR}_{scope}"
        stored = workspace.value(f"select reading from {state} where scope = ?", scope)
        before = json.loads(stored or "{}")

        # A mirror of format 1 recorded no columns. The checks show whether it still fits.
        if stored and own == MIRROR and reading | before == reading and self._append():
            if before != reading:
                workspace.run(
                    f"update {state} set reading = ? where is_current", json.dumps(reading)
                )
            return
        workspace.fill(_INCOMING, "events", self.store.read(self.selection))
        if stored:
            self._carry_over(own, before, reading)
        with workspace.transaction():
            if own != MIRROR:
                workspace.drop(own)
                workspace.rename(MIRROR, f"{MIRROR}_{current}")
            workspace.rename(_INCOMING, MIRROR)
            self._record(None)
            workspace.run(f"delete from {state} where scope = ?", scope)
            workspace.run(f"update {state} set is_current = false")
            workspace.run(f"insert into {state} values (?, ?, true)", scope, json.dumps(reading))

    @property
    def _incoming(self) -> str:
        return self.workspace.name(_INCOMING)

    def _retention(self) -> Retention | None:
        return Retention.of(self.workspace, self.workspace.name(MIRROR), self.keep_days)

    def _record(self, rows: str | None) -> None:
        """Note that the days of `rows` have changed, or with None that any may have."""
        changes = self.workspace.name(CHANGES)
        change = self.workspace.value(f"select coalesce(max(change), 0) + 1 from {changes}")
        if rows is None:
            self.workspace.run(
                f"delete from {changes}; insert into {changes} values (?, null)", change
            )
        else:
            self.workspace.run(
                f"insert into {changes} select distinct ?, cast(at_utc as date)"
                f" from (from {rows}) where at_utc is not null",
                change,
            )

    def _scope(self) -> str:
        """Which rows are read. The path has no part in it, so a store can move."""
        source = self.selection.source
        rows = column_key(source.table) if source.table else source.sql.split()
        text = json.dumps([rows, (self.selection.where or "").split()])
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def _reading(self) -> dict[str, Any]:
        return {
            "columns": dict(self.selection.values),
            "position": self.selection.position,
            "keep_days": self.keep_days,
            **self.workspace.shaper.forms.fingerprints(),
        }

    def _append(self) -> bool:
        """Add the store's new rows, unless it no longer continues the mirror."""
        mirror = self.workspace.name(MIRROR)
        newest = self.workspace.value(f"select max(position) from {mirror}")
        if self.selection.key is None or newest is None or newest == LAST:
            return False
        # The checks come second, so that they also catch ids that are reused during the read.
        self.workspace.fill(_INCOMING, "events", self.store.read(self.selection, newest + 1))
        store = Continuity(self.workspace, self.store, self.selection, mirror, newest)
        retention = self._retention()
        if not (
            store.samples_agree()
            and store.gaps_are_empty(retention.first_position if retention else FIRST)
            and store.are_new(self._incoming)
        ):
            self.workspace.progress("events: the store has changed, so all of it is read again")
            return False
        with self.workspace.transaction():
            self.workspace.run(f"insert into {mirror} by name select * from {self._incoming}")
            self._record(self._incoming)
            self.workspace.drop(_INCOMING)
        return True

    def _carry_over(self, own: str, before: dict[str, Any], reading: dict[str, Any]) -> None:
        """Complete a full read with what only the old mirror holds."""
        workspace, columns = self.workspace, reading["columns"]
        old = own
        if before["times"] != reading["times"]:
            old = f"{MIRROR}_retimed"
            rows = map(workspace.shaper.forms.with_times, workspace.pages(own))
            workspace.write(old, "events", rows)
        old_columns = before.get("columns", columns)
        remapped = {
            name for name in {*columns, *old_columns} if columns.get(name) != old_columns.get(name)
        }
        if self.selection.key:
            computed = {name for name, sql in columns.items() if sql.startswith("(")} - remapped
            kept = (computed & workspace.columns(old).keys()) - {*IDENTITY, "at"}
            keep_computed(workspace, workspace.name(old), self._incoming, kept)
        keep_unclaimed(workspace, workspace.name(old), self._incoming, remapped)
        if old != own:
            workspace.drop(old)
