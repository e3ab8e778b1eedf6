"""Findings as GitHub Actions annotations."""

from lanewatch.present.findings.listing import Listing, level, message
from lanewatch.present.findings.paths import RepositoryPaths
from lanewatch.present.marts import Row
from lanewatch.present.words import inert, plain
from lanewatch.project.config import Project

_COMMANDS = {"error": "error", "warn": "warning", "info": "notice", "waived": "notice"}


def render(listing: Listing, project: Project) -> str:
    paths = RepositoryPaths(project)
    annotations = [_annotation(finding, paths.of(finding)) for finding in listing.findings]
    return "\n".join([f"{listing.origin} {listing.summary}", *annotations])


def _annotation(finding: Row, file: str | None) -> str:
    properties = {
        "file": file,
        "line": file and finding["line"],
        "title": f"{finding['rule']}: {finding['subject']}",
    }
    written = ",".join(f"{name}={_property(value)}" for name, value in properties.items() if value)
    body = f"{_data(message(finding))}%0AFix: {_data(finding['fix'])}"
    return f"::{_COMMANDS[level(finding)]} {written}::{body}"


def _data(value: object) -> str:
    return inert(plain(value)).replace("%", "%25")


def _property(value: object) -> str:
    return _data(value).replace(":", "%3A").replace(",", "%2C")
