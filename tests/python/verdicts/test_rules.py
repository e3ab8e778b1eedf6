"""Each rule fires on its fault, and stays quiet on a system that only just lacks it."""

import pytest

from support.builds import CHECKOUT, build
from support.planted import faults
from support.planted.answers import answers
from support.planted.disk import default_settings, write_project
from support.planted.variants import unconfigured
from support.planted.world import World, ago
from support.replay import Replay

# These need weeks of history, and have tests of their own.
SILENCE_ALARMS = {"lane_went_quiet", "capture_went_quiet", "yield_dropped"}

# rule: its severity, and its subjects in the broken system
BROKEN = {
    "unreadable_rows": ("warn", {"events", "saves"}),
    "ambiguous_dates": ("error", {"saves"}),
    "registry_out_of_sync": ("error", {"../processes.json"}),
    "invalid_declaration": ("error", {"memory", "misspelt"}),
    "undeclared_lane": ("error", {"stray"}),
    "lane_without_producer": ("error", {"abandoned"}),
    "dead_lane_is_alive": ("error", {"risen"}),
    "dead_set_changed": ("error", {"newly_dead", "tools"}),
    "emits_mismatch": ("error", {"logged", "unlogged"}),
    "lane_always_empty": ("info", {"hollow"}),
    "lane_failing": ("warn", {"web/flaky", "web/was_flaky"}),
    "lane_over_budget": ("warn", {"capped"}),
    "receipt_claim_not_logged": ("error", {"tools"}),
    "logged_lane_not_on_receipt": ("warn", {"capped"}),
    "receipt_missing": ("warn", {"gateway"}),
    "stack_contradiction": ("error", {"torn"}),
    "stack_unknown_process": ("error", {"torn/phantom"}),
    "stack_unknown_lane": ("error", {"torn/ghost"}),
    "entrypoint_in_many_stacks": ("error", {"start.sh"}),
    "process_in_no_stack": ("warn", {"loner"}),
    "lane_in_no_stack": ("info", {"abandoned", "unlogged"}),
    "launcher_in_no_stack": ("error", {"rogue.sh"}),
    "launcher_wrong_stack": ("error", {"wrong.sh"}),
    "launcher_silent": ("warn", {"silent.sh"}),
    "lane_off_but_seen": ("error", {"web/hook_memory"}),
    "required_lane_missing": ("error", {"web/memory"}),
    "cut_too_early": ("error", {"b/memory_source"}),
    "provenance_leak": ("warn", {"a/memory_source"}),
    "orphan_provenance": ("info", {"a/memory_source"}),
    "extraction_failed": ("warn", {"editor"}),
    "extraction_stalled": ("warn", {"browser"}),
    "waiver_expired": ("warn", {"emits_mismatch/logged"}),
    "waiver_unused": ("info", {"undeclared_lane/nobody"}),
}
# The same for the faults that would keep other rules from being checked.
BLINDED = {
    "no_evidence": ("error", {"lost"}),
    "input_missing": ("warn", {"messages"}),
    "scan_blind_spot": ("warn", {"unfound"}),
}
RULES = BROKEN | BLINDED
DBT_RESULT = {"error": "fail", "warn": "warn", "info": None}


def subjects(marts, rule):
    return {subject for name, subject in answers(marts, "finding") if name == rule}


@pytest.fixture(scope="module")
def healthy(tmp_path_factory):
    return build(write_project(faults.healthy(), tmp_path_factory.mktemp("healthy")))


@pytest.fixture(scope="module")
def broken(tmp_path_factory):
    return build(write_project(faults.broken(), tmp_path_factory.mktemp("broken")))


