"""Each stack is a story: a dozen turns of one version, and a dozen of the next."""

import random

import pytest

from support.projects import write
from support.tracing import Audit, Turn, ask, result, text

TURNS = 12
SUBJECTS = ["lamp", "refund", "invoice", "voucher", "warranty", "address", "battery", "strap"]


def run(stack, version, *, seed=0, notes=3, shown=3, fetches=TURNS, asks=2, gives=None, **more):
    """`asks` turns call the tool. It fails on the first `fails` of them."""
    chance = random.Random(seed)
    for number in range(more.get("turns", TURNS)):
        turn = Turn(stack, 30 - int(version) * 3 - number / 10, version)
        words = chance.sample(SUBJECTS, notes)
        documents = [f"About the {word}, {word}s go out in box {chance.random()}" for word in words]
        if number < fetches and more.get("is_hidden"):
            turn.span("retrieval", {"gen_ai.data_source.id": "notes"})
        elif number < fetches:
            turn.retrieval(*documents)
        sent = [text("user", each) for each in documents[:shown]]
        sent *= more.get("drops", 0) <= number < fetches
        prompt = {"offers": ["track", "refund"], "system": "Be brief. " * 20}
        prompt |= {name: more[name] for name in prompt.keys() & more}
        prompt["more"] = {"gen_ai.request.model": f"model-{version}"}
        if TURNS - number <= more.get("refusals", 0):
            prompt["more"]["gen_ai.output.messages"] = None
            prompt["status"] = {"code": 2}
        if number < asks:
            turn.model(*sent, asks=[ask("track")], **prompt)
            gave = gives or f"It left the depot at gate {chance.randrange(10**6)} this morning."
            turn.tool(gave, **{"status": {"code": 2}} if number < more.get("fails", 0) else {})
            sent += [ask("track"), result(gave)]
        turn.model(*sent, **prompt)
        yield turn


NOTES, TOOL = "retrieval:notes", "tool:track"
STORIES = {
    "dropped": ({}, {"shown": 0}, {NOTES: ("worse", "dropped_calls")}),
    "sometimes-dropped": ({}, {"drops": 3}, {NOTES: ("worse", "dropped_calls")}),
    "trimmed": ({}, {"shown": 1}, {NOTES: ("worse", "partial_calls")}),
    "empty": ({}, {"notes": 0}, {NOTES: ("worse", "empty_rows")}),
    "not-fetched": ({}, {"fetches": 0}, {NOTES: ("worse", "turns_without_lane")}),
    "seldom-fetched": ({}, {"fetches": 4}, {NOTES: ("worse", "turns_without_lane")}),
    "fewer": ({"notes": 6, "shown": 6}, {"notes": 2}, {NOTES: ("worse", "items_per_row")}),
    "withdrawn": ({}, {"asks": 0, "offers": ["refund"]}, {TOOL: ("worse", "turns_without_offer")}),
    "failing": ({}, {"fails": 2}, {TOOL: ("worse", "failed_rows")}),
    "error-text": ({}, {"gives": "Error: timed out"}, {TOOL: ("worse", "error_text_calls")}),
    "new-and-dropped": ({"fetches": 0}, {"shown": 0}, {NOTES: ("worse", "dropped_calls")}),
    "new": ({"fetches": 0}, {}, {NOTES: ("better", "turns_without_lane")}),
    "empty-on-many": ({"asks": 2}, {"asks": 10, "gives": "[]"}, {TOOL: ("worse", "empty_rows")}),
    "new-model": (
        {"fetches": 0},
        {"fetches": 0, "refusals": 4},
        {None: ("worse", "turns_with_failed_model")},
    ),
    "mended": ({"shown": 0}, {}, {NOTES: ("better", "dropped_calls")}),
    "content-off": ({}, {"is_hidden": True}, {NOTES: ("cant_tell", "unclear_calls")}),
    "other-tools": ({"asks": 12}, {"asks": 0}, {TOOL: ("different", "turns_without_lane")}),
    "longer": (
        {"asks": 0},
        {"asks": 0, "system": "Be thorough. " * 200},
        {"system": ("different", "chars_per_turn")},
    ),
    "unchanged": ({}, {"asks": 5}, {}),
    "flaky": ({"fails": 1}, {"asks": 3, "fails": 3}, {}),
    "first-called": ({"asks": 0}, {"asks": 3, "fails": 3}, {}),
    "one-failure": ({}, {"asks": 1, "fails": 1}, {}),
    "fetched-on-demand": ({"fetches": 7}, {"fetches": 1}, {}),
    "one-refusal": ({}, {"refusals": 1}, {}),
    "one-drop": ({}, {"drops": 1}, {}),
    "one-miss": ({}, {"fetches": 11}, {}),
    "too-short": ({"turns": 2}, {"turns": 2, "notes": 0}, {}),
}


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    turns = [*run("three", "1"), *run("three", "2", shown=0), *run("three", "3", shown=0)]
    for stack, (before, after, _) in STORIES.items():
        turns += [*run(stack, "1", **before), *run(stack, "2", seed=1, **after)]
    folder = tmp_path_factory.mktemp("versions")
    write(folder / "traces" / "all.jsonl", b"".join(turn.line() for turn in turns))
    return Audit(folder)


@pytest.mark.parametrize("stack", STORIES)
def test_a_version_is_compared_with_the_one_before(audit, stack):
    rows = audit.rows("select lane, (change, measure) from lane_changes where stack = ?", stack)
    assert dict(rows) == STORIES[stack][2]


def test_a_fault_is_put_down_to_the_version_that_brought_it(audit):
    assert audit.rows(
        "select previous_version, version, bad_before, count_before, bad_after, count_after"
        " from lane_changes where stack = 'three'"
    ) == [("1", "2", 0, 12, 12, 12)]


def test_each_regression_has_an_example_from_its_version(audit):
    examples = audit.rows("""
        select distinct changes.version = calls.version and changes.stack = calls.stack
        from lane_changes as changes
        left join model_calls as calls on example_turn_id = calls.turn_id
        where is_regression
    """)
    assert examples == [(True,)]
