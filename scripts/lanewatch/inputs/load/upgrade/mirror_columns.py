"""Give the mirrors of an earlier format the columns that events have gained, and their origin."""

from collections.abc import Mapping
from typing import Any

from lanewatch.inputs.load.mirror import MIRROR, STATE
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores.sql import identifier

_MODEL = f"{MIRROR}_upgraded"


def migrate(workspace: Workspace, settings: Mapping[str, Any]) -> None:
    state = workspace.name(STATE)
    others = workspace.run(f"select scope from {state} where not is_current")
    workspace.create(_MODEL, "events")
    for mirror in [MIRROR, *(f"{MIRROR}_{scope}" for (scope,) in others)]:
        for column, kind in workspace.columns(_MODEL).items():
            workspace.run(
                f"alter table {workspace.name(mirror)}"
                f" add column if not exists {identifier(column)} {kind}"
            )
    workspace.drop(_MODEL)
    workspace.run(f"alter table {state} add column if not exists origin varchar")
