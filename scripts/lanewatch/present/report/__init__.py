"""The last build as one HTML page: no script, no request, and a size that the data cannot grow."""

import jinja2

from lanewatch.present import words
from lanewatch.present.findings.listing import NOUNS, Listing, level, place
from lanewatch.present.marts import Marts
from lanewatch.present.report import findings, flows, lanes, limits


def render_report(marts: Marts) -> str:
    listing = Listing.read(marts)
    return _template().render(
        build=marts.build,
        origin=marts.origin,
        verdict=marts.verdict,
        listing=listing,
        news=findings.news(marts, listing),
        lanes=lanes.by_status(marts),
        grid=lanes.by_stack(marts),
        receipts=flows.receipts(marts),
        captures=flows.captures(marts),
        unknowns=findings.unknowns(marts),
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
    environment.globals.update(NOUNS=NOUNS, limits=limits, level=level, place=place)
    environment.filters.update(
        counted=words.counted,
        listed=words.listed,
        moment=words.moment,
        number=words.number,
        split_commands=words.split_commands,
    )
    return environment.get_template("report.html")


def _printable(value: object) -> object:
    """Every value on its way into the page, before it is escaped. Markup is the page's own."""
    if not isinstance(value, str) or hasattr(value, "__html__"):
        return value
    return words.plain(value[: limits.CHARACTERS]) + ("…" if value[limits.CHARACTERS :] else "")
