import sys

import duckdb
import pytest

from benchmark import __main__ as benchmark
from benchmark import many_lanes
from benchmark.parts import Peak
from benchmark.process import run
from benchmark.report import Target
from lanewatch.errors import LanewatchError

# Each holds its memory until both have it, and for some samples more.
TWO_WORKERS = """
import subprocess, sys, time
work = "import sys; held = b'x' * 300_000_000; print(flush=True); sys.stdin.read()"
pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
workers = [subprocess.Popen([sys.executable, "-c", work], **pipes) for _ in range(2)]
for worker in workers:
    worker.stdout.readline()
time.sleep(2)
for worker in workers:
    worker.communicate()
"""


def test_peak_memory_is_the_sum_over_workers(tmp_path):
    assert run([sys.executable, "-c", TWO_WORKERS], tmp_path / "log").peak_bytes > 6e8


def test_a_command_that_fails_gives_the_end_of_its_log(tmp_path):
    with pytest.raises(LanewatchError, match=r"no luck\n.* exited with status 1"):
        run([sys.executable, "-c", "raise SystemExit('no luck')"], tmp_path / "log")


def test_a_part_that_fails_loses_no_figure(monkeypatch, capsys):
    class Breaks:
        def measure(self, bench):
            yield Target.ratio("before", 3, 2, 1)
            raise OSError("no space")

    class Works:
        def measure(self, bench):
            yield from (Target.ratio("after", 1, 2, 1), Peak(10**9, "here"), "a detail")

    monkeypatch.setattr(benchmark, "PARTS", {"breaks": Breaks(), "works": Works()})
    assert not benchmark.measure(None, ["breaks", "works"], are_judged=True)
    summary, unfinished, _, detail = capsys.readouterr().out.split("\n\n")
    assert summary.splitlines()[2:] == [
        "| before | 1.50 x (3.0 s / 2.0 s) | 1 x | **missed** |",
        "| after | 0.50 x (1.0 s / 2.0 s) | 1 x | met |",
        "| Peak memory, with workers | 1.00 GB (here) | 1.5 GB | met |",
    ]
    assert (unfinished, detail) == ("**These parts did not finish: breaks.**", "a detail\n")


def test_lanes_stacks_slices_turns_and_events_all_grow_tenfold(tmp_path):
    def counts(scale):
        many_lanes.generate(tmp_path / str(scale), scale, turns=300)
        events = duckdb.read_parquet(str(tmp_path / f"{scale}/store/events.parquet"))
        columns = ("lane", "stack", "customer_id", "turn_id", "id")
        return events.aggregate(", ".join(f"count(distinct {c})" for c in columns)).fetchall()[0]

    assert counts(10) == tuple(10 * count for count in counts(1))
