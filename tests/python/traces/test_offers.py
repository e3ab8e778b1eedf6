"""Offers, withdrawn and uninstrumented tools, registries, and the rules that traces can break."""

import pytest

from support.mutants import OF_OFFERS, mutants
from support.projects import write
from support.tracing import Audit, Turn, ask, result

GAVE = "The parcel left the northern depot on Tuesday."


def turn_of(stack, hours_ago, *, offers=("track",), calls=("track",), sent=GAVE, version="1"):
    turn = Turn(stack, hours_ago, version)
    turn.model(offers=offers, asks=[ask(name, name) for name in calls])
    for name in calls:
        if name != "unwrapped":
            turn.tool(GAVE, name, name)
    turn.model(*(result(sent, name) for name in calls if sent is not None), offers=offers)
    return turn


def history():
    for hour in range(2, 24 * 28, 3):
        is_recent = hour < 156
        tools = ["track", "stopped"] + ([] if is_recent else ["retired"])
        calls = ["track"] if is_recent else tools
        yield turn_of(
            "web", hour, offers=[*tools, "spare", "unwrapped"], calls=[*calls, "unwrapped"]
        )
        yield turn_of("cron", hour)
    for hour in range(24 * 40, 24 * 40 + 5):
        yield turn_of("cron", hour, offers=["track", "ancient"], calls=["ancient"])
    for stack, dropped, reached in [("two", 2, 0), ("a fifth", 3, 12), ("two of many", 2, 13)]:
        for hour in range(1, dropped + reached + 1):
            is_dropped = hour <= dropped
            sent, version = (None, "2") if is_dropped else (GAVE, "1")
            yield turn_of(stack, hour, sent=sent, version=version)
    for hour in (1, 200, 400):
        yield turn_of("seldom", hour, sent="")
        yield turn_of("mended", hour + 200, sent=None)
        yield turn_of("unused since", hour + 800, sent=None)
    for hour in range(1, 11):
        yield turn_of("mended", hour)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("findings")
    write(folder / "traces", b"".join(turn.line() for turn in history()))
    return folder


@pytest.fixture(scope="module")
def audit(folder):
    return Audit(folder)


def statuses(audit):
    return dict(audit.rows("select lane, concat_ws('/', status, reason) from lane_liveness"))


def test_an_offer_declares_a_tool_and_is_its_producer(audit):
    assert statuses(audit) == {
        **dict.fromkeys(["system", "tool:track", "tool:stopped", "tool:retired"], "live"),
        "tool:spare": "unexercised",
        "tool:unwrapped": "cant_tell/uninstrumented",
        "tool:ancient": "retired/withdrawn",
    }
    errors = audit.rows("select rule, subject from findings where severity = 'error'")
    assert errors == [("outage", "web/tool:stopped")]  # It was on all 172 turns, then none of 52.


def test_each_stack_has_its_own_offers(audit):
    found = audit.rows(
        "select stack, lane, offer_status, turns_offered, calls from lane_delivery"
        " where stack in ('web', 'cron') order by all"
    )
    assert found == [
        ("cron", "tool:track", "offered", 224, 224),
        ("web", "tool:retired", "withdrawn", 172, 172),
        ("web", "tool:spare", "offered", 224, 0),
        ("web", "tool:stopped", "offered", 224, 172),
        ("web", "tool:track", "offered", 224, 224),
        ("web", "tool:unwrapped", "uninstrumented", 224, None),
    ]


def test_only_a_tool_that_is_still_offered_is_blamed_for_stopping(audit):
    blamed = audit.rows("select rule, subject from findings where rule like 'lane_went%'")
    assert blamed == [("lane_went_quiet", "web/tool:stopped")]


def test_results_that_reach_no_prompt(audit):
    found = audit.findings("lane_not_delivered")
    assert found.keys() == {"a fifth/tool:track", "seldom/tool:track", "unused since/tool:track"}
    assert "reaches no prompt, on 3 of 3 calls" in found["a fifth/tool:track"]
    assert "version 2" in found["a fifth/tool:track"]
    assert "blanked under its id, on 3 of 3 calls," in found["seldom/tool:track"]


def test_a_registry_renames_and_groups_lanes_and_its_rules_hold(folder):
    groups = {"old tools": ["tool:retired", "tool:anc*"]}
    audit = Audit(folder, ["system", "track", "tool:stopped", "old tools"], lanes=groups)
    assert statuses(audit) == {
        **dict.fromkeys(["system", "track", "tool:stopped", "old tools"], "live"),
        **dict.fromkeys(["tool:spare", "tool:unwrapped"], "undeclared"),
    }
    assert audit.raised("error") == {"undeclared_lane", "outage"}


def test_with_no_reply_and_no_tool_span_nothing_shows_that_a_tool_is_unused(tmp_path):
    turn = Turn("web")
    turn.model(offers=["track"], more={"gen_ai.output.messages": None})
    write(tmp_path / "traces", turn.line())
    audit = Audit(tmp_path)
    assert statuses(audit)["tool:track"] == "cant_tell/uninstrumented"
    status = "select status from rule_status where rule = 'lane_not_delivered'"
    assert audit.rows(status) == [("not_checked",)]


def test_spans_with_nothing_of_an_agent_get_no_verdict(tmp_path):
    turn = Turn("web")
    turn.root["attributes"] = []
    write(tmp_path / "traces", turn.line())
    audit = Audit(tmp_path)
    assert "1 span and no agent spans" in audit.findings("no_evidence")["all stores"]
    assert statuses(audit) == {}


def test_each_mutant_of_a_branch_about_offers_changes_a_verdict(tmp_path):
    expected = {
        "tool:spare": ("unexercised", "offered"),
        "tool:vouched": ("unexercised", "external"),
        "tool:unwrapped": ("cant_tell/uninstrumented", "offered"),
        "tool:twin": ("cant_tell/other_letter_case", "offered"),
        "tool:ancient": ("retired/withdrawn", "not_scanned"),
    }
    offers = ["spare", "vouched", "unwrapped", "twin", "Twin"]
    turns = [turn_of("web", 24 * 40 + n, offers=["ancient"], calls=["ancient"]) for n in range(5)]
    for hour in range(1, 6):
        turn = Turn("web", hour)
        turn.model(offers=offers, asks=[ask("unwrapped"), ask("twin", "c2"), ask("Twin", "c3")])
        turn.tool(GAVE, "Twin", "c3")
        turn.model(offers=offers)
        turns.append(turn)
    write(tmp_path / "traces", b"".join(turn.line() for turn in turns))
    write(tmp_path / "audit" / "seeds" / "external_producers.csv", "lane\ntool:vouched\n")
    audit = Audit(tmp_path, list(expected))

    def found():
        query = "select lane, concat_ws('/', status, reason), producer_status from lane_liveness"
        return {lane: tuple(rest) for lane, *rest in audit.rows(query) if lane in expected}

    assert found() == expected
    for (model, verdict), names in OF_OFFERS.items():
        changes = mutants(audit.sql_of(model), verdict)
        for name in names:
            with audit.changed(model, changes[name], "lane_liveness"):
                assert found() != expected, name


def test_a_router_with_no_instructions_does_not_hide_the_system_prompt(tmp_path):
    routed, bare = Turn("routed"), Turn("bare")
    for turn in (routed, bare):
        turn.model(more={"gen_ai.system_instructions": None})
    routed.model()
    write(tmp_path / "traces", routed.line() + bare.line())
    present = "select stack from turn_lanes where lane = 'system' and status = 'present'"
    assert Audit(tmp_path).rows(present) == [("routed",)]
