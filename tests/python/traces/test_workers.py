"""A large store is measured by workers, and gives the rows that one process gives."""

import gzip
import os
import random
import subprocess
import sys

import pytest

from lanewatch.inputs.traces import blocks, reader, workers
from lanewatch.inputs.traces.state import BOOKMARKS, MEASURED
from support import exports
from support.projects import write
from support.tracing import Audit, Turn, as_lines, sample, spans_of


def named_freely(name, hours_ago):
    """Only its first span has the conversation, so a part of it would seem another occasion."""
    turn = Turn("names", hours_ago)
    turn.span("plan", {"session.id": "one"})
    for _ in range(12):
        turn.span("retrieval", {"padding": "x" * 2000}, name=name)
    return as_lines(spans_of(turn.line()))


def save_traces(folder):
    whole = sample("pydantic-ai.jsonl").splitlines(keepends=True)[:12]
    apart = spans_of(b"".join(sample("strands.jsonl").splitlines(keepends=True)[-8:]))
    far_apart = apart[::7]
    random.Random(1).shuffle(far_apart)
    rows = [exports.langfuse(step) for n in range(20) for step in exports.story(f"s{n}")]
    write(folder / "a", b"".join([*whole[:5], b"ready\n", b'{"no": 1}\n', *whole[5:]]))
    write(folder / "b", gzip.compress(as_lines(apart)))
    write(folder / "c", b"".join(named_freely("SECRETword", hours) for hours in (1, 2, 3)))
    write(folder / "d", exports.as_csv(rows))
    write(folder / "e", b'{"no": "spans"}\n')
    write(folder / "f", as_lines(far_apart))


def rows(audit):
    tables = dict.fromkeys(MEASURED.values(), "reading") | {BOOKMARKS: "path, stamp"}
    schema = audit.nodes["lanewatch_load"]["schema"]
    query = "select * exclude ({1}) from {schema}.{0} order by all"
    return [audit.con.sql(query.format(*each, schema=schema)).fetchall() for each in tables.items()]


def test_workers_give_the_same_rows_and_bookmarks(tmp_path, monkeypatch):
    save_traces(tmp_path / "traces")
    alone = rows(Audit(tmp_path))
    assert all(alone)
    assert "SECRET" not in str(alone)

    answers, exchange = [], workers._exchange
    monkeypatch.setattr(workers, "_exchange", lambda *g: answers.append(a := exchange(*g)) or a)
    monkeypatch.setattr(reader, "worker_count", lambda: 2)
    monkeypatch.setattr(reader, "WINDOW_BYTES", 120_000)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 30_000)
    assert rows(Audit(tmp_path)) == alone
    assert len(answers) > 10


def test_a_small_store_starts_no_worker(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(workers, "_start", lambda: started.append(1))
    write(tmp_path / "traces", sample("vercel-ai.jsonl"))
    assert Audit(tmp_path).calls()
    assert not started


@pytest.mark.parametrize("program", ["pass", "print('ready', flush=True); input()", None])
def test_what_no_worker_does_is_done_here(monkeypatch, program):
    command = [sys.executable, "-c", program] if program else ["/no/such/python"]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    monkeypatch.setattr(workers, "_start", lambda: subprocess.Popen(command, **pipes))
    assert list(workers.in_workers(abs, range(-20, 0))) == [(n, -n) for n in range(-20, 0)]


@pytest.mark.skipif(os.name != "posix", reason="It needs SIGKILL.")
def test_a_worker_ends_when_its_parent_is_killed():
    """The workers are given the parent's output, which therefore ends only when they have."""
    program = """if True:
        import os
        from lanewatch.inputs.traces import workers
        workers.DEVNULL = 1
        for _, pid in workers.in_workers(eval, ["__import__('os').getpid()"] * 20):
            print(pid != os.getpid(), flush=True)
            os.kill(os.getpid(), 9)
    """
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (ended.returncode, ended.stdout.split()[0]) == (-9, b"True")
