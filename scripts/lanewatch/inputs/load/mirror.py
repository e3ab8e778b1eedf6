"""The mirror of the log, which outlives the store's pruning.

Rows are gathered in a side table, and the mirror changes in one last transaction. So a load that
stops anywhere leaves it as it was.
"""

import hashlib
import json
from dataclasses import dataclass

from lanewatch.files.header import column_key
from lanewatch.inputs.load.continuity import IDENTITY, Continuity, twins
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores.base import LAST, Selection, Store
from lanewatch.inputs.stores.sql import identifier

MIRROR = "event_mirror"
_INCOMING = "event_mirror_incoming"
_STATE = "event_mirror_state"


def ensure_mirror(workspace: Workspace) -> None:
    with workspace.transaction():
        if not workspace.columns(MIRROR):
            workspace.create(MIRROR, "events")
        workspace.create(_INCOMING, "events")
        for column, data_type in workspace.columns(_INCOMING).items():
            workspace.run(
                f"alter table {workspace.name(MIRROR)}"
                f" add column if not exists {identifier(column)} {data_type}"
            )
        workspace.drop(_INCOMING)
        workspace.run(
            f"create table if not exists {workspace.name(_STATE)}"
            " (scope varchar, mapping varchar, is_current boolean)"
        )


@dataclass(frozen=True)
class MirrorUpdate:
    workspace: Workspace
    store: Store
    selection: Selection
    event_time_sql: str

    def run(self) -> None:
        scope, mapping = self._fingerprints()
        state = self.workspace.name(_STATE)
        current = self.workspace.value(f"select scope from {state} where is_current") or scope
        # Old rows cannot be put to a new filter, so each table, query and filter has a mirror.
        own = MIRROR if current == scope else f"{MIRROR}_{scope}"
        old_mapping = self.workspace.value(f"select mapping from {state} where scope = ?", scope)
        is_comparable = self.selection.key is not None and old_mapping == mapping

        if is_comparable and own == MIRROR and self._append():
            return
        self.workspace.fill(_INCOMING, "events", self.store.read(self.selection))
        if old_mapping is not None:
            old = self.workspace.name(own)
            self._keep(self._surplus(old) if is_comparable else self._older(old))
        with self.workspace.transaction():
            if own != MIRROR:
                self.workspace.drop(own)
                self.workspace.rename(MIRROR, f"{MIRROR}_{current}")
            self.workspace.rename(_INCOMING, MIRROR)
            self.workspace.run(f"delete from {state} where scope = ?", scope)
            self.workspace.run(f"update {state} set is_current = false")
            self.workspace.run(f"insert into {state} values (?, ?, true)", scope, mapping)

    @property
    def _incoming(self) -> str:
        return self.workspace.name(_INCOMING)

    def _fingerprints(self) -> tuple[str, str]:
        """Of which rows are read, and of how. The path is in neither, so a store can move."""
        selection, source = self.selection, self.selection.source
        rows = column_key(source.table) if source.table else source.sql.split()
        self.workspace.create(_INCOMING, "events")
        columns = self.workspace.columns(_INCOMING)
        return (
            _digest([rows, (selection.where or "").split()]),
            _digest([dict(selection.values), selection.position, columns]),
        )

    def _append(self) -> bool:
        """Add the store's new rows, unless it no longer continues the mirror."""
        mirror = self.workspace.name(MIRROR)
        newest = self.workspace.value(f"select max(position) from {mirror}")
        if newest is None or newest == LAST:
            return False
        # The checks come second, so that they also catch ids that are reused during the read.
        self.workspace.fill(_INCOMING, "events", self.store.read(self.selection, newest + 1))
        store = Continuity(self.workspace, self.store, self.selection, mirror, newest)
        if not (store.samples_agree() and store.gaps_are_empty() and store.are_new(self._incoming)):
            self.workspace.progress("events: the store has changed, so all of it is read again")
            return False
        with self.workspace.transaction():
            self.workspace.run(f"insert into {mirror} by name select * from {self._incoming}")
            self.workspace.drop(_INCOMING)
        return True

    def _keep(self, rows: str) -> None:
        """Carry old rows over. They may lack a column that is new, or have one that is no more."""
        known = self.workspace.columns(_INCOMING)
        columns = [row[0] for row in self.workspace.run(f"describe {rows}") if row[0] in known]
        kept = ", ".join(
            identifier(name) for name in columns if name not in ("position", "is_gone")
        )
        self.workspace.run_long(
            f"insert into {self._incoming} by name select {kept}, true as is_gone from ({rows})",
            "events: looking for mirrored rows that the store lacks",
        )

    def _surplus(self, old: str) -> str:
        """The old rows that are left once each row of the store has claimed one twin.

        Among twins, a row claims first the one that also has its details.
        """
        identity = ", ".join(map(identifier, IDENTITY))
        details = "hash(seq, chars, source, stack, state)"
        return f"""
            with surplus as (
                select {identity}, sum(weight) as row_count
                from (
                    select {identity}, 1 as weight from {old}
                    union all
                    select {identity}, -1 from {self._incoming}
                )
                group by all
                having sum(weight) > 0
            ),
            candidates as (
                select
                    old.*,
                    row_count,
                    {details} as details,
                    row_number() over (partition by {_of("old")}, {details}) as copy
                from {old} as old
                inner join surplus on {twins("old", "surplus")}
            ),
            claims as (
                select {identity}, {details} as details, count(*) as copies
                from {self._incoming} as incoming
                semi join surplus on {twins("incoming", "surplus")}
                group by all
            )
            select candidates.*
            from candidates
            left join claims on {twins("candidates", "claims")}
                and candidates.details = claims.details
            qualify row_count >= row_number() over (
                partition by {_of("candidates")}
                order by copy <= coalesce(copies, 0), position nulls first
            )
        """

    def _older(self, old: str) -> str:
        """The old rows from before the store's oldest. With no such time, all twinless ones."""
        time = f"({self.event_time_sql})"
        oldest = self.workspace.value(f"select cast(min({time}) as varchar) from {self._incoming}")
        if oldest is not None:
            return f"select * from {old} where {time} < '{oldest}'"
        return f"""
            select * from {old} as old
            anti join {self._incoming} as incoming on {twins("old", "incoming")}
            where {time} is not null
        """


def _of(table: str) -> str:
    return ", ".join(f"{table}.{identifier(name)}" for name in IDENTITY)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
