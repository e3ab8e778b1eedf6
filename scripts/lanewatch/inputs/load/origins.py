"""Where a mirror's rows came from, and whether a log from elsewhere is the same one.

Rows that the store has pruned cannot be put to a new filter, and another store's rows must not be
merged with them. So a mirror that does not fit is set aside, under the name of its origin.
"""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, Self

from lanewatch.files.header import column_key
from lanewatch.inputs.load.pairing import IDENTITY, same_event
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores.base import Selection, Store, matching
from lanewatch.inputs.stores.faults import QueryError
from lanewatch.project.package import macro_value


@dataclass(frozen=True)
class Origin:
    path: str
    table: str | None
    sql: str
    where: str | None

    @classmethod
    def of(cls, path: str, selection: Selection) -> Self:
        return cls(path, selection.source.table, selection.source.sql, selection.where)

    @property
    def rows(self) -> str:
        """Names the table or query and the filter. Format 2 named a mirror by this alone."""
        source = column_key(self.table) if self.table else self.sql.split()
        return _hash([source, (self.where or "").split()])

    @property
    def scope(self) -> str:
        return f"{self.rows}_{_hash(self.path)}"

    def read(self, workspace: Workspace, store: Store, reading: dict[str, Any], table: str) -> bool:
        """Fill `table` with the rows that this origin selects today, if it still can."""
        try:
            if self.table is None:
                source = store.query(self.sql)
            elif found := matching(store.tables(), [self.table]):
                source = store.table(found[0])
            else:
                return False
            key, ids = store.key(source, None), macro_value("column_forms")["id"]
            selection = Selection(source, reading["columns"], self.where, key, ids)
            workspace.fill(table, "events", store.read(selection))
        except QueryError:
            return False
        return True


def select_the_same(workspace: Workspace, first: str, second: str) -> bool:
    """Whether two reads gave the same events, but for any that were logged between them."""
    one, other = (f"select {', '.join(IDENTITY)} from {table}" for table in (first, second))
    return bool(
        workspace.value(f"""
            select exists ({one}) and not exists ({one} except all {other}) and not exists (
                from ({other} except all {one}) where at_utc < (select max(at_utc) from {first})
            )
        """)
    )


def are_one_log(workspace: Workspace, mirror: str, incoming: str) -> bool:
    """Whether the mirror holds most of what the store has for the mirror's span of time."""
    in_span = f"""(
        from {incoming}
        where at_utc between (select min(at_utc) from {mirror})
            and (select max(at_utc) from {mirror})
    ) as new"""
    shared = f"{in_span} semi join {mirror} as old on {same_event('new', 'old')}"
    return bool(
        workspace.value(
            f"select 2 * (select count(*) from {shared}) > (select count(*) from {in_span})"
        )
    )


def _hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
