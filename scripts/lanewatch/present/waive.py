"""Choose the waivers that `lanewatch waive` adds, and say what they cover in the last build."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime
from difflib import get_close_matches

from lanewatch.errors import LanewatchError
from lanewatch.files.seeds import SeedRow
from lanewatch.marts.masking import masked
from lanewatch.present.marts import Row, read_marts
from lanewatch.present.words import counted, listed, plain
from lanewatch.project.config import Project
from lanewatch.project.package import macro_value
from lanewatch.project.waivers import add_waivers


def waive_one(
    project: Project, rule: str, subject: str, reason: str, until: date | None
) -> Iterator[str]:
    rules = macro_value("rule_catalog")
    if rule not in rules:
        [nearest] = get_close_matches(rule, rules, n=1, cutoff=0)
        raise LanewatchError(f"There is no rule named {plain(rule)}. Did you mean {nearest}?")
    findings, clock = _last_build(project) if project.published.exists() else (None, None)
    yield _add(project, [_waiver(rule, subject, reason, _expiry(until, clock))])
    if findings is None:
        return
    written = [finding["subject"] for finding in findings if finding["rule"] == rule]
    subjects = list(map(masked, written))
    covers = re.compile(".*".join(map(re.escape, subject.split("*"))), re.DOTALL).fullmatch
    if covered := [masked(name) for name in written if covers(name) or covers(masked(name))]:
        yield plain(f"It covers {counted(len(covered), 'finding')}: {listed(covered)}.")
    else:
        others = f" The subjects of {rule} are: {listed(subjects)}." if subjects else ""
        yield plain(f"It covers no finding of the last build.{others}")


def waive_all(project: Project, reason: str, until: date | None) -> Iterator[str]:
    findings, clock = _last_build(project)
    expiry = _expiry(until, clock)
    unwaived = [finding for finding in findings if not finding["is_waived"]]
    waivers = [
        _waiver(row["rule"], masked(row["subject"]), reason, expiry)
        | ({"is_exact": "true"} if "*" in row["subject"] else {})
        for row in unwaived
        if row["rule"] != "no_evidence"
    ]
    yield _add(project, waivers) if waivers else "The last build has no finding to waive."
    if len(waivers) < len(unwaived):
        yield "--all leaves no_evidence open, since an audit of nothing would then pass."


def _last_build(project: Project) -> tuple[list[Row], date]:
    with read_marts(project.published, is_masked=False) as marts:
        return marts.rows("from findings order by rule, subject"), marts.build["as_of"].date()


def _expiry(until: date | None, clock: date | None) -> str | None:
    """A project whose clock is set in the past can use a day that is over."""
    if until and until < min(clock or date.max, datetime.now(UTC).date()):
        raise LanewatchError(f"--until {until} has passed, so the waiver would cover nothing.")
    return until.isoformat() if until else None


def _waiver(rule: str, subject: str, reason: str, expiry: str | None) -> SeedRow:
    return {"rule": rule, "subject": subject, "reason": reason, "expires_on": expiry}


def _add(project: Project, waivers: list[SeedRow]) -> str:
    added = add_waivers(project, waivers)
    path = project.seed_file("waivers")
    if not added:
        return f"{path} already holds {'them' if waivers[1:] else 'that waiver'}."
    return f"Added {counted(len(added), 'waiver')} to {path}, for the next build."
