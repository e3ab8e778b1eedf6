"""A broken declaration stays a finding until good turns show its end: one case to a stack."""

from datetime import timedelta

import pytest

from support.projects import write
from support.timelines import CLOCK, Timelines, daily, messages

RULE = "required_lane_missing"
MONTH = daily(29, 0, 20)


def lacking(*turns):
    bad = {n for some in turns for n in (some if isinstance(some, range) else [some])}
    return lambda n: n not in bad


# stack: its turns, on which of them the lane is, and whether the finding is open
CASES = {
    "goes_on": (MONTH, lacking(range(200, 600)), True),
    "mended": (MONTH, lacking(range(500, 540)), False),
    "mended_today": (MONTH, lacking(range(560, 590)), False),
    "nine_good": (MONTH, lacking(range(560, 591)), True),
    "fell_silent": (daily(29, 12, 20), lacking(range(340, 360)), True),
    "now_and_then": (MONTH, lacking(range(100, 561, 40)), True),
    "one_customer_asleep": (daily(9, 0, 100), lacking(range(600, 950, 3)), True),
    "one_customer_mended": (daily(9, 0, 100), lacking(range(400, 750, 3)), False),
    "once_lately": (MONTH, lacking(500), True),
    "once": (MONTH, lacking(499), False),
    "seldom_run": (daily(29, 0, 1), lacking(21), False),
    "seldom_run_lately": (daily(29, 0, 1), lacking(22), True),
    "again": (MONTH, lacking(range(20, 60), range(590, 600)), True),
    "long_forgotten": (daily(50, 40, 20), lacking(range(200, 220)), False),
}
# stack: which turns are of the slice `acme`, and on which the lane is
BY_CUSTOMER = {
    "customer_silent": (lambda n: n % 3 == 0 and n < 360, lacking(range(300, 360, 3))),
    "customer_back": (lambda n: n % 3 == 0, lacking(range(300, 360, 3))),
    "slice_replaced": (lambda n: n < 360, lacking(range(300, 360))),
}


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    root, world = tmp_path_factory.mktemp("breaches"), Timelines()
    for stack, (moments, has_it, _) in CASES.items():
        world.turns(stack, moments, {"recall": has_it}, source=stack, install=stack)
    for elsewhere, other in {"source": {"source": "web"}, "install": {"install": "b"}}.items():
        world.turns(f"other_{elsewhere}", daily(12, 12, 20))
        world.turns(f"other_{elsewhere}", daily(11, 0, 20), {"recall": lambda _: True}, **other)
    for lane, bad in {"swollen": range(500, 600), "trimmed": range(400, 500)}.items():
        rows = {lane: lambda n, bad=bad: {"chars": 101 if n in bad else 100}}
        world.turns("sizes", MONTH, rows, install=lane)
    for stack, bad in {"stray": range(500, 503), "removed": range(500, 540)}.items():
        world.turns(stack, daily(9, 0, 100), {"recall": bad.__contains__}, install=stack)
    for stack, (is_acme, has_it) in BY_CUSTOMER.items():
        customer = {"model": lambda n, is_acme=is_acme: "acme" if is_acme(n) else "globex"}
        world.turns(stack, MONTH, {"recall": has_it}, install=stack, **customer)
    for stack, row in {"fails": {"state": "timeout"}, "empties": {"items": 0}}.items():
        rows = {"recall": lambda n, row=row: row if n >= 540 else {"items": 3, "state": "ok"}}
        world.turns(stack, MONTH, rows, install=stack)

    required = [*CASES, *BY_CUSTOMER, "other_source", "other_install"]
    lanes = "lane,budget,owner\nbase,,\nrecall,,memory-team\nswollen,100,\ntrimmed,100,\n"
    stacks = "stack,lanes_off\nstray,recall\nremoved,recall\n"
    write(root / "app" / "turn.py", '\n\nlog(lane="recall")\n')
    return world.audit(
        root,
        *("--lanes", write(root / "lanes.csv", lanes), "--source", root / "app"),
        *("--stacks", write(root / "stacks.csv", stacks), "--by", "model"),
        seeds={"required_lanes": "stack,lane\n" + "".join(f"{s},recall\n" for s in required)},
    )


def stacks_of(marts, rule):
    return {subject.removesuffix("/recall") for subject in messages(marts, rule)}


def test_only_good_turns_in_the_places_that_were_hit_clear_it(marts):
    still_open = {stack for stack, (*_, is_open) in CASES.items() if is_open}
    assert stacks_of(marts, RULE) == still_open | {
        "other_source",
        "other_install",
        "customer_silent",
    }
    assert stacks_of(marts, "lane_over_budget") == {"swollen"}
    assert stacks_of(marts, "lane_off_but_seen") == {"stray"}


def test_a_note_says_that_it_has_ended(marts):
    notes = messages(marts, "fault_ended")
    assert notes["mended/recall"] == (
        "The fault behind required_lane_missing has ended."
        " It lasted from 2026-08-26 to 2026-08-27. Good turns since: 60."
    )
    assert {"mended_today/recall", "once/recall", "trimmed", "removed/recall"} <= set(notes)
    assert not set(notes) & set(messages(marts, RULE))


def test_a_finding_is_about_the_latest_run_and_names_the_code_and_the_owner(marts):
    query = "select since_at, evidence_count, path, line, owner from findings"
    found = marts.rows(f"{query} where rule = ? and subject = 'again/recall'", RULE)
    assert found == [(MONTH[590], 10, "turn.py", 3, "memory-team")]
    assert messages(marts, RULE)["nine_good/recall"].count("9 good turns since cannot yet") == 1


def test_no_mart_shows_the_lane_as_present_while_it_lasts(marts):
    status = dict(marts.rows("select stack, status from stack_lane_coverage where lane = 'recall'"))
    assert (status["nine_good"], status["mended"]) == ("faulty", "present")


def test_the_evidence_outlasts_the_finding_and_the_windows(marts):
    query = 'select "at" from finding_evidence where rule = ? and subject = ? order by 1'
    for rule, subject, moments in [
        (RULE, "long_forgotten/recall", daily(40, 40, 20)),
        (RULE, "again/recall", MONTH[20:60] + MONTH[590:]),
        ("fault_ended", "mended/recall", MONTH[500:540]),
        ("lane_failing", "fails/recall", MONTH[540:]),
        ("lane_went_empty", "empties/recall", MONTH[540:]),
        ("lane_over_budget", "trimmed", MONTH[400:500]),
    ]:
        assert [at for (at,) in marts.rows(query, rule, subject)] == moments


def test_an_open_finding_outlasts_the_liveness_window(marts):
    journal = marts.nodes["lanewatch_journal"]["relation_name"]
    opened = f"""
        select * from {journal} union all by name
        select 'opened' as entry, '{RULE}' as topic, 'long_forgotten/recall' as subject,
            timestamp '{CLOCK - timedelta(39)}' as as_of
    """
    model = "audit_lanewatch__breaches"
    with marts.changed(model, marts.sql_of(model).replace(journal, f"({opened})"), "findings"):
        assert "long_forgotten" in stacks_of(marts, RULE)
