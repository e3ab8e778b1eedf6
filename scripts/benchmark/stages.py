"""What is measured at each size. To measure more, write a stage and add it to STAGES."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from benchmark import baseline, notebook
from benchmark.build import Build, build, init, run
from benchmark.generate import append_day
from lanewatch.demo.clock import DAY, text

BASELINE, FIRST_BUILD, NIGHTLY = "Baseline", "First build", "Nightly"
LOW_MEMORY_MB = 500


class Figure(NamedTuple):
    label: str
    value: float
    unit: str = "s"
    limit: float | None = None  # Its target at the full size.


@dataclass
class Trial:
    """One size: its folder, and what the stages so far have found."""

    events: int
    folder: Path
    figures: dict[str, Figure] = field(default_factory=dict)
    builds: dict[str, Build] = field(default_factory=dict)

    @property
    def install(self) -> Path:
        return self.folder / "install"

    @property
    def project(self) -> Path:
        return self.folder / "project"


def make_install(trial: Trial) -> Iterator[Figure]:
    # It ends a day ago, so that the nightly's extra day ends now and no build needs a fixed clock.
    end = text(datetime.now(UTC).replace(tzinfo=None) - DAY)
    # In a process of its own: a child's peak RSS starts from its parent's.
    module = [sys.executable, "-m", "benchmark.generate"]
    options = ["--events", str(trial.events), "--end", end]
    run([*module, trial.install, *options], trial.folder / "generate.log")
    size = sum(store.stat().st_size for store in trial.install.rglob("*.db"))
    yield Figure("Size of the stores", size / 1e9, "GB")


def time_baseline(trial: Trial) -> Iterator[Figure]:
    answers = baseline.ask(trial.install)
    yield Figure(BASELINE, sum(answer.seconds for answer in answers))
    yield Figure(f"{BASELINE}, CPU time", sum(answer.cpu_seconds for answer in answers))
    for answer in answers:
        yield Figure(f"{BASELINE}: {answer.question}", answer.seconds)


def time_first_build(trial: Trial) -> Iterator[Figure]:
    init(trial.project, trial.install)
    yield from _time_build(trial, FIRST_BUILD, most_baselines=1.0)


def time_nightly(trial: Trial) -> Iterator[Figure]:
    append_day(trial.install)
    yield from _time_build(trial, NIGHTLY, most_baselines=0.5)


def time_low_memory(trial: Trial) -> Iterator[Figure]:
    """A changed var makes dbt parse the project again, and that is in the time."""
    setting = f"lanewatch_memory_limit_mb: {LOW_MEMORY_MB}"
    result = build(trial.project, "low-memory", "--vars", setting)
    yield Figure(f"Again, in {LOW_MEMORY_MB} MB", result.seconds)
    yield Figure(f"Again, in {LOW_MEMORY_MB} MB: peak memory", result.peak_bytes / 1e9, "GB")


def time_notebook(trial: Trial) -> Iterator[Figure]:
    for name, seconds in notebook.time_queries(trial.project).items():
        yield Figure(f"Notebook: {name}", seconds * 1000, "ms", 100)


def _time_build(trial: Trial, name: str, most_baselines: float) -> Iterator[Figure]:
    result = trial.builds[name] = build(trial.project, name.lower().replace(" ", "-"))
    baselines = result.seconds / trial.figures[BASELINE].value
    yield Figure(name, result.seconds)
    yield Figure(f"{name} / baseline", baselines, "x", most_baselines)
    yield Figure(f"{name}: peak memory", result.peak_bytes / 1e9, "GB", 2)
    yield Figure(f"{name}: dbt's start and parse", result.startup_seconds)
    yield Figure(f"{name}: nodes", len(result.node_seconds), "")
    yield Figure(f"{name}: nodes x the median node", result.node_floor_seconds)
    yield Figure(f"{name}: warnings on a healthy install", result.warnings, "", 0)


STAGES: tuple[Callable[[Trial], Iterator[Figure]], ...] = (
    make_install,
    time_baseline,
    time_first_build,
    time_nightly,
    time_low_memory,
    time_notebook,
)
