"""Lanes that vanish, are cut, are garbled or fail, each beside a healthy look-alike, as a stack."""

import random

import pytest

from support.projects import write
from support.tracing import Audit, Turn, ask, result

GAVE = "The parcel left the northern depot on Tuesday."
PAGE = " ".join(f"Line {n} of the handbook is about shelf {n * 7}." for n in range(20))
TURNS, CHANGE = 90, 60
"""Each stack has six turns a day. What happens to it begins with the turn numbered `CHANGE`."""
RULES = ("lane_vanished", "lane_truncated", "lane_garbled", "lane_failing", "lane_not_delivered")
STORIES = {}


def story(*findings):
    def add(plant):
        STORIES[plant.__name__] = plant, set(findings)

    return add


def run(turn, gave=GAVE, sent=None, *, name="track", offers=("track", "spare"), **fields):
    """A turn that calls the tool, unless it gave None."""
    if gave is not None:
        turn.model(offers=offers, asks=[ask(name)])
        turn.tool(gave, name, **fields)
    turn.model(*[result(sent or gave)] * (gave is not None), offers=offers)


def without_the_tool(turn):
    run(turn, None, offers=["spare"])


@story("lane_vanished")
def vanished(turn, n):
    run(turn) if n < CHANGE else without_the_tool(turn)


@story()
def came_back(turn, n):
    without_the_tool(turn) if 40 <= n < CHANGE else run(turn)


@story()
def retired(turn, n):
    run(turn, name="old", offers=["old"]) if n < CHANGE else without_the_tool(turn)


@story()
def hardly_used(turn, n):
    run(turn, GAVE if n % 15 == 14 else None) if n < CHANGE else without_the_tool(turn)


@story()
def out_of_use_before_it_left(turn, n):
    run(turn, GAVE if n < 30 else None) if n < CHANGE else without_the_tool(turn)


@story()
def offered_when_needed(turn, n):
    is_needed = n % 6 == 0
    run(turn, GAVE if is_needed else None) if is_needed or n < CHANGE else without_the_tool(turn)


@story()
def used_in_another_project(turn, n):
    run(turn) if n < CHANGE else without_the_tool(turn)


@story("lane_vanished")
def signed_out(turn, n):
    run(turn, None)


@story()
def signed_out_and_never_used(turn, n):
    run(turn, None, offers=["idle", "spare"])


@story()
def has_the_server(turn, n):
    run(turn, name="server", offers=["server"])


@story("lane_vanished")
def lacks_the_server(turn, n):
    without_the_tool(turn)


def asks_for(turn, name, answer):
    turn.model(offers=["spare"], asks=[ask(name)])
    turn.model(result(answer), offers=["spare"])


@story("lane_vanished")
def asked_in_vain(turn, n):
    asks_for(turn, "diary", "Unknown tool: diary") if n % 5 == 0 else without_the_tool(turn)


@story()
def asked_in_vain_once(turn, n):
    asks_for(turn, "dairy", "Unknown tool: dairy") if n == CHANGE else without_the_tool(turn)


@story()
def answered_though_its_offer_is_not_recorded(turn, n):
    asks_for(turn, "handoff", "The billing desk has it now.")


@story("lane_truncated")
def cut(turn, n):
    run(turn, PAGE, PAGE if n < CHANGE else PAGE[:333])


@story()
def seldom_cut(turn, n):
    run(turn, PAGE, PAGE if n % 30 else PAGE[:333])


@story()
def cut_by_design(turn, n):
    run(turn, PAGE, PAGE[:333])


@story()
def unwrapped(turn, n):
    run(turn, {"text": PAGE, "score": 0.93, "source": "kb/handbook.md"}, n >= CHANGE and PAGE)


@story("lane_garbled", "outage")
def garbled(turn, n):
    run(turn, {"where": GAVE}, n >= CHANGE and "[object Object]")


@story("lane_garbled")
def garbled_system_prompt(turn, n):
    turn.model(
        system="Be brief.\nProfile: " + ("a keen walker" if n < CHANGE else "[object Object]")
    )


@story()
def quotes_an_object(turn, n):
    run(turn, "The kiosk printed [object Object] twice.")
    turn.model(system="Never print [object Object] to a customer.")


