"""Each stack's prompt by part, in all and day by day."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from lanewatch.present import costs
from lanewatch.present.marts import Marts, Row
from lanewatch.present.report import charts, limits

_HUES = [f"hue-{number}" for number in range(1, 7)]
_SMALL, _UNUSED, _NO_LANE = "small", "unused", "laneless"


class Stack(NamedTuple):
    total: Row
    lanes: list[Row]
    left_out: int
    unused: list[Row]
    """Offered and never called. They are drawn as one part."""
    unused_total: Row
    chart: Markup | None


class Costs(NamedTuple):
    stacks: list[Stack]
    left_out: int


def read(marts: Marts) -> Costs | None:
    grouped = groupby(costs.by_stack_and_lane(marts), lambda row: row["stack"])
    stacks = [rows for _, run in grouped if (rows := list(run))[0]["chars"]]
    hues: dict[str, str] = {}
    shown = [_stack(marts, rows, hues) for rows in stacks[: limits.COST_STACKS]]
    return Costs(shown, len(stacks) - len(shown)) if stacks else None


def _stack(marts: Marts, rows: list[Row], hues: dict[str, str]) -> Stack:
    unused = [row for row in rows if row["calls"] == 0]
    used = [row for row in rows if row["calls"] != 0]
    fills = _hues([row["lane"] for row in used if row["lane"] and row["chars"]], hues)
    fills |= {row["lane"]: _UNUSED for row in unused} | {None: _NO_LANE}
    lanes = [
        row
        | {"fill": fills.get(row["lane"], _SMALL), "remarks": list(costs.remarks(row))}
        | {"headroom_words": costs.headroom(row)}
        for place, row in enumerate(used)
        if place < limits.COST_LANES or row["headroom"] is not None or row["lane"] is None
    ][: limits.ROWS]
    chart = _chart(marts, rows[0]["stack"], fills)
    return Stack(_sum(rows), lanes, len(used) - len(lanes), unused, _sum(unused), chart)


def _hues(lanes: Sequence[str], earlier: dict[str, str]) -> dict[str | None, str]:
    """A hue for each of the largest lanes: the one that it has in an earlier stack, if free."""
    lanes = lanes[: len(_HUES)]
    owners = {earlier[lane]: lane for lane in reversed(lanes) if lane in earlier}
    free = (hue for hue in _HUES if hue not in owners)
    kept = {lane: hue for hue, lane in owners.items()}
    hues = {lane: kept.get(lane) or next(free) for lane in lanes}
    earlier.update(hues | earlier)
    return dict(hues.items())


def _sum(rows: Sequence[Row]) -> Row:
    """A sum of tokens is unknown if a part that has characters has none."""
    total = dict(rows[0]) if rows else {}
    sized = [row for row in rows if row["chars"]]
    for name in ("prompt_share", "chars_each", "tokens_each"):
        values = [row[name] for row in sized]
        total[name] = sum(values) if sized and None not in values else None
    return total | {"is_estimate": any(row["is_estimate"] for row in rows)}


def _chart(marts: Marts, stack: str | None, fills: dict[str | None, str]) -> Markup | None:
    last = marts.build["as_of"].date()
    days = marts.rows(
        """
        select day, lane, chars / prompts as amount from lane_costs_daily
        where stack is not distinct from $stack and amount > 0 and day >= $first order by all
        """,
        stack=stack,
        first=last - timedelta(limits.TIMELINE_BARS - 1),
    )
    if not days:
        return None
    for row in days:
        row["status"] = fills.get(row["lane"], _SMALL)
    order = [*(fill for fill in fills.values() if fill in _HUES), _SMALL, _NO_LANE, _UNUSED]
    return charts.timeline(days, {fill: fill for fill in order}, last, days_per_bar=1)
