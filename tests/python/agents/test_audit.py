"""One project with both agents and claude-mem: the faults are found, and nothing else."""

import pytest

from support.coding_agents import AS_OF, SECRET, USER, ClaudeLog, CodexLog, words
from support.memory_stores import unpack
from support.privacy import files_that_hold
from support.projects import init, write
from support.replay import ProjectReplay


def claude_session(day, number):
    """Twelve days before the end, an upgrade stops the list of skills and the records of hooks."""
    is_old = day > 12
    log = ClaudeLog(day + number / 10, version="2.1.100" if is_old else "2.1.101")
    log.inject(12_000, preview=True)
    if is_old:
        log.inject(300, program="tips")
    log.prompt().servers("db", "idle")
    if is_old:
        log.skills("ship", "unused")
    log.attach("async_hook_response", hookEvent="UserPromptSubmit", exitCode=127)
    if (day + number) % 12 == 0:
        log.hook("hook_non_blocking_error", "Stop", "mostly-quiet")
    if day > 18 and number:
        log.hook("hook_non_blocking_error", "PostToolUse", "mended")
    log.tool("Edit", "PreToolUse:Edit hook error", error=True)
    log.tool("mcp__db__find").tool("Skill", skill="ship")
    log.tool("Bash", f"Exit code 1 {SECRET}", error=True).tool("Read", words(90 if is_old else 900))
    if day > 20:  # The task that needed it has ended.
        log.tool("mcp__idle__find")
    return log.record("hologram").reply()


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agents")
    claude, codex = folder / ".claude", folder / ".codex"
    write(claude / "settings.json", '{"hooks": {"Stop": [{"hooks": [{"command": "silent"}]}]}}')
    for day in range(1, 29):
        for number in range(3):
            claude_session(day, number).save(claude)
        ClaudeLog(day, entrypoint="sdk-cli").prompt().servers("idle").reply().save(claude)
        if day > 15:
            ClaudeLog(day, "blog").prompt().servers("wiki").tool("mcp__wiki__find").save(claude)
        CodexLog(day).prompt().rules(words(32_768 if day < 6 else 30_000)).reply().save(codex)
    stores = [claude, codex, *unpack("claude-mem", folder)]
    project = init(folder / "audit", *(part for store in stores for part in ("--store", store)))
    return ProjectReplay(project.root, {"as_of": AS_OF})


def test_the_faults_are_found_and_nothing_else_warns(marts):
    query = "select rule, subject from findings where severity <> 'info'"
    assert set(marts.rows(query)) == {
        ("lane_truncated", "claude-code:interactive/hook:SessionStart:recall"),
        ("lane_failing", "claude-code:interactive/hook:UserPromptSubmit:async"),
        ("lane_vanished", "claude-code:headless/mcp:db"),
        ("lane_truncated", "codex:interactive/rules:AGENTS.md"),
    }


def test_a_quiet_hook_that_fails_no_more_has_been_mended(marts):
    query = "select ended_at is not null from incidents where subject like '%:mended'"
    assert marts.rows(query) == [(True,)]


def test_a_call_that_a_guard_blocked_did_not_run(marts):
    query = "select distinct delivery, reason from lane_calls where lane = 'tool:Edit'"
    assert marts.rows(query) == [("empty", "blocked")]


def test_the_memory_store_is_audited_beside_the_logs(marts):
    assert marts.rows("select count(*) > 0 from capture_outcomes") == [(True,)]
    assert marts.raised("error") == set()


def test_a_lane_with_no_record_is_unused_only_if_a_use_would_show(marts):
    statuses = dict(marts.rows("select lane, status from lane_liveness"))
    assert statuses["hook:Stop:silent"] == "cant_tell"
    assert statuses["skill:unused"] == "unexercised"


def test_a_server_is_expected_only_in_its_projects(marts):
    query = "select offer_status from lane_delivery where lane = 'mcp:wiki'"
    assert marts.rows(query) == [("offered",)]


def test_coverage_says_what_each_version_shows(marts):
    query = (
        "select version, reason from trace_coverage"
        " where stack = 'claude-code:interactive' and aspect = 'skill_offers' order by version"
    )
    assert marts.rows(query)[:2] == [("2.1.100", None), ("2.1.101", "not_recorded")]


def test_what_is_never_used_has_its_cost(marts):
    query = "select lane from lane_costs where calls = 0 and prompt_share > 0"
    assert ("skill:unused",) in marts.rows(query)


def test_no_text_and_no_home_path_reaches_the_project(marts):
    marts.publish()
    assert not files_that_hold(SECRET, marts.project)
    assert not files_that_hold(USER, marts.project)