def with_query(turn, query, gave):
    run(turn, gave)
    arguments = {"key": "gen_ai.tool.call.arguments", "value": {"stringValue": query}}
    turn.spans[-2]["attributes"].append(arguments)


@story("lane_failing")
def one_error_whatever_is_asked(turn, n):
    city = ("Oslo", "Bern", "Rome")[n % 3]
    with_query(turn, city, GAVE if n < CHANGE else f"Error: 503 for {city} (request A{n})")


@story()
def results_about_errors(turn, n):
    causes = random.Random(n).sample(["disk", "till", "relay", "sync", "kiosk", "mail"], 2)
    with_query(turn, f"page {n}", f"TimeoutError: {' and '.join(causes)}")


@story()
def the_last_error_on_request(turn, n):
    with_query(turn, "latest", "Error: the disk was full")


@story()
def declined(turn, n):
    run(turn, status={"code": 2})


def fails_on(turn, fails):
    run(turn, status={"code": 2}) if fails else run(turn, None)


@story()
def a_quiet_lane_that_seldom_fails(turn, n):
    fails_on(turn, n % 20 == 0)


@story("lane_failing")
def a_quiet_lane_that_always_fails(turn, n):
    fails_on(turn, True)


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    folder, lines = tmp_path_factory.mktemp("alarms"), []
    for name, (plant, _) in STORIES.items():
        for n in range(TURNS):
            turn = Turn(name, 4 * (TURNS - n), "1" if n < CHANGE else "2")
            plant(turn, n)
            lines.append(turn.line())
    write(folder / "traces", b"".join(lines))
    write(folder / "audit/seeds/retired_lanes.csv", "lane,retired_on\ntool:old,2026-11-14\n")
    audit = Audit(folder, slices=["project"])

    def state(role, columns, stacks, more="true"):
        turns = f"select turn_id from {audit.measured('trace_turns')}"
        audit.state(role, columns, f"{more} and turn_id in ({turns} where stack like '{stacks}')")

    signed_out = "is_offered = false, is_unavailable = true"
    state("trace_offers", signed_out, "signed_out%", "lane <> 'tool:spare'")
    state("trace_offers", "is_for_all_stacks = true", "has_the_server")
    state("trace_turns", """slices = '{"project": "a"}'""", "%the_server")
    state("trace_turns", """slices = '{"project": "b"}'""", "%another_project", "version = '2'")
    state("trace_calls", "is_cut_by_design = true", "cut_by_design")
    state("trace_calls", "is_declined = true", "declined")
    state("trace_calls", "runs_each = 'turn'", "a_quiet_lane%")
    return audit


@pytest.mark.parametrize("name", STORIES)
def test_story(audit, name):
    found = audit.rows("select rule from findings where split_part(subject, '/', 1) = ?", name)
    assert {rule for (rule,) in found if rule in (*RULES, "outage")} == STORIES[name][1]


def test_a_finding_says_how_much_since_when_and_with_which_version(audit):
    cut = audit.findings("lane_truncated")["cut/tool:track"]
    assert cut.startswith("Since 2026-11-13, 30 of 30 results") and "with version 2" in cut
    lost = int(cut.split("lost about ")[1].split()[0])
    assert lost == pytest.approx(len(PAGE) - 333, rel=0.05)
    gone = audit.findings("lane_vanished")["vanished/tool:track"]
    assert "on 30 of 30 turns" in gone and "with version 2" in gone


def test_each_finding_has_its_turns(audit):
    counts = dict(
        audit.rows("select subject, count(distinct turn_id) from finding_evidence group by 1")
    )
    for subject in ("vanished/tool:track", "cut/tool:track", "garbled_system_prompt/system"):
        assert counts[subject] == TURNS - CHANGE


def test_a_lane_that_is_back_on_offer_has_ended_its_fault(audit):
    assert "lane_vanished has ended" in audit.findings("fault_ended")["came_back/tool:track"]


def test_a_name_that_was_only_asked_for_is_no_lane(audit):
    assert audit.rows("select lane from lane_liveness where lane like 'tool:d%'") == []


def test_text_that_reads_like_an_error_is_counted_apart(audit):
    query = "select error_text_calls, failed_calls from lane_delivery where stack = ? and calls > 0"
    assert audit.rows(query, "results_about_errors") == [(TURNS, 0)]
    assert audit.rows(query, "quotes_an_object") == [(0, 0)]
