"""Findings as GitHub Actions annotations."""

from collections.abc import Iterable, Mapping
from itertools import groupby

from lanewatch.present.findings.listing import Listing, by_rule, level, message
from lanewatch.present.findings.paths import RepositoryPaths
from lanewatch.present.marts import Row
from lanewatch.present.words import inert, plain
from lanewatch.project.config import Project

_COMMANDS = {"error": "error", "warn": "warning", "info": "notice", "waived": "notice"}
_SHOWN = 10  # Of each kind, GitHub annotates a step with this many. The rest are in its log alone.


def render(listing: Listing, project: Project) -> str:
    paths = RepositoryPaths(project)
    lines = [f"{listing.origin} {listing.summary}"]
    for command, findings in groupby(listing.findings, lambda row: _COMMANDS[level(row)]):
        annotations = [_annotation(row, paths.of(row)) for row in _gravest_first(findings)]
        if len(annotations) > _SHOWN:
            more = f"{len(annotations) - _SHOWN + 1:,} more {command}s are in the log of this step."
            annotations.insert(_SHOWN - 1, f"::{command} title=lanewatch::{more}")
        lines += annotations
    return "\n".join(lines)


def _gravest_first(findings: Iterable[Row]) -> list[Row]:
    """The rules take turns, so that one with many subjects hides no other. Evidence decides."""
    turns = [
        (finding["is_waived"], turn, _by_evidence(finding), finding)
        for of_rule in by_rule(findings)
        for turn, finding in enumerate(sorted(of_rule, key=_by_evidence))
    ]
    return [finding for *_, finding in sorted(turns, key=lambda ranked: ranked[:3])]


def _by_evidence(finding: Row) -> int:
    return -(finding["evidence_count"] or 0)


def _annotation(finding: Row, file: str | None) -> str:
    properties = {
        "file": file,
        "line": file and finding["line"],
        "title": f"{finding['rule']}: {finding['subject']}",
    }
    lines = message(finding), f"Fix: {finding['fix']}"
    return annotation(_COMMANDS[level(finding)], properties, *lines)


def annotation(command: str, properties: Mapping[str, object], *lines: str) -> str:
    written = ",".join(f"{name}={_property(value)}" for name, value in properties.items() if value)
    return f"::{command} {written}::{'%0A'.join(map(_data, lines))}"


def _data(value: object) -> str:
    return inert(plain(value)).replace("%", "%25")


def _property(value: object) -> str:
    return _data(value).replace(":", "%3A").replace(",", "%2C")
