"""Findings for a terminal: one block for each rule, one row for each subject."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from lanewatch.present import terminal
from lanewatch.present.findings.listing import Listing, by_rule, details, level
from lanewatch.present.terminal import grid, text
from lanewatch.project.config import Project

_STYLES = {"error": "bold red", "warn": "bold yellow", "info": "bold cyan", "waived": "dim"}


def render(listing: Listing, project: Project) -> str:
    return terminal.render(_parts(listing))


def _parts(listing: Listing) -> Iterator[RenderableType]:
    yield text(listing.origin, "dim")
    yield text(listing.summary, "bold")
    for findings in by_rule(listing.findings):
        first = findings[0]
        title = f"WAIVED {first['severity']}" if first["is_waived"] else first["severity"].upper()
        yield ""
        yield Text.assemble(text(title, _STYLES[level(first)]), " ", text(first["rule"], "bold"))
        rows: list[tuple[str | Text, str]] = [
            (row["subject"] + (" (new)" if listing.is_new(row) else ""), details(row))
            for row in findings
        ]
        yield grid([*rows, (text("Fix:", "green"), first["fix"])])
    if listing.unchecked and not listing.only_new:
        yield ""
        yield text("NOT CHECKED", "bold")
        yield grid((rule["rule"], rule["reason"]) for rule in listing.unchecked)
    if listing.not_configured and not listing.only_new:
        yield ""
        yield text(listing.not_configured, "dim")
