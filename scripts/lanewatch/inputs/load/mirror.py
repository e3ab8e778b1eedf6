"""The mirror of the log. For what the store holds, the store is the truth. What it pruned stays.

Rows are gathered in a side table, and the mirror changes in one last transaction. So a load that
stops anywhere leaves it as it was.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from lanewatch.inputs.load.continuity import Continuity
from lanewatch.inputs.load.excluded import excluded_rows
from lanewatch.inputs.load.origins import Origin, are_one_log, select_the_same
from lanewatch.inputs.load.pages import Pages, forget_pages
from lanewatch.inputs.load.pairing import IDENTITY, keep_computed, keep_missing
from lanewatch.inputs.load.retention import Retention
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores.base import FIRST, Selection, Store

MIRROR = "event_mirror"
STATE = "event_mirror_state"
"""A row for each mirror: how and from where it was read, as JSON, and whether it is in use."""

CHANGES = "event_changes"
"""The days that each change to the mirror touched. A row with no day stands for all of them."""

ALWAYS_COMPARED = 250_000
"""So many of the newest ids are compared with the store, however old their rows are."""

_INCOMING, _FORMER = "event_mirror_incoming", "event_mirror_former"


def ensure_mirror(workspace: Workspace) -> None:
    with workspace.transaction():
        if not workspace.columns(MIRROR):
            workspace.create(MIRROR, "events")
        workspace.run(
            f"create table if not exists {workspace.name(STATE)}"
            " (scope varchar, reading varchar, is_current boolean, origin varchar)"
        )
        workspace.run(
            f"create table if not exists {workspace.name(CHANGES)} (change integer, day date)"
        )


@dataclass(frozen=True)
class _Kept:
    """A mirror that an earlier load left. One of format 2 has no `origin`."""

    scope: str
    table: str
    reading: dict[str, Any]
    origin: Origin | None


@dataclass(frozen=True)
class MirrorUpdate:
    """Of the `settings`, `compare_from` is the start of the verdicts' windows, or None for all."""

    workspace: Workspace
    store: Store
    selection: Selection
    origin: Origin
    pages: Pages
    settings: Mapping[str, Any]

    def run(self) -> None:
        kept = self._kept()
        if not (kept and self._catch_up(kept[0])):
            self._read_in_full(kept)
        if retention := self._retention():
            with self.workspace.transaction():
                self._delete(retention.expired)

    def _kept(self) -> list[_Kept]:
        """The one in use comes first."""
        rows = self.workspace.run(
            f"select scope, is_current, reading, origin from {self.workspace.name(STATE)}"
            " order by is_current desc, rowid desc"
        )
        return [
            _Kept(
                scope,
                MIRROR if is_current else f"{MIRROR}_{scope}",
                json.loads(reading),
                Origin(**json.loads(origin)) if origin else None,
            )
            for scope, is_current, reading, origin in rows
        ]

    def _catch_up(self, current: _Kept) -> bool:
        """Take in the new and the changed rows, unless the store no longer continues the mirror."""
        workspace, reading = self.workspace, self._reading()
        mirror, incoming = workspace.name(MIRROR), workspace.name(_INCOMING)
        # A mirror of format 1 recorded no columns. The checks show whether it still fits.
        if not (
            self.selection.key
            and current.scope.startswith(self.origin.rows)
            and reading | current.reading == reading
            and workspace.value(f"select count(position) from {mirror}")
        ):
            return False
        retention = self._retention()
        first = retention.first_position if retention else FIRST
        start = max(first, self._first_compared())
        self._forget_excluded(MIRROR, start)
        store = Continuity(workspace, self.store, self.selection, mirror, start)
        # The checks come second, so that they also catch ids that are reused during the read.
        store.read_changes(_INCOMING, self.pages)
        if not (
            store.ids_name_the_same_events(incoming)
            and store.nothing_has_moved(incoming)
            and store.gaps_are_empty(first)
        ):
            workspace.progress("events: the store has changed, so all of it is read again")
            return False
        workspace.run(f"delete from {incoming} where position < {start}")
        keep_computed(workspace, mirror, incoming, self._computed(current))
        with workspace.transaction():
            workspace.run(
                f"delete from {mirror} where position in (select position from {incoming})"
            )
            workspace.run(f"insert into {mirror} by name select * from {incoming}")
            self._record(incoming)
            self.pages.save()
            workspace.drop(_INCOMING)
            if current.scope != self.origin.scope or current.reading != reading:
                self._adopt(current)
        return True

    def _first_compared(self) -> int:
        if (since := self.settings.get("compare_from")) is None:
            return FIRST
        return int(
            self.workspace.value(
                f"select least(min(position) filter (at_utc >= ?::timestamp),"
                f" max(position)::hugeint - {ALWAYS_COMPARED}) from {self.workspace.name(MIRROR)}",
                since,
            )
        )

    def _read_in_full(self, kept: list[_Kept]) -> None:
        workspace = self.workspace
        old = self._read_and_recognise(kept)
        if old:
            self._carry_over(old)
        with workspace.transaction():
            if old:
                workspace.drop(old.table)
            if is_set_aside := bool(kept) and old != kept[0] and self._has_rows(kept[0]):
                workspace.rename(MIRROR, f"{MIRROR}_{kept[0].scope}")
            else:
                workspace.run(f"delete from {workspace.name(STATE)} where is_current")
            workspace.rename(_INCOMING, MIRROR)
            workspace.drop(_FORMER)
            self._record(None)
            self.pages.save()
            self._adopt(old)
        if is_set_aside:
            workspace.warn(
                f"The events of {self.store.path} are not those that were mirrored so far, since"
                " the store, table or filter is another. The earlier ones are set aside, and come"
                " back with their settings."
            )

    def _read_and_recognise(self, kept: list[_Kept]) -> _Kept | None:
        """Read the whole log, and find the mirror that it goes on from."""
        workspace, origin = self.workspace, self.origin
        kept = [each for each in kept if self._has_rows(each)]
        own = next((each for each in kept if each.scope in (origin.scope, origin.rows)), None)
        alike = [each for each in kept if each.scope.startswith(origin.rows)]
        # A table, query or filter that selects what the last one does has changed nothing.
        last = kept[0] if kept and not own and kept[0] not in alike else None
        former = last and last.origin
        if last and former and not former.read(workspace, self.store, last.reading, _FORMER):
            alike, former = [*alike, last], None
        # A page would give a row without a key its number, which is no id.
        has_key = bool(self.selection.key)
        rows = self.pages.read_all(self.store) if has_key else self.store.read(self.selection)
        workspace.fill(_INCOMING, "events", rows)
        incoming = workspace.name(_INCOMING)
        if last and former and select_the_same(workspace, workspace.name(_FORMER), incoming):
            if former.path == origin.path:
                return last
            alike.append(last)
        moved = (e for e in alike if are_one_log(workspace, workspace.name(e.table), incoming))
        return own or next(moved, None)

    def _carry_over(self, kept: _Kept) -> None:
        """Complete a full read with what only the old mirror holds."""
        workspace, key, old = self.workspace, self.selection.key, kept.table
        self._forget_excluded(old, FIRST)
        if kept.reading["times"] != self._reading()["times"]:
            old = _FORMER
            rows = map(workspace.shaper.forms.with_times, workspace.pages(kept.table))
            workspace.write(old, "events", rows)
        old, incoming = workspace.name(old), workspace.name(_INCOMING)
        if key:
            keep_computed(workspace, old, incoming, self._computed(kept))
        has_ids = "id" in self.selection.values or bool(key and key.column)
        keep_missing(workspace, old, incoming, self._remapped(kept), has_ids)

    def _forget_excluded(self, table: str, first: int) -> None:
        mirror = self.workspace.name(table)
        for rows in excluded_rows(self.workspace, self.store, self.selection, mirror, first):
            with self.workspace.transaction():
                self._delete(rows)

    def _delete(self, rows: str) -> None:
        self._record(rows)
        forget_pages(self.workspace, "events", f"start <= (select max(position) from {rows})")
        self.workspace.run(f"delete from {rows}")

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

    def _adopt(self, old: _Kept | None) -> None:
        """Record that the mirror in use, which goes on from `old`, is this origin's."""
        state, scope = self.workspace.name(STATE), self.origin.scope
        self.workspace.run(f"delete from {state} where scope in (?, ?)", scope, old and old.scope)
        self.workspace.run(f"update {state} set is_current = false")
        self.workspace.run(
            f"insert into {state} values (?, ?, true, ?)",
            scope,
            json.dumps(self._reading()),
            json.dumps(asdict(self.origin)),
        )

    def _has_rows(self, kept: _Kept) -> bool:
        return bool(self.workspace.run(f"from {self.workspace.name(kept.table)} limit 1"))

    def _retention(self) -> Retention | None:
        days = self.settings["mirror_days"]
        return Retention.of(self.workspace, self.workspace.name(MIRROR), days)

    def _reading(self) -> dict[str, Any]:
        return {
            "columns": dict(self.selection.values),
            "position": self.selection.position,
            "keep_days": self.settings["mirror_days"],
            **self.workspace.shaper.forms.fingerprints(),
        }

    def _remapped(self, kept: _Kept) -> set[str]:
        now = self.selection.values
        before = kept.reading.get("columns", now)
        return {name for name in {*now, *before} if now.get(name) != before.get(name)}

    def _computed(self, kept: _Kept) -> set[str]:
        computed = {name for name, sql in self.selection.values.items() if sql.startswith("(")}
        stored = self.workspace.columns(kept.table).keys()
        return (computed & stored) - self._remapped(kept) - {*IDENTITY, "at"}
