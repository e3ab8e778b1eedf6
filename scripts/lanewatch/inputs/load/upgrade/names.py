"""Clear the credentials, and the values with no evidence of being names, that format 2 kept.

It runs before the steps that rearrange the tables.
"""

import re
from collections.abc import Mapping
from typing import Any

from lanewatch.inputs.load.kept_names import replace_values, save_names, text_columns
from lanewatch.inputs.load.mirror import MIRROR
from lanewatch.inputs.load.name_columns import recognised_columns
from lanewatch.inputs.load.names import ENOUGH, SECRET, Sightings, digest, without_secret
from lanewatch.inputs.load.old_history import clear_history, clear_printed
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.project.package import macro_value

_TURNS, _CALLS, _LANES = "trace_turn_rows", "trace_call_rows", "trace_lanes"
# Format 2 did not record whether an attribute gave a tool's name. Such a name has this spelling.
_TOOL = re.compile(r"tool:[\w.:-]+", re.ASCII)


def migrate(workspace: Workspace, settings: Mapping[str, Any]) -> None:
    clear_printed(settings.get("root"))
    with workspace.transaction():
        _clear_secrets(workspace)
        for table, column in text_columns(workspace, macro_value("name_form")["recognised"]):
            role = "events" if table.startswith(MIRROR) else table
            if column in recognised_columns(role):
                _clear_column(workspace, table, role, column)
        if workspace.columns(_CALLS):
            _clear_spans(workspace)
        save_names(workspace, None)
        if journal := settings.get("journal"):
            clear_history(workspace, journal)


def _clear_secrets(workspace: Workspace) -> None:
    forms, names = macro_value("column_forms"), workspace.shaper.forms.names
    for table, column in text_columns(workspace, [*forms["id"], *forms["name"]]):
        found = workspace.run(
            f"select distinct {column} from {workspace.name(table)}"
            f" where regexp_matches(lower({column}), ?)",
            SECRET.pattern,
        )
        changes = {text: without_secret(text) for (text,) in found if text not in names.declared}
        names.withheld |= changes
        replace_values(workspace, table, column, changes)


def _clear_column(workspace: Workspace, table: str, role: str, column: str) -> None:
    forms, rows = workspace.shaper.forms, workspace.name(table)

    def values() -> list[str]:
        found = workspace.run(f"select distinct {column} from {rows} where {column} <> ''")
        return [value for (value,) in found]

    replace_values(workspace, table, column, {v: forms.name_of(role, column, v) for v in values()})
    changes = forms.evident(workspace.run, rows, workspace.columns(table), role, column, values())
    replace_values(workspace, table, column, changes)


def _clear_spans(workspace: Workspace) -> None:
    names = workspace.shaper.forms.names
    offered = workspace.run(f"select distinct unnest(offered) from {workspace.name(_TURNS)}")
    given = {name for (name,) in offered}
    changes = {}
    for name, traces, days in workspace.run(f"""
        select name, min(distinct trace_id, {ENOUGH}), min(distinct called_at::date, {ENOUGH})
        from {workspace.name(_CALLS)} group by name
    """):
        kind, _, bare = name.partition(":")
        if (safe := without_secret(bare)) != bare:
            changes[name] = names.withheld[name] = f"{kind}:{safe}"
        elif name in given or bare in {*names.declared, "unnamed", kind} or _TOOL.fullmatch(name):
            continue
        elif names.needs_evidence(name):
            seen = Sightings(tuple(map(digest, traces)), tuple(map(str, days or ())))
            changes[name] = names.sight(name, seen, f"{kind}:")
    for table, column in ((_CALLS, "name"), (_LANES, "name"), (_LANES, "lane")):
        if workspace.columns(table):
            replace_values(workspace, table, column, changes)
