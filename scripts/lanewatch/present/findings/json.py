"""Findings as an array of the mart's rows."""

import json
from datetime import datetime

from lanewatch.present.findings.listing import Listing
from lanewatch.project.config import Project


def render(listing: Listing, project: Project) -> str:
    # The escape keeps the value, and hides a command from a CI runner that reads the log.
    return json.dumps(listing.findings, indent=2, default=_in_utc).replace("##[", r"#\u0023[")


def _in_utc(moment: datetime) -> str:
    """JavaScript would take a time with no zone for a local one."""
    return f"{moment.isoformat()}Z"
