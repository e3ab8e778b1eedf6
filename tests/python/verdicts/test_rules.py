"""Each rule fires on its fault, and stays quiet on a system that only just lacks it."""

import pytest

from support.builds import CHECKOUT, build
from support.planted import faults
from support.planted.answers import answers, subjects
from support.planted.disk import default_settings, write_project
from support.planted.world import ABSENT, ago

# rule: its severity, and its subjects in the broken system
BROKEN = {
    "unreadable_rows": ("warn", {"events", "saves"}),
    "ambiguous_dates": ("error", {"saves"}),
    "future_rows": ("warn", {"memories"}),
    "registry_out_of_sync": ("error", {"../processes.json"}),
    "invalid_declaration": ("error", {"memory", "misspelt", "lab"}),
    "undeclared_lane": ("error", {"stray"}),
    "lane_without_producer": ("error", {"abandoned"}),
    "dead_lane_is_alive": ("error", {"risen"}),
    "dead_set_changed": ("error", {"newly_dead", "tools"}),
    "emits_mismatch": ("error", {"logged", "unlogged"}),
    "lane_always_empty": ("info", {"hollow"}),
    "lane_failing": ("warn", {"web/flaky"}),
    "lane_over_budget": ("warn", {"capped"}),
    "receipt_claim_not_logged": ("error", {"tools"}),
    "logged_lane_not_on_receipt": ("warn", {"capped"}),
    "receipt_missing": ("warn", {"gateway"}),
    "stack_contradiction": ("error", {"torn"}),
    "stack_unknown_process": ("error", {"torn/phantom"}),
    "stack_unknown_lane": ("error", {"torn/ghost"}),
    "undeclared_stack": ("warn", {"wbe", "corn"}),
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
    "broken_link": ("warn", {"extractions"}),
    "extraction_failed": ("warn", {"ide:editor"}),
    "extraction_stalled": ("warn", {"browser"}),
    "waiver_expired": ("warn", {"emits_mismatch/logged"}),
    "waiver_unused": ("info", {"undeclared_lane/nobody"}),
}
# The same for the faults that would keep other rules from being checked.
BLINDED = {
    "no_evidence": ("error", {"lost", "memories"}),
    "input_missing": ("warn", {"messages"}),
    "scan_blind_spot": ("warn", {"unfound"}),
}
RULES = BROKEN | BLINDED
DBT_RESULT = {"error": "fail", "warn": "warn", "info": None}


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
    late = {"log": ["memory", "hook_memory", {"lane": "capped", "chars": 101}]}
    world.install("a").turn("not yet mended", at=ago(8, seconds=-1), **late)
    world.install("b").turn("claims more", at=ago(8, hours=-1), receipt=["memory", "tools"])
    world.install("b").turn("no receipt", at=ago(7), receipt=ABSENT)
    for row in range(400):  # 15% fail, which the default lets pass.
        world.install("c").event("flaky", meta=faults.FAILED if row % 20 < 3 else None)
    world.settings = default_settings(world) | {
        "alert_days": 8,
        "liveness_days": 3,
        "failing_percent": 9,
        "leak_percent": 50,
        "stall_hours": 23,
        "turn_grace_minutes": 7 * 24 * 60 + 1,
        "severity": {
            "lane_over_budget": "error",
            "lane_off_but_seen": "warn",
            "receipt_claim_not_logged": "info",
        },
    }
    world.settings["inputs"]["memories"]["columns"]["archived"] = "archved"
    world.settings["inputs"]["messages"]["optional"] = True
    world.settings["stores"]["lost"] = {"path": "../lost.db"}
    world.settings["inputs"]["watermark"]["store"] = "lost"
    return build(write_project(world, tmp_path_factory.mktemp("blinded")))


def test_the_cases_and_the_dbt_tests_cover_the_catalog(healthy):
    catalog = set(answers(healthy, "rule"))
    assert catalog - faults.TESTED_APART == set(RULES)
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
    assert blinded.results[rule] == (DBT_RESULT[severity] or "pass")


def test_windows_and_thresholds_can_be_set(blinded):
    assert subjects(blinded, "lane_failing") == {"web/flaky"}
    assert subjects(blinded, "extraction_stalled") == {"browser"}
    assert subjects(blinded, "provenance_leak") == set()
    assert answers(blinded, "lane")["was_flaky"] == "quiet"
    assert answers(blinded, "turn")["b", "no receipt"] == "cant_tell/unfinished"


def test_a_fault_that_has_ended_stays_in_the_marts(healthy):
    turns = answers(healthy, "turn")
    assert (turns["a", "claims more"], turns["a", "no receipt"]) == ("gap", "receipt_missing")
    assert answers(healthy, "key")["a", "memory_source"] == "leaky"
