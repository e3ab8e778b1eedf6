"""The incidents of the last months, on one axis of time with the agent's versions."""

from datetime import timedelta
from math import inf
from typing import NamedTuple

from lanewatch.present.marts import Marts, Row
from lanewatch.present.report import limits
from lanewatch.present.report.charts import Axis

_LEAST_DAYS, _MOST_DAYS = 14, 180
_LABEL_PERCENT = 18  # The room that a version's name needs, on a phone.


class Timeline(NamedTuple):
    incidents: list[Row]
    left_out: int
    axis: Axis
    versions: list[Row]


def read(marts: Marts) -> Timeline | None:
    """Open ones come first, and then the latest to have ended."""
    incidents = marts.rows("""
        from incidents where not is_waived
        order by
            ended_at desc nulls first, not (is_outage or severity = 'error'), started_at desc,
            rule, subject
    """)
    shown, now = incidents[: limits.INCIDENTS], marts.build["as_of"]
    if all(row["started_at"] == now for row in incidents):  # The findings have said it all.
        return None
    days = (now - min(row["started_at"] for row in shown)).days
    days = min(max(days + days // 8 + 2, _LEAST_DAYS), _MOST_DAYS)
    axis = Axis.of_days(now.date() - timedelta(days), now.date())
    return Timeline(shown, len(incidents) - len(shown), axis, _versions(marts, axis))


def _versions(marts: Marts, axis: Axis) -> list[Row]:
    """The newest that began on the axis. Each name takes a `line` that has room, or none."""
    versions = marts.rows(
        """
        select version, min(first_seen_at) as first_at from stack_versions group by version
        having first_at >= $start order by first_at desc, version limit $most
        """,
        start=axis.start,
        most=limits.ROWS,
    )
    taken = {1: inf, 2: inf}
    for row in versions:
        row["x"] = axis.percent(row["first_at"])
        row["line"] = next((n for n in (1, 2) if taken[n] - row["x"] >= _LABEL_PERCENT), 0)
        taken[row["line"]] = row["x"]
    return versions
