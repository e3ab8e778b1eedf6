"""What dbt reads of the traces: views of the kept rows, and the lane of each traced name."""

from collections.abc import Collection, Mapping, Sequence
from fnmatch import fnmatchcase

import pyarrow as pa

from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.traces.state import BOOKMARKS, CALL_ROWS, READINGS, TURN_ROWS

_SYSTEM = "system"


def name_lanes(
    workspace: Workspace,
    groups: Mapping[str, Sequence[str]],
    declared: Collection[str],
    is_on: bool,
) -> None:
    """Give each traced name its lane: its group, else the bare name if only that is declared."""

    def lane_of(name: str) -> str:
        for lane, patterns in groups.items():
            if any(fnmatchcase(name, pattern) for pattern in patterns):
                return lane
        bare = name.partition(":")[2]
        return bare if bare in declared and name not in declared else name

    turns = workspace.name(TURN_ROWS)
    found = workspace.run(
        f"""
        select name from {workspace.name(CALL_ROWS)}
        union select unnest(offered || asked_without_span) from {turns}
        union select '{_SYSTEM}' from {turns} where has_system
        """
    )
    names = [name for (name,) in found if is_on]
    columns = {"name": names, "lane": [lane_of(name) for name in names]}
    text = pa.schema(dict.fromkeys(columns, pa.string()))
    with workspace.lend("lanewatch_rows", pa.table(columns, schema=text)):
        lanes = workspace.name("trace_lanes")
        workspace.run(f"create or replace table {lanes} as from lanewatch_rows")


def make_views(workspace: Workspace, is_on: bool) -> None:
    """A trace that still has several readings lost a part before the rest came."""
    name = workspace.name
    divided = f"(select trace_id from {name(READINGS)} group by trace_id having count(*) > 1)"
    views = {
        "trace_turns": f"""
            select
                turn_id,
                arg_max(columns('^(stack|version|model)$'), (has_model_call, reading)),
                min(started_at) as started_at,
                max(ended_at) as ended_at,
                bool_or(has_model_call) as has_model_call,
                count(*) = 1 and bool_and(is_closed) as is_closed,
                sum(missing_parents)::bigint as missing_parents,
                case when bool_or(has_system) or count(has_system) = count(*)
                    then bool_or(has_system)
                end as has_system,
                max(system_chars) as system_chars,
                (select lane from {name("trace_lanes")} where name = '{_SYSTEM}') as system_lane,
                bool_or(len(offered) > 0) as shows_offers,
                bool_or(shows_asks) as shows_asks
            from {name(TURN_ROWS)}
            where {is_on}
            group by turn_id
        """,
        "trace_calls": f"""
            select calls.* exclude (reading, trace_id) replace (
                has_missing_spans or trace_id in {divided} as has_missing_spans
            ), lanes.lane, name like 'tool:%' as is_tool
            from {name(CALL_ROWS)} as calls
            inner join {name("trace_lanes")} as lanes using (name)
            where {is_on} and (trace_id not in {divided} or (reading, call_id) in (
                select (arg_max(reading, (items_whole, reading)), call_id)
                from {name(CALL_ROWS)}
                where trace_id in {divided}
                group by trace_id, call_id
            ))
        """,
        "trace_offers": f"""
            select
                turn_id, lane, bool_or(is_offer) as is_offered, bool_or(not is_offer) as lacks_span
            from (
                select turn_id, unnest(offered) as name, true as is_offer from {name(TURN_ROWS)}
                union all
                select turn_id, unnest(asked_without_span), false from {name(TURN_ROWS)}
            )
            inner join {name("trace_lanes")} using (name)
            where {is_on}
            group by turn_id, lane
        """,
        "trace_files": f"""
            select path, span_count, bad_records, problem from {name(BOOKMARKS)} where {is_on}
        """,
    }
    for view, sql in views.items():
        workspace.run(f"create or replace view {name(view)} as {sql}")
