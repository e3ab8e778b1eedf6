"""Faults during a build. None may lose history, double a row or spoil the published marts."""

import itertools
import resource
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from dataclasses import replace

import pytest

from support.builds import build, dbt_command
from support.installs import audit_of, demo_install, verdicts
from support.replay import ProjectReplay

BUILDS = "select count(*) from build_history"


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """A clean first build, its verdicts and its stores. Each test goes on from the last."""
    root = tmp_path_factory.mktemp("faults")
    stores = demo_install(root / "agent")
    clean = build(audit_of(root / "agent", root / "audit"), env={"TZ": "Pacific/Kiritimati"})
    assert clean.status == 0
    return clean, verdicts(clean), stores


def start(project, **options):
    return subprocess.Popen(
        dbt_command(project), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )


def test_the_time_zone_of_the_machine_changes_nothing(first, tmp_path):
    """This also holds a replay to the real build."""
    clean, expected, _ = first
    project = shutil.copytree(clean.project, tmp_path / "audit", symlinks=True)
    ProjectReplay(project).publish()
    assert verdicts(replace(clean, project=project)) == expected


def test_a_build_killed_at_any_stage_leaves_no_trace(first):
    clean, expected, stores = first
    contents = [store.read_bytes() for store in stores]
    for stage in ("python table model", "int_lanewatch__turns ", "START test", "START test waiver"):
        with start(clean.project) as running:
            assert any(stage in line for line in running.stdout)
            running.kill()
        assert verdicts(clean) == expected
    assert [store.read_bytes() for store in stores] == contents


def test_a_full_disk_or_an_unwritable_output_folder_loses_nothing(first):
    clean, expected, _ = first
    limit = 5_000_000  # Room for dbt's own files, but not for the working database.
    with start(
        clean.project, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    ) as full:
        said = full.stdout.read()
    assert full.returncode != 0
    assert "working.duckdb" in said
    assert "Traceback" not in said
    assert verdicts(clean) == expected

    # Permissions do not stop root, so something else is put in the way.
    obstacle = clean.project / "output" / ".lanewatch.duckdb.draft"
    obstacle.mkdir()
    blocked = build(clean.project)
    assert blocked.status != 0
    assert "lanewatch.duckdb cannot be written" in blocked.output
    assert verdicts(clean) == expected
    shutil.rmtree(obstacle)


def test_the_second_of_two_builds_waits_or_says_why_not(first):
    """They follow the faults above, so they also show that a build makes those good."""
    clean, expected, _ = first
    with start(clean.project) as one, start(clean.project) as two:
        readers = [
            threading.Thread(target=lambda p=p: setattr(p, "said", p.stdout.read()))
            for p in (one, two)
        ]
        for reader in readers:
            reader.start()
        for reader in readers:
            reader.join()
    assert "Another build is using" in one.said + two.said
    assert "Traceback" not in one.said + two.said
    completed = [running for running in (one, two) if running.returncode == 0]
    assert completed
    assert len(completed) == 2 or "Run this one when it has ended" in one.said + two.said
    assert clean.rows(BUILDS) == [(1 + len(completed),)]
    assert verdicts(clean) == expected


def test_neither_a_notebook_nor_the_agent_disturbs_a_build(first):
    clean, expected, stores = first
    notebook = (
        "import duckdb, sys; con = duckdb.connect(sys.argv[1]);"
        " con.sql('create table mine (x int)'); print(flush=True); sys.stdin.read()"
    )
    published = clean.project / "output" / "lanewatch.duckdb"
    done, failures = threading.Event(), []
    agent = threading.Thread(target=write_turns, args=(stores.core, done, failures))
    with subprocess.Popen(
        [sys.executable, "-c", notebook, published], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as kernel:
        kernel.stdout.readline()
        agent.start()
        try:
            busy = build(clean.project, own_process=True)
        finally:
            done.set()
            agent.join()
        found = verdicts(busy)
    assert not failures
    assert busy.status == 0, busy.output
    assert found["receipt_log_gaps"] == expected["receipt_log_gaps"]
    live = busy.rows("select distinct status from turn_reconciliation where turn_id like 'live%'")
    assert ("match",) in live
    assert set(live) <= {("match",), ("cant_tell",)}


def write_turns(store, done, failures):
    """As the agent does: a receipt with no lanes, the turn's events, and then its lanes."""
    at = "2026-08-30 11:59:00"
    events = [("turn/start", None), ("inject", "user_text"), ("turn/end", None)]
    with closing(sqlite3.connect(store, timeout=5, isolation_level=None)) as agent:
        for number in itertools.count():
            turn = f"live-{number}"
            try:
                agent.execute("insert into turn_receipts (turn_id, at) values (?, ?)", (turn, at))
                for seq, (kind, lane) in enumerate(events):
                    agent.execute(
                        "insert into turn_events (turn_id, seq, at, kind, lane, chars)"
                        " values (?, ?, ?, ?, ?, 9)",
                        (turn, seq, at, kind, lane),
                    )
                agent.execute(
                    "update turn_receipts set lanes = '[\"user_text\"]' where turn_id = ?", (turn,)
                )
                agent.execute("pragma wal_checkpoint(truncate)")
            except sqlite3.Error as error:
                failures.append(error)
            if done.wait(0.05):
                return
