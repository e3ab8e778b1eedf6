"""One finding, open or cleared: since when, who was hit, and the code that writes its lane."""

from difflib import get_close_matches
from itertools import groupby

from rich.text import Text

from lanewatch.errors import LanewatchError
from lanewatch.marts.masking import masked
from lanewatch.present import hits
from lanewatch.present.explain.evidence import Facts, code_of
from lanewatch.present.findings.listing import level, place
from lanewatch.present.marts import Marts, Row
from lanewatch.present.terminal import grid, render, text
from lanewatch.present.words import inert, listed, moment, plain

_MOST = 5
_OF_FINDING = "where rule = $rule and subject = $subject"


def explain_finding(marts: Marts, rule: str, typed: str | None, install: str | None) -> str:
    typed = typed and typed.encode(errors="replace").decode()
    key = {"rule": rule, "subject": _subject(marts, rule, typed)}
    finding = next(iter(marts.rows(f"from findings {_OF_FINDING}", **key)), None)
    history = marts.rows(f"from finding_history {_OF_FINDING} order by opened_in_build", **key)
    if finding:
        state, said = level(finding), finding["message"]
    elif history:
        state = "open, and not checked in this build" if history[-1]["is_open"] else "cleared"
        said = f"When it opened: {history[-1]['message']}"
    else:
        state, said = "not open", "No build reported it, but the rows show it."
    facts = [
        *(_of_open(finding) if finding else ()),
        *_of_history(history),
        *_of_hits(marts, {**key, "install": install and masked(install)}),
        *_of_lane(marts, key["subject"], finding),
        *(_fixes(marts, finding) if finding else ()),
    ]
    return render(
        [
            text(marts.origin, "dim"),
            "",
            Text.assemble(text(f"Finding {rule} {key['subject']}: "), text(state, "bold")),
            text(said),
            *(["", grid((text(name, "dim"), fact) for name, fact in facts)] if facts else []),
        ]
    )


def _subject(marts: Marts, rule: str, typed: str | None) -> str:
    """It may be left out where the rule has only one."""
    rules = [row["rule"] for row in marts.rows("from rule_status")]
    if rule not in rules:
        [nearest] = get_close_matches(rule, rules, n=1, cutoff=0)
        raise _refusal(f"There is no rule named {rule}. Did you mean {nearest}?")
    query = " union ".join(
        f"select subject from {mart} where rule = $rule"
        for mart in ("findings", "finding_history", "finding_evidence")
    )
    subjects = [row["subject"] for row in marts.rows(f"{query} order by subject", rule=rule)]
    if not subjects:
        query = "select distinct rule from finding_evidence where subject = $subject order by 1"
        others = [row["rule"] for row in marts.rows(query, subject=typed and masked(typed))]
        hint = f"Try {' or '.join(others)}." if others else "`lanewatch findings` lists them."
        raise _refusal(f"{rule} has no finding, open or cleared. {hint}")
    if typed is None and len(subjects) == 1:
        return str(subjects[0])
    if typed is not None and (subject := masked(typed.strip())) in subjects:
        return subject
    fault = "Name a subject." if typed is None else f'{rule} has no finding on "{masked(typed)}".'
    raise _refusal(f"{fault} The subjects of {rule} are: {listed(subjects)}.")


def _refusal(words: str) -> LanewatchError:
    return LanewatchError(inert(plain(words)))


def _of_open(finding: Row) -> Facts:
    if finding["since_at"]:
        yield "Since", moment(finding["since_at"])
    if finding["coincides_with"]:
        yield "Coincides with", finding["coincides_with"]
    if finding["is_waived"]:
        yield "Waived", finding["waiver_reason"] or "no reason given"


def _of_history(history: list[Row]) -> Facts:
    for at, row in enumerate(history[-_MOST:]):
        cleared = "" if row["is_open"] else f", and cleared {moment(row['cleared_at'])}"
        yield "" if at else "Reported", moment(row["opened_at"]) + cleared


def _of_hits(marts: Marts, finding: dict[str, str | None]) -> Facts:
    """The slices and the examples are those of the latest incident."""
    incidents = hits.incidents(marts, **finding)
    if not incidents:
        if install := finding["install"]:
            raise _refusal(f'It hit nothing in the install "{install}". Leave out --install.')
        return
    for at, row in enumerate(incidents[:_MOST]):
        span = f"from {moment(row['first_at'])} to {moment(row['last_at'])}"
        yield "Before that" if at else "Hit", f"{row['extent']}, {span}"
    latest = {**finding, "since": incidents[0]["first_at"]}
    for name, rows in groupby(hits.shares(marts, **latest), lambda row: row["slice"]):
        yield f"By {name}", listed([f"{row['value']} ({row['hits']:,})" for row in rows], _MOST)
    for at, row in enumerate(hits.examples(marts, _MOST, **latest)):
        name = f"turn {row['turn_id']}" if row["save_id"] is None else f"save {row['save_id']}"
        within = f", in the conversation {row['conversation_id']}" if row["conversation_id"] else ""
        yield "" if at else "Examples", f"{name} at {moment(row['at'])}{within}"
    yield "", "The mart finding_evidence has the ids."


def _of_lane(marts: Marts, subject: str, finding: Row | None) -> Facts:
    if finding and finding["owner"]:
        yield "Owner", finding["owner"]
    if finding and not finding["lane"]:
        if where := place(finding):
            yield "File", where
        return
    # A cleared finding has only its subject, which ends in its lane if it has one.
    query = "from lane_liveness where ends_with('/' || $subject, '/' || lane) order by -len(lane)"
    for lane in [finding] if finding else marts.rows(query, subject=subject)[:1]:
        yield from code_of(marts, lane["lane"])


def _fixes(marts: Marts, finding: Row) -> Facts:
    """An outage is mended as its fault is."""
    rule = finding["fault_rule"] if finding["rule"] == "outage" else finding["rule"]
    if finding["rule"] != "fault_ended":
        rows = marts.rows(f"from findings {_OF_FINDING}", rule=rule, subject=finding["subject"])
        yield "Fix", rows[0]["fix"]
