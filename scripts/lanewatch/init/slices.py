"""Check the columns of `--by` against the stores, and suggest some. Only names are read."""

import re
import shlex

from lanewatch.errors import LanewatchError
from lanewatch.init.request import Plan
from lanewatch.inputs.load.mapping import resolve
from lanewatch.inputs.stores import open_store
from lanewatch.inputs.stores.sql import identifier
from lanewatch.project.package import macro_value

_GROUPS = re.compile(
    "(workspace|tenant|customer|client|account|org|organi[sz]ation|team|project|repo|agent|app|bank"
    "|region|env|environment|channel|platform|plan|tier|locale|language|user)(_?(id|name|slug))?",
    re.IGNORECASE,
)


def check_slices(plan: Plan, names: list[str]) -> list[str]:
    """Notes for the user. Raises if no role has one of `names`."""
    if plan.span_stores:
        return []  # Which attributes the traces have is known only once they are read.
    prefix = macro_value("slice_form")["prefix"]
    present: set[str] = set()
    unused: dict[str, None] = {}
    for role, given in plan.inputs.items():
        if not macro_value("input_roles")[role].get("is_sliced"):
            continue
        slices = {name: name for name in names} | given.mapping.get("slices", {})
        with open_store(plan.stores[given.store]) as store:
            selection = resolve(store, role, given.mapping | {"slices": slices}).selection
        if selection:
            present |= selection.values.keys()
            unused |= dict.fromkeys(
                column
                for column in selection.source.columns
                if _GROUPS.fullmatch(column) and identifier(column) not in selection.values.values()
            )
    options = ", ".join(f"--by {shlex.quote(column)}" for column in unused)
    if absent := [name for name in names if prefix + name not in present]:
        raise LanewatchError(
            f"--by {absent[0]}: no table of events, turns, saves or memories has that column. "
            + (f"These look like slices: {options}." if unused else "Check its spelling.")
        )
    if not unused:
        return []
    return [
        f"To find a fault that hits only some, slice by more: {options}.",
        f"  In this project, that is `lanewatch_slices: [{', '.join(unused)}]` in dbt_project.yml.",
    ]
