"""Bring the state that an earlier release left to the present format, before anything is loaded.

A step is a module of this package with a function `migrate(workspace, settings)`. It runs once on a
state that lacks it, and never on a new one. A build can be killed before the step is recorded, so
it must be safe to repeat.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from lanewatch.inputs.load.compaction import ask_for_compacting
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.project.package import macro_value

STEPS = (
    "format_1",
    "mirror_columns",
    "names",
    "trace_roles",
)  # fmt: skip
"""In the order in which they run. States record these names, so a name never changes."""

_DONE = "upgrade_steps"
_IN_EVERY_EARLIER_STATE = "event_mirror_state"


def upgrade(workspace: Workspace, settings: Mapping[str, Any]) -> None:
    done = workspace.name(_DONE)
    if not workspace.columns(_DONE):
        needless = [] if workspace.columns(_IN_EVERY_EARLIER_STATE) else list(STEPS)
        workspace.run(f"create table {done} as select unnest(?::varchar[]) as step", needless)
    recorded = {step for (step,) in workspace.run(f"select step from {done}")}
    if due := [step for step in STEPS if step not in recorded]:
        workspace.progress(f"Upgrading the state to format {macro_value('state_format')}")
        ask_for_compacting(workspace)
    for step in due:
        import_module(f"{__name__}.{step}").migrate(workspace, settings)
        workspace.run(f"insert into {done} values (?)", step)