@pytest.fixture(scope="module")
def blinded(tmp_path_factory):
    """The healthy system with inputs lost, under stricter settings and other severities."""
    world = faults.healthy().drop("messages")
    world.lane("unfound", code=None)
    world.install("a").event("unfound")
    world.settings = default_settings(world) | {
        "alert_days": 8,
        "liveness_days": 3,
        "failing_percent": 19.9,
        "leak_percent": 50,
        "stall_hours": 23,
        "turn_grace_minutes": 8 * 24 * 60,
        "severity": {
            "lane_over_budget": "error",
            "lane_off_but_seen": "warn",
            "receipt_claim_not_logged": "info",
        },
    }
    world.settings["stores"]["lost"] = {"path": "../lost.db"}
    world.settings["inputs"]["watermark"]["store"] = "lost"
    return build(write_project(world, tmp_path_factory.mktemp("blinded")))


def test_the_cases_and_the_dbt_tests_cover_the_catalog(healthy):
    catalog = set(answers(healthy, "rule"))
    assert catalog - SILENCE_ALARMS == set(RULES)
    assert {file.stem for file in (CHECKOUT / "tests" / "invariants").glob("*.sql")} == catalog


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_fires(request, rule):
    marts = request.getfixturevalue("broken" if rule in BROKEN else "blinded")
    severity, expected = RULES[rule]
    found = marts.rows("select subject, severity, message, fix from findings where rule = ?", rule)
    assert {row[:2] for row in found} == {(subject, severity) for subject in expected}
    assert all(message and fix for *_, message, fix in found)
    assert answers(marts, "rule")[rule] == "failed"
    assert marts.results.get(rule) == DBT_RESULT[severity]
    if severity != "info":
        assert all(subject in marts.output for subject in expected)


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_is_checked_and_stays_quiet(healthy, rule):
    assert answers(healthy, "rule")[rule] == "passed"
    assert healthy.results.get(rule) == (None if RULES[rule][0] == "info" else "pass")


def test_failed_rules_set_the_exit_status_and_skip_no_model(healthy, broken, blinded):
    assert (healthy.status, broken.status, blinded.status) == (0, 1, 1)
    for faulty in (broken, blinded):
        assert faulty.nodes("success") == healthy.nodes("success")
        assert faulty.nodes("skipped") | faulty.nodes("error") == set()
        assert faulty.nodes("fail") <= set(RULES)


@pytest.mark.parametrize(
    ("rule", "severity"),
    [
        ("lane_over_budget", "error"),
        ("lane_off_but_seen", "warn"),
        ("receipt_claim_not_logged", "info"),
    ],
)
def test_a_severity_can_be_set(blinded, rule, severity):
    assert blinded.rows("select severity from findings where rule = ?", rule) == [(severity,)]
    assert blinded.results.get(rule) == DBT_RESULT[severity]


def test_windows_and_thresholds_can_be_set(blinded):
    assert subjects(blinded, "lane_failing") == {"web/flaky", "web/was_flaky"}
    assert subjects(blinded, "extraction_stalled") == {"browser"}
    assert subjects(blinded, "provenance_leak") == set()
    assert answers(blinded, "lane")["was_flaky"] == "quiet"
    assert answers(blinded, "turn")["a", "no receipt"] == "cant_tell/unfinished"


def test_a_fault_that_left_the_alert_window_stays_in_the_marts(healthy):
    turns = answers(healthy, "turn")
    assert (turns["a", "claims more"], turns["a", "no receipt"]) == ("gap", "receipt_missing")
    assert answers(healthy, "key")["a", "memory_source"] == "leaky"


# an undeclared lane, the subject and expiry of a waiver, whether that covers it
WAIVERS = [
    ("exact", "exact", None, True),
    ("exact_longer", None, None, False),
    ("hook_a", "hook_*", None, True),
    ("hookXa", None, None, False),
    ("a middle z", "a*z", None, True),
    ("new\nline", "new*", None, True),
    ("50 percent", "50%", None, False),
    ("Upper", "upper", None, False),
    ("back\\slash!", "back\\slash!", None, True),
    ("today", "today", "2026-08-30", True),
    ("yesterday", "yesterday", "2026-08-29", False),
    ("someday", "someday", "next year", False),
]


