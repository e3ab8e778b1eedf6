"""What keeps a rule from raising a finding: a waiver, a retirement, or the lack of its input."""

import pytest

from support.planted import faults
from support.planted.answers import answers, subjects
from support.planted.variants import unconfigured
from support.planted.world import World, ago
from support.replay import Replay

# an undeclared lane, the subject and expiry of a waiver, whether that covers it
WAIVERS = [
    ("exact", "exact", None, True),
    ("exact_longer", None, None, False),
    ("hook_a", "hook_*", None, True),
    ("hookXa", None, None, False),
    ("a middle z", "a*z", None, True),
    ("new/path.x", "new*", None, True),
    ("50 percent", "50%", None, False),
    ("Upper", "upper", None, False),
    ("back\\slash!", "back\\slash!", None, True),
    ("today", "today", "2026-08-30", True),
    ("yesterday", "yesterday", "2026-08-29", False),
    ("someday", "someday", "next year", False),
]


def test_waivers(planted):
    world = faults.healthy()
    for lane, subject, expiry, _ in WAIVERS:
        world.install("a").event(lane)
        if subject:
            world.seed("waivers", rule="undeclared_lane", subject=subject, expires_on=expiry)
    world.seed("waivers", rule="emits_mismatch", subject="*")
    world.seed("waivers", rule="no_such_rule", subject="exact")
    marts = Replay(planted, world)

    waived = marts.rows("select subject, is_waived from findings where rule = 'undeclared_lane'")
    assert dict(waived) == {lane: is_covered for lane, *_, is_covered in WAIVERS}
    assert subjects(marts, "waiver_expired") == {"undeclared_lane/yesterday"}
    assert subjects(marts, "invalid_declaration") == {"undeclared_lane/someday"}
    assert subjects(marts, "waiver_unused") == {
        "undeclared_lane/50%",
        "undeclared_lane/upper",
        "emits_mismatch/*",
        "no_such_rule/exact",
    }


def test_every_rule_can_be_waived_and_its_rows_stay(planted):
    world = faults.broken()
    raised = answers(Replay(planted, world), "finding")
    rules = {rule for rule, _ in raised}
    assert len(rules) > 30
    for rule in rules:
        world.seed("waivers", rule=rule, subject="*", reason="Accepted.")
    marts = Replay(planted, world)
    del raised["emits_mismatch", "unlogged"]  # It rests on a claim that is now waived.
    assert answers(marts, "finding") == dict.fromkeys(raised, True)
    assert {answers(marts, "rule")[rule] for rule in rules} == {"waived"}


def test_a_waiver_of_an_unchecked_rule_is_not_unused(planted):
    world = faults.healthy().drop("receipts")
    world.seed("waivers", rule="receipt_missing", subject="gateway")
    assert subjects(Replay(planted, world), "waiver_unused") == set()


@pytest.mark.parametrize(
    ("retired_on", "rules"),
    [
        (ago(3), set()),
        (ago(4), {"undeclared_lane", "logged_lane_not_on_receipt", "lane_failing"}),
    ],
)
def test_a_retired_lane_raises_nothing_up_to_its_day(planted, retired_on, rules):
    world = faults.healthy()
    world.seed("retired_lanes", lane="gone", retired_on=retired_on[:10])
    log = ["memory", *[{"lane": "gone", "meta": faults.FAILED}] * 4]
    world.install("a").turn("its last", at=ago(3), log=log, receipt=["memory"])
    assert {rule for rule, _ in answers(Replay(planted, world), "finding")} == rules


def test_a_mistake_in_any_seed_is_a_finding(planted):
    world = World()
    world.lane("whole", budget=10, trust="owner")
    world.lane("no_budget", trust="owner")
    world.lane("no_trust", budget="uncapped")
    world.registries["stacks"] += [{"name": "stack_twice"}] * 2
    world.registries["processes"] += [{"name": "process_twice"}] * 2
    world.seed("budget_units", lane="in_words", unit="words")
    world.seed("retired_lanes", lane="no_date", retired_on="2026-02-30")
    world.seed("entry_paths", source="no_flag", writes_receipts="often")
    world.seed("entry_paths", source="two_stacks", stack="a")
    world.seed("entry_paths", source="two_stacks", stack="b")
    world.seed("provenance_cuts", key="memory_source", cut_at="last spring")
    world.seed("provenance_cuts", key="no_key", cut_at=ago())
    assert subjects(Replay(planted, world), "invalid_declaration") == {
        *("no_budget", "no_trust", "stack_twice", "process_twice", "in_words", "no_date"),
        *("no_flag", "two_stacks", "memory_source", "no_key"),
    }


