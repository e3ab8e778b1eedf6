"""The measure behind each finding that is a shift, day by day."""

from typing import NamedTuple

from markupsafe import Markup

from lanewatch.present.marts import Marts, Row
from lanewatch.present.report import charts, limits


class Shift(NamedTuple):
    facts: Row
    chart: Markup


def by_finding(marts: Marts, findings: list[Row]) -> dict[tuple[str, str], Shift]:
    """Of the first findings that have one, the shift with the most evidence."""
    rows = marts.rows("from shifts order by is_ongoing, count_after, measure, install_id")
    strongest = {(row["rule"], row["subject"]): row for row in rows}
    drawn: dict[tuple[str, str], Shift] = {}
    for finding in findings:
        shift = strongest.get((finding["fault_rule"] or finding["rule"], finding["subject"]))
        if shift and len(drawn) < limits.SHIFTS and (days := _days(marts, shift)):
            drawn[finding["rule"], finding["subject"]] = Shift(shift, charts.shift(shift, days))
    return drawn


def _days(marts: Marts, shift: Row) -> list[Row]:
    return marts.rows(
        """
        select day, value::double as value from shift_days
        where measure = $measure and subject = $subject and value is not null
            and install_id is not distinct from $install
        order by day desc limit $most
        """,
        measure=shift["measure"],
        subject=shift["subject"],
        install=shift["install_id"],
        most=limits.TIMELINE_BARS,
    )[::-1]
