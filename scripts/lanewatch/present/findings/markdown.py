"""Findings as Markdown, for a job summary or a comment on a pull request."""

import re
from collections.abc import Iterable

from lanewatch.present.findings.listing import Listing, details
from lanewatch.present.marts import Row
from lanewatch.present.words import plain, split_commands
from lanewatch.project.config import Project

# Markup, and the marks that start a bare link. An underscore inside a word is neither.
_SPECIAL = re.compile(r"[\\`*\[\]<>|~&$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_WORD_JOINER = "&#8288;"


def render(listing: Listing, project: Project) -> str:
    blocks = ["## lanewatch", f"**{listing.summary}** {listing.origin}"]
    if listing.findings:
        header = ["Severity", "Rule", "Subject", "Message", "Fix"]
        blocks.append(table(header, (_cells(row, listing) for row in listing.findings)))
    if listing.unchecked and not listing.only_new:
        rows = ([text(rule["rule"]), text(rule["reason"])] for rule in listing.unchecked)
        blocks.append(table(["Not checked", "Why"], rows))
    if listing.not_configured and not listing.only_new:
        blocks.append(text(listing.not_configured))
    return "\n\n".join(blocks)


def _cells(finding: Row, listing: Listing) -> list[str]:
    marks = [finding["severity"]]
    marks += ["waived"] if finding["is_waived"] else []
    marks += ["**new**"] if listing.is_new(finding) else []
    pieces = enumerate(split_commands(finding["fix"]))
    fix = "".join(f"`{piece}`" if place % 2 else text(piece) for place, piece in pieces)
    words = (finding["rule"], finding["subject"], details(finding))
    return [", ".join(marks), *map(text, words), fix]


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def text(value: str) -> str:
    # GitHub finds @mentions after it has rendered, so a backslash would not stop one.
    return _SPECIAL.sub(r"\\\g<0>", plain(value)).replace("@", f"@{_WORD_JOINER}")
