"""Try the join of memories to saves, so that a wrong key shows before the first build."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from lanewatch.init.request import Plan
from lanewatch.inputs.load.mapping import resolve
from lanewatch.inputs.stores import open_store

_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")


@dataclass(frozen=True)
class Join:
    """The memories that should point to a save, by where their key leads."""

    reached: int
    orphans: int
    keyless: int

    @property
    def total(self) -> int:
        return self.reached + self.orphans + self.keyless


def try_join(plan: Plan) -> Join | None:
    """None unless both sides are mapped. Only ids and scopes are read."""
    memories = plan.inputs.get("memories")
    if "saves" not in plan.inputs or not memories or not memories.columns.get("save_id"):
        return None
    saves = {(_id(row, "install_id"), _id(row, "id")) for row in _rows(plan, "saves", "id")}
    scopes = memories.values.get("scope", {}).get("from_save", ["*"])
    leads = Counter(
        (_id(row, "install_id"), key) in saves if (key := _id(row, "save_id")) else None
        for row in _rows(plan, "memories", "save_id", "scope")
        if "scope" not in row or _is_one_of(row["scope"], scopes)
    )
    return Join(reached=leads[True], orphans=leads[False], keyless=leads[None])


def _rows(plan: Plan, role: str, *columns: str) -> Iterator[dict[str, str | None]]:
    found = plan.inputs[role]
    with open_store(plan.stores[found.store]) as store:
        if selection := resolve(store, role, found.mapping).selection:
            values = {
                c: sql for c, sql in selection.values.items() if c in (*columns, "install_id")
            }
            for batch in store.read(replace(selection, values=values)):
                yield from batch.to_pylist()


def _id(row: dict[str, str | None], column: str) -> str:
    """As staging reads it: 2, '2' and 2.0 are one."""
    text = (row.get(column) or "").strip(" ")
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(text)) else text


def _is_one_of(value: str | None, patterns: list[str]) -> bool:
    text = (value or "").strip(" ").lower()
    return any(
        text.startswith(pattern[:-1]) if pattern.endswith("*") else text == pattern
        for pattern in map(str.lower, patterns)
    )
