"""Findings as an array of the mart's rows."""

import json
from datetime import datetime
from decimal import Decimal

from lanewatch.present.findings.listing import Listing
from lanewatch.present.marts import Row
from lanewatch.project.config import Project


def render(listing: Listing, project: Project) -> str:
    return as_json(listing.findings)


def as_json(rows: list[Row]) -> str:
    # The escape keeps the value, and hides a command from a CI runner that reads the log.
    return json.dumps(rows, indent=2, default=_plain).replace("##[", r"#\u0023[")


def _plain(value: datetime | Decimal) -> str | float:
    """JavaScript would take a time with no zone for a local one."""
    return f"{value.isoformat()}Z" if isinstance(value, datetime) else float(value)
