"""Run `lanewatch init` and `dbt build` as a user would, and measure the build."""

import json
import os
import subprocess
import sys
import sysconfig
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from lanewatch.errors import LanewatchError

TOOLS = Path(sysconfig.get_path("scripts"))
RSS_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Build:
    seconds: float
    peak_bytes: int
    startup_seconds: float
    node_seconds: dict[str, float]
    warnings: int

    @property
    def node_floor_seconds(self) -> float:
        """What the graph would cost if every node were the median one, which does little work."""
        return median(self.node_seconds.values()) * len(self.node_seconds)

    def seconds_in(self, *models: str) -> float:
        return sum(self.node_seconds[f"model.lanewatch.{model}"] for model in models)

    def slowest(self, count: int) -> list[tuple[str, float]]:
        return sorted(self.node_seconds.items(), key=lambda node: -node[1])[:count]


def run(command: list[str | Path], log: Path, checkout: Path | None = None) -> tuple[float, int]:
    """Run a command to its end, and return its wall time in seconds and its peak RSS in bytes.

    With a `checkout`, the command uses that one's lanewatch.
    """
    env = {**os.environ, "PYTHONPATH": str(checkout / "scripts")} if checkout else None
    started = time.perf_counter()
    with (
        log.open("wb") as out,
        subprocess.Popen(command, stdout=out, stderr=out, env=env) as process,
    ):
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        ending = "\n".join(log.read_text("utf-8", "replace").splitlines()[-30:])
        raise LanewatchError(f"{ending}\n{command[0]} exited with status {process.returncode}.")
    return time.perf_counter() - started, usage.ru_maxrss * RSS_UNIT_BYTES


def init(project: Path, install: Path, checkout: Path | None = None) -> None:
    command: list[str | Path] = [TOOLS / "lanewatch", "init", project, "--vodou", install]
    run(command, project.parent / "init.log", checkout)


def build(project: Path, name: str, *options: str, checkout: Path | None = None) -> Build:
    seconds, peak_bytes = run(
        [TOOLS / "dbt", "build", "--project-dir", project, "--profiles-dir", project, *options],
        project.parent / f"{name}.log",
        checkout,
    )
    report = json.loads((project / "target" / "run_results.json").read_bytes())
    nodes = report["results"]
    return Build(
        seconds=seconds,
        peak_bytes=peak_bytes,
        startup_seconds=seconds - report["elapsed_time"],
        node_seconds={node["unique_id"]: node["execution_time"] for node in nodes},
        warnings=sum(node["status"] == "warn" for node in nodes),
    )
