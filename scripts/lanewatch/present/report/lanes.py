"""The lanes by status with their daily activity, and the grid of stacks and lanes."""

from collections import defaultdict
from datetime import date, timedelta
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from lanewatch.present.marts import Marts, Row
from lanewatch.present.report import charts, limits

# The order of reading, and each status's glyph, so that none rests on colour.
_LANE_GLYPHS = {
    "faulty": "▼",
    "undeclared": "!",
    "quiet": "◐",
    "dead": "✕",
    "cant_tell": "?",
    "unexercised": "○",
    "receipt_only": "◇",
    "live": "●",
    "retired": "—",
}
_COVERAGE_GLYPHS = {
    "missing": "✕",
    "faulty": "▼",
    "off_but_seen": "!",
    "present": "●",
    "allowed_unseen": "○",
    "off_by_design": "—",
    "unassigned": "·",
    "cant_tell": "?",
}


class Group(NamedTuple):
    status: str
    glyph: str
    label: str
    size: int
    lanes: list[Row]


class Lanes(NamedTuple):
    groups: list[Group]
    activity: dict[str, Markup]  # A chart for each lane that has rows in `days`.
    days: list[date]
    has_idle_days: bool


class Grid(NamedTuple):
    stacks: list[str]
    lanes: list[str]
    cells: dict[tuple[str, str], Row]
    glyphs: dict[str, str]
    stacks_left_out: int
    lanes_left_out: int


def by_status(marts: Marts) -> Lanes:
    rows = marts.rows(
        """
        with faults as (
            select lane, string_agg(rule || ' ' || subject, ', ' order by severity, rule, subject)
                as faults
            from findings
            where severity <> 'info' and ends_with(subject, '/' || lane) and not is_in_outage
            group by lane
        ),
        lanes as (
            select * replace (
                case when status = 'live' and faults is not null then 'faulty' else status end
                    as status
            )
            from lane_liveness left join faults using (lane)
        )
        from lanes order by list_position($order, status), status, log_rows desc, lane
        """,
        order=list(_LANE_GLYPHS),
    )
    groups = []
    for status, run in groupby(rows, lambda lane: lane["status"]):
        lanes = list(run)
        glyph = _LANE_GLYPHS.get(status, "?")
        label = marts.verdict("coverage" if status == "faulty" else "lane", status).label
        groups.append(Group(status, glyph, label, len(lanes), lanes[: limits.LANES_PER_STATUS]))

    usage = _daily_rows(marts)
    busy = {day for counts in usage.values() for day in counts}
    last = marts.build["as_of"].date()
    days = [last - timedelta(ago) for ago in range((last - min(busy, default=last)).days, -1, -1)]
    shown = {lane["lane"] for group in groups for lane in group.lanes}
    activity = {
        lane: charts.activity([counts.get(day, 0) if day in busy else None for day in days])
        for lane, counts in usage.items()
        if lane in shown
    }
    return Lanes(groups, activity, days, has_idle_days=len(busy) < len(days))


def _daily_rows(marts: Marts) -> dict[str, dict[date, int]]:
    usage: dict[str, dict[date, int]] = defaultdict(dict)
    for row in marts.rows(
        """
        select lane, day, sum(log_rows) as log_rows
        from lane_usage where day >= $first group by all
        """,
        first=marts.build["as_of"].date() - timedelta(limits.ACTIVITY_DAYS),
    ):
        usage[row["lane"]][row["day"]] = row["log_rows"]
    return usage


def by_stack(marts: Marts) -> Grid:
    def ranked(column: str) -> list[str]:
        """Faults first and then the busiest, so that a cut grid keeps what matters."""
        query = f"""
            select {column} as name from stack_lane_coverage group by name
            order by count_if(status in ('missing', 'faulty', 'off_but_seen')) desc,
                sum(log_rows) desc, name
        """
        return [row["name"] for row in marts.rows(query)]

    all_stacks, all_lanes = ranked("stack"), ranked("lane")
    stacks, lanes = all_stacks[: limits.GRID_STACKS], all_lanes[: limits.GRID_LANES]
    cells = marts.rows(
        "from stack_lane_coverage where stack in $stacks and lane in $lanes",
        stacks=stacks,
        lanes=lanes,
    )
    return Grid(
        stacks=stacks,
        lanes=lanes,
        cells={(cell["stack"], cell["lane"]): cell for cell in cells},
        glyphs=_COVERAGE_GLYPHS,
        stacks_left_out=len(all_stacks) - len(stacks),
        lanes_left_out=len(all_lanes) - len(lanes),
    )
