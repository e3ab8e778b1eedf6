"""The findings to show, gravest first, and the sentences that every format says about them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby

from lanewatch.present.marts import Marts, Row
from lanewatch.present.words import counted

NOUNS = {"error": "error", "warn": "warning", "info": "note", "waived": "waived finding"}


@dataclass(frozen=True)
class Listing:
    origin: str
    findings: list[Row]
    rules: list[Row]
    opened: frozenset[tuple[str, str]]
    is_first_build: bool
    only_new: bool

    @classmethod
    def read(cls, marts: Marts, only_new: bool = False) -> "Listing":
        build = marts.build["build_number"]
        history = marts.rows("from finding_history where opened_in_build = $build", build=build)
        opened = frozenset(map(_key, history))
        findings = marts.rows("""
            from findings
            order by
                is_waived, list_position(['error', 'warn', 'info'], severity), rule <> 'outage',
                rule, subject
        """)
        return cls(
            origin=marts.origin,
            findings=[row for row in findings if not only_new or _key(row) in opened],
            rules=marts.rows("from rule_status order by rule"),
            opened=opened,
            is_first_build=build == 1,
            only_new=only_new,
        )

    def with_outages_as_one(self) -> "Listing":
        """Without the findings that an outage stands for."""
        return replace(self, findings=[row for row in self.findings if not row["is_in_outage"]])

    def is_new(self, finding: Row) -> bool:
        """Whether to mark it: in a first build, or a list of the new alone, no row stands out."""
        return not (self.is_first_build or self.only_new) and _key(finding) in self.opened

    @property
    def levels(self) -> Counter[str]:
        return Counter(map(level, self.findings))

    def fails_on(self, severity: str) -> bool:
        """Whether an unwaived finding is that grave, or graver."""
        return bool(self.levels["error"] or self.levels[severity])

    @property
    def applicable(self) -> list[Row]:
        """The rules, without those that need what the project never configured."""
        return [rule for rule in self.rules if not rule["never_configured"]]

    @property
    def unchecked(self) -> list[Row]:
        return [rule for rule in self.applicable if rule["status"] == "not_checked"]

    @property
    def not_configured(self) -> str | None:
        """One sentence on the rules that are not applicable, if there are any."""
        setups = [setup for rule in self.rules if (setup := rule["never_configured"])]
        if not setups:
            return None
        rules = counted(len(setups), "more rule needs", "more rules need")
        return f"{rules} what is not configured: {', '.join(sorted(set(setups)))}."

    @property
    def summary(self) -> str:
        counts = ", ".join(counted(n, NOUNS[name]) for name, n in self.levels.items())
        if self.only_new:
            found = f"New in this build: {counts or 'nothing'}."
        else:
            found = f"{counts or 'No findings'}."
        if not self.unchecked:
            return found
        return (
            f"{found} {len(self.unchecked)} of {len(self.applicable)} rules could not be checked."
        )


def level(finding: Row) -> str:
    """Its severity, unless it is waived."""
    return "waived" if finding["is_waived"] else str(finding["severity"])


def by_rule(findings: Iterable[Row]) -> list[list[Row]]:
    """Runs of findings that share a rule and a level, and so a fix."""
    return [list(run) for _, run in groupby(findings, lambda row: (row["rule"], level(row)))]


def place(finding: Row) -> str | None:
    path, line = finding["path"], finding["line"]
    return f"{path}:{line}" if path and line else path


def message(finding: Row) -> str:
    """What was seen, who owns the lane and, if it is waived, why."""
    said = str(finding["message"]) + (f" Owner: {finding['owner']}." if finding["owner"] else "")
    if not finding["is_waived"]:
        return said
    return f"{said} Waived: {finding['waiver_reason'] or 'no reason given.'}"


def details(finding: Row) -> str:
    where = place(finding)
    return message(finding) + (f" ({where})" if where else "")


def _key(row: Row) -> tuple[str, str]:
    return row["rule"], row["subject"]