RECEIPT_RULES = {"receipt_claim_not_logged", "logged_lane_not_on_receipt", "receipt_missing"}
LAUNCHER_RULES = {"launcher_in_no_stack", "launcher_wrong_stack", "launcher_silent"}
LOG_RULES = {"emits_mismatch", "scan_blind_spot", "lane_always_empty", "lane_failing"}
LOG_RULES |= {"lane_over_budget", "lane_off_but_seen", "required_lane_missing", "lane_in_no_stack"}
SAVE_RULES = {"orphan_provenance", "broken_link", "extraction_failed", "extraction_stalled"}
STACK_RULES = {"stack_contradiction", "stack_unknown_process", "entrypoint_in_many_stacks"}
STACK_RULES |= {"undeclared_stack", "process_in_no_stack", "lane_in_no_stack", "lane_off_but_seen"}


def rename_ends(world):
    for event in world.rows["events"]:
        event["kind"] = event["kind"].replace("turn/end", "turn/done")


# what is taken from the healthy system, and the rules that can then not be checked
WITHOUT = {
    "events": (lambda world: world.drop("events"), LOG_RULES | RECEIPT_RULES),
    "receipts": (lambda world: world.drop("receipts"), RECEIPT_RULES),
    "ends": (rename_ends, RECEIPT_RULES | {"required_lane_missing"}),
    "saves": (lambda world: world.drop("saves"), SAVE_RULES),
    "memories": (lambda world: world.drop("memories"), {"orphan_provenance", "cut_too_early"}),
    "states": (lambda world: world.drop("events.meta"), {"lane_failing"}),
    "sizes": (lambda world: world.drop("events.chars"), {"lane_always_empty", "lane_over_budget"}),
    "source": (
        lambda world: world.files.clear(),
        LAUNCHER_RULES | {"lane_without_producer", "scan_blind_spot"},
    ),
    "stacks": (lambda world: world.registries["stacks"].clear(), STACK_RULES | LAUNCHER_RULES),
    "store": (
        lambda world: unconfigured(world, *world.columns),
        {"unreadable_rows", "ambiguous_dates", "cut_too_early", "provenance_leak"}
        | {"future_rows"}
        | LOG_RULES
        | RECEIPT_RULES
        | SAVE_RULES,
    ),
}


@pytest.mark.parametrize("lost", WITHOUT)
def test_a_rule_without_its_input_is_not_checked_and_only_the_absence_is_raised(planted, lost):
    take_away, unchecked = WITHOUT[lost]
    world = faults.healthy()
    take_away(world)
    marts = Replay(planted, world)
    query = "select rule, reason, finding_count from rule_status where status = 'not_checked'"
    rows = marts.rows(query)
    assert {rule for rule, *_ in rows} - faults.TESTED_APART == unchecked
    assert all(reason and count is None for _, reason, count in rows)
    alarms = marts.rows("select distinct rule from findings where severity <> 'info'")
    is_named_and_absent = lost in ("events", "receipts", "saves", "memories")
    assert alarms == [("no_evidence",)] * is_named_and_absent


def test_a_silent_store_passes_no_rule_of_recent_rows(planted):
    for days, status in [(6, "passed"), (7, "not_checked")]:
        world = World.with_basics()
        world.install("a").turn("its last", at=ago(days))
        statuses = answers(Replay(planted, world), "rule")
        assert (statuses["unreadable_rows"], statuses["undeclared_lane"]) == (status, "passed")


def test_names_that_differ_only_by_letter_case_are_pointed_out(planted):
    world = faults.healthy()
    here = world.install("a")
    here.turn("shouted", log=["Memory", "stray"])
    here.event("tools", meta={"stack": "Web"})
    messages = Replay(planted, world).rows("select rule, subject, message from findings")
    notes = {(rule, subject): text.partition(". The ")[2] for rule, subject, text in messages}
    same = "differ only by letter case."
    assert notes["undeclared_lane", "Memory"] == f"lanes Memory and memory {same}"
    assert notes["required_lane_missing", "web/memory"].endswith(same)
    assert notes["undeclared_stack", "Web"] == f"stacks Web and web {same}"
    assert notes["undeclared_lane", "stray"] == ""
