"""Turns and saves: how many have each verdict, in all and over time."""

from datetime import timedelta
from math import ceil
from typing import NamedTuple

from markupsafe import Markup

from lanewatch.present.marts import Marts, Row
from lanewatch.present.report import charts, limits

# Each status's fill, from the bottom of a bar up. The style sheet says how each fill looks.
_TURN_FILLS = {
    "gap": "strong",
    "receipt_missing": "barred",
    "match": "solid",
    "no_receipt_expected": "dotted",
    "cant_tell": "hatched",
}
_SAVE_FILLS = {
    "nothing": "strong",
    "extraction_failed": "barred",
    "kept": "solid",
    "not_read_yet": "dotted",
    "cant_tell": "hatched",
}


class Flow(NamedTuple):
    verdicts: list[Row]
    fills: dict[str, str]
    timeline: Markup | None
    days_per_bar: int
    uncharted: int
    keys: list[Row]
    details: list[Row]


def receipts(marts: Marts) -> Flow:
    gaps = marts.rows("""
        select
            lane, direction, is_declared, count(*) as turns, max(turn_at) as newest_at,
            arg_max(turn_id, (turn_at, turn_id)) as newest_turn
        from receipt_log_gaps group by all order by is_declared, turns desc, lane, direction
    """)
    rows = """
        select status, reason, turn_at as happened_at, status as drawn_as from turn_reconciliation
    """
    return _flow(marts, rows, _TURN_FILLS, "receipt_lanes", gaps)


def captures(marts: Marts) -> Flow:
    """A failed extraction is drawn apart from one that only waits."""
    rows = """
        select
            outcome as status, reason, saved_at as happened_at,
            case when reason = 'extraction_failed' then reason else outcome end as drawn_as
        from capture_outcomes
    """
    return _flow(marts, rows, _SAVE_FILLS, "memory_source", [])


def _flow(marts: Marts, rows: str, fills: dict[str, str], key: str, details: list[Row]) -> Flow:
    verdicts = marts.rows(
        f"""
        select status, reason, drawn_as, count(*) as amount from ({rows})
        group by status, reason, drawn_as
        order by list_position($order, drawn_as), amount desc, reason
        """,
        order=list(fills),
    )
    keys = marts.rows("from provenance_keys where key = $key order by cut_at, install_id", key=key)
    last = marts.build["as_of"].date()
    days = marts.rows(
        f"""
        select happened_at::date as day, drawn_as as status, count(*) as amount from ({rows})
        where day between $first and $last group by all order by all
        """,
        first=last - timedelta(limits.TIMELINE_DAYS - 1),
        last=last,
    )
    timeline, days_per_bar = None, 1
    if days:
        first = days[0]["day"]
        days_per_bar = ceil(((last - first).days + 1) / limits.TIMELINE_BARS)
        timeline = charts.timeline(
            days,
            fills,
            last=last,
            days_per_bar=days_per_bar,
            cuts=[row["cut_at"] for row in keys[: limits.ROWS] if row["cut_at"]],
        )
    uncharted = sum(row["amount"] for row in verdicts) - sum(row["amount"] for row in days)
    return Flow(verdicts, fills, timeline, days_per_bar, uncharted, keys, details)
