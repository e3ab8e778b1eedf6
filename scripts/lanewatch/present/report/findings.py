"""The first and last parts of the page: what changed, and what could not be checked."""

from collections import defaultdict
from typing import NamedTuple

from lanewatch.present import hits
from lanewatch.present.findings.listing import Listing, by_rule
from lanewatch.present.marts import Marts, Row
from lanewatch.present.report import limits

_EXAMPLES = 3


class News(NamedTuple):
    new: list[list[Row]]
    standing: list[list[Row]]
    cleared: list[Row]
    changed_lanes: list[Row]
    previous_build: Row | None


class Unknowns(NamedTuple):
    rules_by_reason: dict[str, list[str]]
    still_open: list[Row]
    inputs: list[Row]
    scanned: list[Row]


def news(marts: Marts, listing: Listing) -> News:
    build = marts.build["build_number"]
    earlier = marts.rows("from build_history order by build_number desc limit 1 offset 1")
    return News(
        new=by_rule(row for row in listing.findings if listing.is_new(row)),
        standing=by_rule(row for row in listing.findings if not listing.is_new(row)),
        cleared=marts.rows(
            "from finding_history where cleared_in_build = $build order by rule, subject",
            build=build,
        ),
        changed_lanes=marts.rows(
            "from status_changes where build_number = $build order by lane", build=build
        ),
        previous_build=next(iter(earlier), None),
    )


def who_was_hit(marts: Marts, listing: Listing) -> dict[tuple[str, str], Row]:
    """For the first findings that have evidence: how much, in which slices, and some examples."""
    totals = {(row["rule"], row["subject"]): row for row in hits.totals(marts)}
    shown = (row for run in by_rule(listing.findings) for row in run[: limits.FINDINGS_PER_RULE])
    keys = [key for row in shown if (key := (row["rule"], row["subject"])) in totals]
    for rule, subject in keys[: limits.FINDINGS_WITH_HITS]:
        total = totals[rule, subject]
        finding = {"rule": rule, "subject": subject, "install": None, "since": total["first_at"]}
        slices = defaultdict(list)
        for row in hits.shares(marts, **finding):
            if row["value"] not in subject.split("/"):
                slices[row["slice"]].append(row)
        total |= {"slices": slices, "examples": hits.examples(marts, _EXAMPLES, **finding)}
    return totals


def unknowns(marts: Marts, listing: Listing) -> Unknowns:
    rules_by_reason = defaultdict(list)
    for rule in sorted(listing.unchecked, key=lambda rule: rule["reason"] or ""):
        rules_by_reason[rule["reason"]].append(rule["rule"])
    return Unknowns(
        rules_by_reason=dict(rules_by_reason),
        still_open=marts.rows("""
            select rule, subject, opened_at
            from finding_history join rule_status using (rule)
            where is_open and status = 'not_checked'
            order by all
        """),
        inputs=marts.rows("from source_health where status <> 'not_configured' order by input"),
        scanned=marts.rows("""
            select outcome, language, sum(file_count) as files
            from scan_coverage group by all order by all
        """),
    )
