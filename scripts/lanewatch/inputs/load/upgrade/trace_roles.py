"""Format 2 kept the turns and calls of one store of traces. They become rows of the roles."""

from collections.abc import Mapping
from typing import Any

from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores.sql import identifier
from lanewatch.inputs.traces.state import BOOKMARKS, MEASURED, READINGS, ensure_tables

_TURNS, _CALLS = "trace_turn_rows", "trace_call_rows"
_VIEWS = "^(stg_lanewatch__)?trace_(turns|calls|offers|files|events)$"


def migrate(workspace: Workspace, settings: Mapping[str, Any]) -> None:
    if not workspace.columns(_TURNS):
        return
    name, run = workspace.name, workspace.run
    store = [*settings["traces"]["stores"], "traces"][0]
    turns = name(_TURNS)
    old_rows = {
        "trace_turns": f"from {turns}",
        "trace_calls": f"select *, name as lane from {name(_CALLS)}",
        "trace_offers": f"""
            select
                reading, turn_id, lane,
                list_contains(offered, lane) as is_offered,
                list_contains(asked_without_span, lane) as lacks_span
            from {turns}, unnest(list_distinct(offered || asked_without_span)) as lanes (lane)
        """,
        # The counts behind a class were never kept, and the traces may be gone.
        "trace_matches": f"""
            select
                *,
                case
                    when item <= items_whole then 'whole'
                    when item <= found then 'part'
                    when item <= found + items_unclear then 'unclear'
                    when item <= found + items_unclear + items_faint then 'faint'
                    when item > items_fetched - items_without_text then 'no_text'
                    when is_blanked then 'blanked'
                    else 'none'
                end as recorded_class
            from (
                select
                    *,
                    items_whole + items_in_part as found,
                    unnest(generate_series(1, coalesce(items_fetched, 1))) as item
                from {name(_CALLS)}
                where not is_failed
            )
        """,
    }
    with workspace.transaction():
        views = "select schema_name, view_name from duckdb_views() where view_name ~ ?"
        for schema, view in run(f"{views} and database_name = current_database()", _VIEWS):
            run(f"drop view {identifier(schema)}.{view}")
        for table in (READINGS, BOOKMARKS):
            run(
                f"create or replace table {name(table)} as select *, ? as store from {name(table)}",
                store,
            )
        ensure_tables(workspace)
        for role, rows in old_rows.items():
            wanted = "|".join(workspace.columns(MEASURED[role]))
            run(
                f"insert into {name(MEASURED[role])} by name"
                f" select columns('^({wanted})$'), ? as store from ({rows})",
                store,
            )
        for table in (_TURNS, _CALLS, "trace_lanes"):
            workspace.drop(table)
