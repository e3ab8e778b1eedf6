"""Loads of several pages, beside a running agent and under a kill."""

import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pytest

from lanewatch.errors import LanewatchError
from lanewatch.inputs.load import workspace
from lanewatch.inputs.stores import open_store, sqlite_connection, sqlite_snapshot
from lanewatch.inputs.stores.base import Selection
from lanewatch.inputs.stores.sqlite_connection import Connection
from support.loading import Loader, execute

ROWS = 130_000
COUNTS = "select count(*), count(distinct turn_id), max(turn_id::integer) from raw.events"

AGENT = """
import sqlite3, sys
db = sqlite3.connect(sys.argv[1], timeout=0, isolation_level=None)
for line in sys.stdin:
    db.execute("insert into events select max(turn_id) + 1, 'a', 1 from events")
    print(db.execute("pragma wal_checkpoint(truncate)").fetchone()[0], flush=True)
"""

HOOK = """
import sqlite3, sys, time
from contextlib import closing
for number in range(int(sys.argv[2]) + 1, int(sys.argv[2]) + 201):
    with closing(sqlite3.connect(sys.argv[1], isolation_level=None)) as db:
        db.execute("insert into events values (?, 'a', 1)", [number])
    time.sleep(0.005)
"""

WRITER = """
import select, sqlite3, sys
db = sqlite3.connect(sys.argv[1], timeout=0, isolation_level=None)
db.executescript("pragma synchronous = off; insert into events select max(turn_id) + 1, 'a', 1"
                 " from events where rowid > 5000 having count(*)")
print(flush=True)
while not select.select([sys.stdin], [], [], float(sys.argv[3]))[0]:
    db.executescript(sys.argv[2])
"""

CRASH = """
import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.executescript("pragma cache_size = 1; begin; update events set lane = 'b'")
os._exit(0)
"""

KILLED_LOAD = """
import os, signal, sys
from pathlib import Path
from lanewatch.inputs.load.workspace import Workspace
from support.loading import Loader

run = Workspace.run
def run_and_die(self, sql, *parameters):
    rows = run(self, sql, *parameters)
    if sql.startswith(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)
    return rows
Workspace.run = run_and_die
root = Path(sys.argv[1])
Loader(root, root / "work.duckdb").load(events={})
"""


def create(path, journal="wal", first=1):
    path.unlink(missing_ok=True)
    execute(
        path,
        f"""
        pragma journal_mode = {journal};
        create table events as
        with recursive counter (n) as (select {first} union all select n + 1 from counter)
        select n as turn_id, 'a' as lane, 1 as at from counter limit {ROWS}
        """,
    )


