"""The load of large files of traces, or of a coding agent's logs, beside a bare `json.loads`."""

import json
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path
from random import Random

from benchmark import agent_logs, report, traces
from benchmark.data import Data
from benchmark.parts import Bench, Figures, Peak
from benchmark.report import Target

NIGHT = 1 / 30


@dataclass(frozen=True)
class Files:
    name: str
    title: str
    write: Callable[[Path, float], None]
    """It writes so many bytes to `store/`, and to `night/` what is then added to those files."""
    as_of: object
    most_passes: float | None = None

    def inputs(self, bench: Bench) -> list[Data]:
        return [Data(f"{self.name}-{bench.megabytes}", partial(_write, self, bench.megabytes))]

    def measure(self, bench: Bench) -> Figures:
        title = f"{bench.megabytes:,} MB of {self.title}"
        folder = self.inputs(bench)[0].copy(bench.data, bench.folder / self.name)
        store, project = folder / "store", folder / "project"
        bench.ours.init(project, "--store", store)
        bare = _bare_pass(store)
        first = bench.ours.build(project, "first", self.as_of)
        yield Peak(first.peak_bytes, title)
        if self.most_passes:
            label = f"{title}: first load beside a `json.loads` pass"
            yield Target.ratio(label, first.load_seconds, bare, self.most_passes)

        for file in (folder / "night").iterdir():
            with file.open("rb") as more, (store / file.name).open("ab") as log:
                shutil.copyfileobj(more, log)
        nightly = bench.ours.build(project, "nightly", self.as_of)
        yield Peak(nightly.peak_bytes, f"nightly, {title}")
        yield report.builds(title, {"First build": first, "After a thirtieth more": nightly})
        loads = [f"{seconds:.1f} s" for seconds in (bare, first.load_seconds, nightly.load_seconds)]
        header = ["", "Bare pass", "First load", "Load of a thirtieth more", "First load in passes"]
        yield report.table(header, [[title, *loads, f"{first.load_seconds / bare:.2f}"]])


def _write(files: Files, megabytes: int, folder: Path) -> None:
    for name in ("store", "night"):
        (folder / name).mkdir()
    files.write(folder, megabytes * 1e6)


def _write_traces(folder: Path, size: float, *, leave_out_prose: bool = False) -> None:
    lines = traces.lines(leave_out_prose=leave_out_prose)
    traces.write(folder / "store" / "traces.jsonl", lines, size)
    traces.write(folder / "night" / "traces.jsonl", lines, size * NIGHT)


def _write_logs(agent: str, folder: Path, size: float) -> None:
    random = Random(1)
    agent_logs.write(agent, folder / "store", size, random)
    agent_logs.write(agent, folder / "night", size * NIGHT, random)


def _bare_pass(folder: Path) -> float:
    started = time.perf_counter()
    for path in folder.iterdir():
        with path.open("rb") as file:
            for line in file:
                json.loads(line)
    return time.perf_counter() - started


_AFTER_THE_LOGS = agent_logs.START.date() + timedelta(agent_logs.DAYS + 1)
TRACES = Files("traces", "traces", _write_traces, traces.AS_OF, 2.5)
PROSE = Files(
    "prose",
    "traces that leave out prose",
    partial(_write_traces, leave_out_prose=True),
    traces.AS_OF,
    5,
)
CLAUDE_CODE = Files(
    "claude-code", "Claude Code's logs", partial(_write_logs, "Claude Code"), _AFTER_THE_LOGS
)
CODEX = Files("codex", "Codex's logs", partial(_write_logs, "Codex"), _AFTER_THE_LOGS)