def test_waivers(healthy):
    world = faults.healthy()
    for lane, subject, expiry, _ in WAIVERS:
        world.install("a").event(lane)
        if subject:
            world.seed("waivers", rule="undeclared_lane", subject=subject, expires_on=expiry)
    world.seed("waivers", rule="emits_mismatch", subject="*")
    world.seed("waivers", rule="no_such_rule", subject="exact")
    marts = Replay(healthy, world)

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


def test_every_rule_can_be_waived_and_its_rows_stay(broken):
    world = faults.broken()
    for rule in BROKEN:
        world.seed("waivers", rule=rule, subject="*", reason="Accepted.")
    marts = Replay(broken, world)
    assert answers(marts, "finding") == dict.fromkeys(answers(broken, "finding"), True)
    assert {answers(marts, "rule")[rule] for rule in BROKEN} == {"waived"}


def test_a_waiver_of_an_unchecked_rule_is_not_unused(healthy):
    world = faults.healthy().drop("receipts")
    world.seed("waivers", rule="receipt_missing", subject="gateway")
    assert subjects(Replay(healthy, world), "waiver_unused") == set()


@pytest.mark.parametrize(
    ("retired_on", "rules"),
    [
        (ago(3), set()),
        (ago(4), {"undeclared_lane", "logged_lane_not_on_receipt", "lane_failing"}),
    ],
)
def test_a_retired_lane_raises_nothing_up_to_its_day(healthy, retired_on, rules):
    world = faults.healthy()
    world.seed("retired_lanes", lane="gone", retired_on=retired_on[:10])
    log = ["memory", {"lane": "gone", "meta": faults.FAILED}]
    world.install("a").turn("its last", at=ago(3), log=log, receipt=["memory"])
    assert {rule for rule, _ in answers(Replay(healthy, world), "finding")} == rules


def test_a_mistake_in_any_seed_is_a_finding(healthy):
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
    assert subjects(Replay(healthy, world), "invalid_declaration") == {
        *("no_budget", "no_trust", "stack_twice", "process_twice", "in_words", "no_date"),
        *("no_flag", "two_stacks", "memory_source", "no_key"),
    }


RECEIPT_RULES = {"receipt_claim_not_logged", "logged_lane_not_on_receipt", "receipt_missing"}
LAUNCHER_RULES = {"launcher_in_no_stack", "launcher_wrong_stack", "launcher_silent"}
LOG_RULES = {"emits_mismatch", "scan_blind_spot", "lane_always_empty", "lane_failing"}
LOG_RULES |= {"lane_over_budget", "lane_off_but_seen", "required_lane_missing"}
SAVE_RULES = {"orphan_provenance", "extraction_failed", "extraction_stalled"}
STACK_RULES = {"stack_contradiction", "stack_unknown_process", "entrypoint_in_many_stacks"}
STACK_RULES |= {"process_in_no_stack", "lane_in_no_stack", "lane_off_but_seen"}

# what is taken from the healthy system, and the rules that can then not be checked
WITHOUT = {
    "events": (lambda world: world.drop("events"), LOG_RULES | RECEIPT_RULES),
    "receipts": (lambda world: world.drop("receipts"), RECEIPT_RULES),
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
        {"no_evidence", "unreadable_rows", "ambiguous_dates", "cut_too_early", "provenance_leak"}
        | LOG_RULES
        | RECEIPT_RULES
        | SAVE_RULES,
    ),
}


@pytest.mark.parametrize("lost", WITHOUT)
def test_a_rule_without_its_input_is_not_checked_and_no_alarm_is_raised(healthy, lost):
    take_away, unchecked = WITHOUT[lost]
    world = faults.healthy()
    take_away(world)
    marts = Replay(healthy, world)
    query = "select rule, reason, finding_count from rule_status where status = 'not_checked'"
    rows = marts.rows(query)
    assert {rule for rule, *_ in rows} - SILENCE_ALARMS == unchecked
    assert all(reason and count is None for _, reason, count in rows)
    alarms = marts.rows("select distinct rule from findings where severity <> 'info'")
    assert set(alarms) <= {("input_missing",)}
