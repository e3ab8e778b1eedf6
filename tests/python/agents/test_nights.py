"""Logs grow, are copied, packed and deleted. Each call is kept once, whenever it is read."""

import gzip
import json
import os
import random
import shutil
from pathlib import Path

import pytest

from lanewatch.inputs.agents.claude_code import ClaudeCode
from lanewatch.inputs.agents.logs import NOT_UNDERSTOOD
from lanewatch.inputs.traces.recognise import trace_format
from support.coding_agents import SECRET, ClaudeLog, CodexLog, Kept, new_id
from support.projects import write

BOTH = pytest.mark.parametrize("kind", [ClaudeLog, CodexLog])


def go_on(log, rng):
    """Gives the number of calls that it adds."""
    calls = 0
    for _ in range(rng.randint(1, 3)):
        log.prompt().skills(*rng.sample(["a", "b", "c"], 2))
        for _ in range(rng.randrange(4)):
            log.tool(rng.choice(["Bash", "Read"]))
            calls += 1
        log.reply()
    return calls


@BOTH
@pytest.mark.parametrize("seed", range(4))
def test_nights_give_what_a_first_load_gives(tmp_path, kind, seed):
    """Forks may be read before their parents, and a night may fall in the middle of a line."""
    rng, logs = random.Random(seed), [kind(9)]
    calls = go_on(logs[0], rng)
    for _ in range(3):
        parent = rng.choice(logs)
        logs.append(parent.fork(rng.randint(2, len(parent.records))))
        calls += go_on(logs[-1], rng)
    state = Kept(rng.choice(logs).save(tmp_path) and tmp_path)
    ends = {log: [*sorted(rng.choices(range(len(log.content())), k=2)), None] for log in logs}
    for night in range(3):
        for log in logs:
            if not (path := log.path(tmp_path)).exists() or path.read_bytes() != log.content():
                path.write_bytes(log.content()[: ends[log][night]])
        state.load()
    assert state.roles() == Kept(tmp_path).roles()
    assert len(state.calls("call_id")) == calls


@BOTH
def test_history_outlasts_the_logs(tmp_path, kind):
    home = tmp_path / {ClaudeLog: ".claude", CodexLog: ".codex"}[kind]
    parent = kind(9).prompt().tool("Bash").reply().save(home)
    state = Kept(home)
    before = state.roles()
    shutil.rmtree(parent.path(home).parent.parent)
    assert state.load().roles() == before
    assert state.rows("from log_sessions") == []

    parent.fork(99).prompt().tool("Read").reply().save(home)
    assert [lane for lane, _ in state.load().calls("call_id")] == ["tool:Bash", "tool:Read"]


@BOTH
def test_a_log_that_is_packed_counts_once(tmp_path, kind):
    log = kind().prompt().tool("Bash").reply().save(tmp_path)
    state = Kept(tmp_path)
    before = state.roles()
    Path(f"{log.path(tmp_path)}.gz").write_bytes(gzip.compress(log.content()))
    assert state.load().roles() == before
    log.path(tmp_path).unlink()
    assert state.load().roles() == before


def test_a_copy_that_lacks_its_first_records_counts_once(tmp_path):
    parent = ClaudeLog().inject(50).prompt().prompt().tool("Bash").reply().save(tmp_path)
    fork = parent.fork(99)
    del fork.records[:3]
    assert len(Kept(fork.save(tmp_path) and tmp_path).calls("call_id")) == 2


def test_a_nightly_reads_only_new_records(tmp_path, monkeypatch):
    log = ClaudeLog().prompt().tool("Bash").save(tmp_path)
    ClaudeLog().prompt().reply().save(tmp_path)
    state, taken, take = Kept(tmp_path), [], ClaudeCode.take
    monkeypatch.setattr(ClaudeCode, "take", lambda *given: taken.append(1) or take(*given))
    log.reply().save(tmp_path)
    assert state.load().calls("delivered_chars") == [("tool:Bash", len(SECRET))]
    assert len(taken) == 1


@pytest.mark.parametrize(
    ("kind", "name", "preset"),
    [
        (ClaudeLog, ".claude", "claude-code"),
        (ClaudeLog, "work", "claude-code"),
        (CodexLog, "w", "codex"),
    ],
)
def test_nothing_else_in_the_agents_folder_is_opened(tmp_path, monkeypatch, kind, name, preset):
    home, opened, path_open = tmp_path / name, set(), Path.open
    log = kind().prompt().reply().save(home)
    others = [
        ".credentials.json",
        "auth.json",
        "history.jsonl",
        "todos/a.jsonl",
        "projects/p/a.txt",
    ]
    for other in others:
        write(home / other, SECRET)
    monkeypatch.setattr(Path, "open", lambda p, *a, **k: opened.add(p) or path_open(p, *a, **k))
    assert trace_format(home) == preset
    state = Kept(home)
    log.path(home).unlink()
    state.load()
    assert opened == {log.path(home)}


def test_any_folder_or_file_of_logs_is_recognised(tmp_path):
    path = ClaudeLog().prompt().save(tmp_path).path(tmp_path)
    assert {trace_format(each) for each in (path, *path.parents[:3])} == {"claude-code"}
    write(path, json.dumps(json.loads(path.read_text()), sort_keys=True))
    assert trace_format(path) == "claude-code"
    write(
        tmp_path / "other" / "a.jsonl",
        json.dumps({"sessionId": "a", "input": json.loads(path.read_text())}),
    )
    assert trace_format(tmp_path / "other") is None


def test_a_log_in_an_unknown_format_is_named_and_half_a_line_is_not(tmp_path):
    log = ClaudeLog().prompt().reply().save(tmp_path)
    write(path := log.path(tmp_path), log.content().decode() + '{"type": "us')
    os.utime(path, (0, 0))
    write(strange := path.with_name(f"{new_id()}.jsonl"), '{"kind": "new"}\n')
    write(path.with_name(f"{new_id()}.jsonl"), '{"type": "new-note", "sessionId": "a"}\n')
    state = Kept(tmp_path).load()
    found = state.con.sql("select path, problem from trace_bookmarks where problem > ''").fetchall()
    assert [(path.split()[0], problem) for path, problem in found] == [
        (strange.name, NOT_UNDERSTOOD)
    ]
