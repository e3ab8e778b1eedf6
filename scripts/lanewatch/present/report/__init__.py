"""The last build as one HTML page: no script, no request, and a size that the data cannot grow."""

from functools import partial

import jinja2

from lanewatch.present import words
from lanewatch.present.findings.listing import NOUNS, Listing, level, place
from lanewatch.present.marts import Marts
from lanewatch.present.report import (
    charts,
    costs,
    coverage,
    delivery,
    findings,
    flows,
    incidents,
    lanes,
    limits,
    shifts,
)
from lanewatch.present.report.links import turn_link


def render_report(marts: Marts, turn_url: str | None = None) -> str:
    listing = Listing.read(marts).with_outages_as_one()
    by_status, grid, calls = lanes.by_status(marts), lanes.by_stack(marts), delivery.read(marts)
    timeline, prompts, aspects = incidents.read(marts), costs.read(marts), coverage.by_stack(marts)
    # A part whose input was never configured is left out. One whose input is empty says so.
    sections = {
        "findings": True,
        "incidents": timeline,
        "prompts": prompts,
        "delivery": calls,
        "lanes": by_status.groups or "events" in marts.inputs,
        "stacks": grid.cells,
        "receipts": "receipts" in marts.inputs,
        "captures": "saves" in marts.inputs,
        "coverage": aspects,
        "unchecked": True,
    }
    return _template().render(
        sections=[name for name, is_shown in sections.items() if is_shown],
        build=marts.build,
        inputs=marts.inputs,
        verdict=marts.verdict,
        listing=listing,
        news=findings.news(marts, listing),
        shifts=shifts.by_finding(marts, listing.findings),
        hit=findings.who_was_hit(marts, listing),
        link=partial(turn_link, turn_url),
        incidents=timeline,
        costs=prompts,
        coverage=aspects,
        delivery=calls,
        lanes=by_status,
        grid=grid,
        receipts=flows.receipts(marts) if sections["receipts"] else None,
        captures=flows.captures(marts) if sections["captures"] else None,
        unknowns=findings.unknowns(marts, listing),
    )


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
    )
    environment.globals.update(
        NOUNS=NOUNS, limits=limits, level=level, place=place, paint=charts.paint
    )
    environment.filters.update(
        age=words.age,
        counted=words.counted,
        day=words.day,
        listed=words.listed,
        moment=words.moment,
        number=words.number,
        percent=words.percent,
        split_commands=words.split_commands,
    )
    return environment.get_template("report.html")


def _printable(value: object) -> object:
    """Every value on its way into the page, before it is escaped. Markup is the page's own."""
    if not isinstance(value, str) or hasattr(value, "__html__"):
        return value
    return words.plain(value[: limits.CHARACTERS]) + ("…" if value[limits.CHARACTERS :] else "")
