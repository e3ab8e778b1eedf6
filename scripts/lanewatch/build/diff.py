"""`lanewatch diff`: make two stores the versions `before` and `after` of one, and audit that.

So the comparison is the mart `lane_changes`, and nothing here judges.
"""

import json
from collections import ChainMap
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from lanewatch.build.measure import measure
from lanewatch.build.scratch import build_part
from lanewatch.errors import LanewatchError
from lanewatch.init.make import make_project
from lanewatch.init.request import Request
from lanewatch.inputs.stores.sql import identifier
from lanewatch.marts.masking import masked
from lanewatch.present.marts import Marts, Row
from lanewatch.project.config import Project

SIDES = ("before", "after")
_IDS = ("trace_id", "turn_id", "conversation_id")
_TIME = "TIMESTAMP WITH TIME ZONE"
_WINDOWS = ("liveness", "stack", "usage", "baseline")
_PAUSE = timedelta(hours=1)
_STACKS = """
    select
        coalesce(stack, 'unknown') as stack,
        count(*) filter (version = 'before') as turns_before,
        count(*) filter (version = 'after') as turns_after
    from main_lanewatch_staging.int_lanewatch__turns group by all order by all
"""
_CHANGES = "from main_lanewatch.lane_changes order by is_regression desc, change, subject"


@dataclass(frozen=True)
class Comparison:
    changes: list[Row]
    stacks: list[Row]
    """Each with its turns on both sides."""
    problems: dict[str, bool]
    """What could not be read, and whether that is a whole file."""


def compare(request: Request) -> Comparison:
    """The request's two stores are the sides."""
    with TemporaryDirectory(prefix="lanewatch-") as name:
        scratch = Path(name)
        sides = [
            replace(request, stores=[store], folder=scratch / side)
            for side, store in zip(SIDES, request.stores, strict=True)
        ]
        with ThreadPoolExecutor() as pool:
            problems = dict(ChainMap(*(found for _, found in pool.map(measure, sides))))
        days = join_sides([side.folder for side in sides], scratch / "both")
        project = Project(scratch / "audit")
        make_project(Request(project.root, stores=[scratch / "both"]))
        windows = json.dumps({f"lanewatch_{window}_days": days for window in _WINDOWS})
        build_part(project, ["models"], "--select=+lane_changes", f"--vars={windows}")
        with duckdb.connect(project.root / "state" / "working.duckdb", read_only=True) as con:
            changes, stacks = (_masked(Marts(con).rows(sql)) for sql in (_CHANGES, _STACKS))
    require_shared_stack(request.stores, stacks)
    return Comparison(changes, stacks, problems)


def join_sides(sides: list[Path], both: Path) -> int:
    """Write two folders of measured rows as one. Gives the days that a window needs to hold it.

    The second is moved to end yesterday, and the first to end before the second begins.
    """
    now = datetime.now(UTC)
    end = now - timedelta(days=1)
    with duckdb.connect() as con:
        for side, folder in reversed(list(zip(SIDES, sides, strict=True))):
            roles = {
                role.name: con.read_parquet(list(map(str, role.iterdir())))
                for role in folder.iterdir()
                if role.name != "receipts"
            }
            times = [
                time
                for rows in roles.values()
                for name in _times(rows)
                for time in rows.aggregate(f"min({name}), max({name})").fetchall()[0]
                if time
            ]
            shift = end - max(times, default=end)
            for role, rows in roles.items():
                (both / role).mkdir(parents=True, exist_ok=True)
                moved = rows.select(_columns(role, rows, side, shift))
                moved.write_parquet(str(both / role / f"{side}.parquet"))
            end = min(times, default=end) + shift - _PAUSE
    return max((now - end).days + 1, 30)


def _times(rows: duckdb.DuckDBPyRelation) -> list[str]:
    typed = zip(rows.columns, rows.types, strict=True)
    return [identifier(name) for name, kind in typed if kind == _TIME]


def _columns(role: str, rows: duckdb.DuckDBPyRelation, side: str, shift: timedelta) -> str:
    """Two runs may use the same ids. Those of the second stay, since they are the examples."""
    columns = {name: name for name in map(identifier, rows.columns)}
    for name in _times(rows):
        columns[name] += f" + to_microseconds({shift // timedelta(microseconds=1)})"
    for name in columns.keys() & map(identifier, _IDS) if side == SIDES[0] else ():
        columns[name] = f"'{side}-' || {name}"
    if role == "events" or "version" in rows.columns:
        columns[identifier("version")] = f"'{side}'"
    columns.pop(identifier("id"), None)
    return ", ".join(f"{sql} as {name}" for name, sql in columns.items())


def _masked(rows: list[Row]) -> list[Row]:
    return [{k: masked(v) if isinstance(v, str) else v for k, v in row.items()} for row in rows]


def require_shared_stack(stores: list[Path], stacks: list[Row]) -> None:
    if not any(row["turns_before"] and row["turns_after"] for row in stacks):
        has = [
            f"{store} has {', '.join(r['stack'] for r in stacks if r[f'turns_{side}']) or 'none'}"
            for side, store in zip(SIDES, stores, strict=True)
        ]
        raise LanewatchError(
            f"No stack has turns on both sides, so nothing can be compared: {', and '.join(has)}. "
            "Give both runs the same service name, or the same source and a turn id in a log."
        )
