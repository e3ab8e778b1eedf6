"""Find the variable in which a user's launchers name their stack."""

import re
from contextlib import suppress

from lanewatch.init.request import Plan
from lanewatch.inputs.scan.options import DEFAULT_STACK_VARIABLE, Options
from lanewatch.inputs.scan.reader import Reader
from lanewatch.inputs.scan.run import held_entrypoints
from lanewatch.inputs.scan.walk import name_trees

_CANDIDATE = re.compile(rb"\b(?:[A-Z_]\w*)?STACK\w*")
_HEAD_BYTES = 1_000_000


def find_stack_variable(plan: Plan) -> tuple[str | None, list[str]]:
    """The one variable that the entrypoints set to a declared stack, and what to tell the user."""
    stacks = {row["stack"] for row in plan.seeds.get("stacks", [])}
    entrypoints = [row["entrypoint"] or "" for row in plan.seeds.get("stack_entrypoints", [])]
    files = [file for _, file in held_entrypoints(entrypoints, name_trees(plan.trees))]
    found: set[str] = set()
    for path in files:
        with suppress(OSError), path.open("rb") as file:
            for name in {name.decode() for name in _CANDIDATE.findall(file.read(_HEAD_BYTES))}:
                reader = Reader([], Options.parse({"stack_variable": name}))
                if reader.read(path, is_listed=True).stacks & stacks:
                    found.add(name)
    if len(found) == 1:
        (name,) = found
        return name, [f"The launchers name their stack in {name}."]
    if not files:
        return None, []
    seen = f"The launchers use {' and '.join(sorted(found))}" if found else "No launcher says"
    seen += " to name their stack" if found else " which stack it starts"
    return None, [
        f"{seen}. The scan looks for {DEFAULT_STACK_VARIABLE}; "
        "name another in lanewatch_scan.stack_variable."
    ]