@contextmanager
def busy(path, script, pause=0.01):
    """An agent that runs `script` over and over, and dies of the first lock that it meets."""
    command = [sys.executable, "-c", WRITER, str(path), script, str(pause)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as agent:
        assert agent.stdout.readline()
        try:
            yield
        finally:
            agent.communicate()
    assert agent.returncode == 0


def after_each_page(monkeypatch, action):
    """The readers take turns, so that `action` runs between two statements."""
    batches, turn = Connection.batches, threading.Lock()

    def read_then_act(self, sql, *size):
        with turn:
            found = list(batches(self, sql, *size))
            if "group_concat" in sql:
                action()
        return found

    monkeypatch.setattr(Connection, "batches", read_then_act)


@pytest.mark.parametrize("journal", ["wal", "delete"])
def test_an_agent_that_will_not_wait_writes_and_checkpoints_mid_load(loader, monkeypatch, journal):
    create(loader.store, journal)
    command = [sys.executable, "-c", AGENT, str(loader.store)]
    answers = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as agent:

        def write():
            agent.stdin.write(b"\n")
            agent.stdin.flush()
            answers.append(agent.stdout.readline().strip())

        with monkeypatch.context() as patch:
            after_each_page(patch, write)
            loader.load(events={})
        total = ROWS + len(answers)
        assert loader.load(events={}).rows(COUNTS) == [(total, total, total)]
    assert len(answers) >= 3
    assert set(answers) == {b"0"}


def test_a_hook_that_opens_and_closes_the_store_for_each_write(loader):
    create(loader.store)
    with subprocess.Popen([sys.executable, "-c", HOOK, str(loader.store), str(ROWS)]) as hook:
        while hook.poll() is None:
            assert len(set(loader.load(events={}).rows(COUNTS)[0])) == 1
    assert hook.returncode == 0
    assert loader.load(events={}).rows(COUNTS) == [(ROWS + 200,) * 3]


@pytest.mark.parametrize("config", [{}, {"query": "select * from events"}], ids=["table", "query"])
def test_a_writer_with_no_busy_timeout_loses_nothing_and_is_read_whole(loader, config):
    create(loader.store, "delete")
    with busy(loader.store, "insert into events values (last_insert_rowid() + 1, 'a', 1)"):
        for _ in range(2):
            [counts] = loader.load(events=config).rows(COUNTS)
            assert len(set(counts)) == 1
    assert counts[0] > ROWS


def test_no_half_of_a_transaction_is_read(loader):
    """Each spills into the file long before it ends, and one in two is rolled back."""
    create(loader.store, "delete")
    execute(loader.store, "delete from events where rowid > 5000; vacuum")
    script = """
        pragma cache_size = 1;
        begin; update events set lane = 'uncommitted'; rollback;
        update events set lane = iif(lane = 'a', 'b', 'a')
    """
    with busy(loader.store, script, pause=0.03), open_store(loader.store) as store:
        selection = Selection(store.table("events"), {"lane": "lane"})
        for _ in range(100):
            lanes = pa.Table.from_batches(store.read(selection))["lane"]
            assert (len(lanes), lanes.unique().to_pylist()) in [(5000, ["a"]), (5000, ["b"])]


def test_rows_that_never_hold_still_are_read_in_small_pages_or_refused(loader, monkeypatch):
    """A commit changes every row during each read of more than a thousand."""
    create(loader.store, "delete")
    execute(loader.store, "delete from events where rowid > 1500; vacuum")
    read = Connection._read_anew

    def disturbed(self, sql, size):
        for batch in read(self, sql, size):
            if (batch[0][0].as_py() if "group_concat" in sql else batch.num_rows) > 1_000:
                execute(loader.store, "pragma synchronous = off; update events set at = at + 1")
            yield batch

    monkeypatch.setattr(Connection, "_read_anew", disturbed)
    assert loader.load(events={}).rows(COUNTS) == [(1_500,) * 3]
    with pytest.raises(LanewatchError, match=r"written too often .* journal_mode = wal"):
        loader.load(events={"query": "select * from events"})


def test_a_result_too_large_to_hold_is_read_while_the_store_is_idle(loader, monkeypatch):
    create(loader.store, "delete")
    monkeypatch.setattr(sqlite_snapshot, "MAX_HELD_BYTES", 1)
    assert loader.load(events={"query": "select * from events"}).rows(COUNTS) == [(ROWS,) * 3]
    with open_store(loader.store) as store:
        batches = store.read(Selection(store.table("events"), {"lane": "lane"}))
        next(batches)
        execute(loader.store, "delete from events where rowid = 1")
        with pytest.raises(LanewatchError, match="written too often"):
            list(batches)


def test_a_write_that_was_cut_short_is_refused(loader, monkeypatch):
    create(loader.store, "delete")
    subprocess.run([sys.executable, "-c", CRASH, str(loader.store)], check=True)
    monkeypatch.setattr(sqlite_connection, "BUSY_TIMEOUT_MS", 10)
    with pytest.raises(LanewatchError, match="cut short"):
        loader.load(events={})


def test_a_vacuum_between_two_pages_restarts_the_read(loader, monkeypatch):
    create(loader.store, "delete")
    scripts = ["delete from events where rowid <= 1000; vacuum"]
    after_each_page(monkeypatch, lambda: scripts and execute(loader.store, scripts.pop()))
    assert loader.load(events={}).rows(COUNTS) == [(ROWS - 1_000, ROWS - 1_000, ROWS)]


@pytest.mark.parametrize("last_statement", ["insert into", "alter table"])
def test_a_killed_load_is_made_good_by_the_next(tmp_path, last_statement):
    create(tmp_path / "store")
    Loader(tmp_path, tmp_path / "work.duckdb").load(events={}).con.close()
    create(tmp_path / "store", first=11)
    command = [sys.executable, "-c", KILLED_LOAD, str(tmp_path), last_statement]
    killed = subprocess.run(command, cwd=Path(__file__).parents[1], check=False)
    assert killed.returncode == -signal.SIGKILL
    loader = Loader(tmp_path, tmp_path / "work.duckdb")
    assert loader.rows(COUNTS) == [(ROWS, ROWS, ROWS)]
    assert loader.load(events={}).rows(COUNTS) == [(ROWS + 10, ROWS + 10, ROWS + 10)]


def test_a_failed_write_is_reported_while_a_query_is_still_streaming(loader, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left on device")

    create(loader.store)
    monkeypatch.setattr(workspace, "_CHUNK_ROWS", 1)
    monkeypatch.setattr(workspace.Workspace, "lend", full_disk)
    with pytest.raises(OSError, match="No space left"):
        loader.load(events={"query": "select * from events"})


@pytest.mark.parametrize(("seconds", "is_reported"), [(0, True), (3_600, False)])
def test_only_a_long_load_reports_progress(loader, monkeypatch, seconds, is_reported):
    create(loader.store)
    monkeypatch.setattr(workspace, "_PROGRESS_SECONDS", seconds)
    assert ("events: 130,000 rows read" in loader.load(events={}).messages) == is_reported
