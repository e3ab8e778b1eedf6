"""What is measured at each size. To measure more, write a stage and add it to STAGES."""

import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmark import baseline, notebook
from benchmark.build import Build, build, init, run
from benchmark.generate import append_day
from lanewatch.demo.clock import DAY, text
from lanewatch.project.package import package_dir

BASELINE, FIRST_BUILD, NIGHTLY = "Baseline", "First build", "Nightly"
LOW_MEMORY_MB = 500
SMALL_SIZE, FULL_SIZE = 1_000_000, 10_000_000
NIGHTS = 3
LOG_MODELS = (
    "int_lanewatch__event_sums",
    "int_lanewatch__turn_parts",
    "int_lanewatch__lane_uses",
    "audit_lanewatch__unreadable_causes",
)


class Figure(NamedTuple):
    label: str
    value: float
    unit: str = "s"
    limit: float | None = None
    limit_at: int = FULL_SIZE  # The size for which that target is set.


@dataclass
class Trial:
    """One size: its folder, and what the stages so far have found."""

    events: int
    folder: Path
    against: str | None = None
    figures: dict[str, Figure] = field(default_factory=dict)
    builds: dict[str, Build] = field(default_factory=dict)

    @property
    def install(self) -> Path:
        return self.folder / "install"

    @property
    def project(self) -> Path:
        return self.folder / "project"


def make_install(trial: Trial) -> Iterator[Figure]:
    # It ends some days ago, so that the last night's day ends now and no build needs a fixed clock.
    end = text(datetime.now(UTC).replace(tzinfo=None) - NIGHTS * DAY)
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
    yield from _figures(trial, FIRST_BUILD, build(trial.project, "first"), most_baselines=0.8)


def time_nightly(trial: Trial) -> Iterator[Figure]:
    """The median of some nights. Another commit takes its turn after each, on the same stores."""
    other, other_project = trial.folder / "other", trial.folder / "other-project"
    if trial.against:
        _check_out(trial.against, other)
        init(other_project, trial.install, other)
        first = build(other_project, "other-first", checkout=other)
        yield Figure(f"{FIRST_BUILD} of {trial.against}", first.seconds)

    ours, theirs = [], []
    for _ in range(NIGHTS):
        append_day(trial.install)
        ours.append(build(trial.project, "nightly"))
        if trial.against:
            theirs.append(build(other_project, "other-nightly", checkout=other).seconds)
    nightly = sorted(ours, key=lambda night: night.seconds)[NIGHTS // 2]
    nightly = replace(nightly, peak_bytes=max(night.peak_bytes for night in ours))
    yield from _figures(trial, NIGHTLY, nightly, most_baselines=0.45)
    if theirs:
        yield Figure(f"{NIGHTLY} of {trial.against}", median(theirs))
        share = nightly.seconds / median(theirs)
        yield Figure(f"{NIGHTLY} / that of {trial.against}", share, "x", 1, SMALL_SIZE)


def time_low_memory(trial: Trial) -> Iterator[Figure]:
    """A changed var makes dbt parse the project again, and that is in the time."""
    setting = f"lanewatch_memory_limit_mb: {LOW_MEMORY_MB}"
    result = build(trial.project, "low-memory", "--vars", setting)
    yield Figure(f"Again, in {LOW_MEMORY_MB} MB", result.seconds)
    yield Figure(f"Again, in {LOW_MEMORY_MB} MB: peak memory", result.peak_bytes / 1e9, "GB")


def time_notebook(trial: Trial) -> Iterator[Figure]:
    for name, seconds in notebook.time_queries(trial.project).items():
        yield Figure(f"Notebook: {name}", seconds * 1000, "ms", 100)


def _check_out(commit: str, folder: Path) -> None:
    archive = folder.with_suffix(".tar")
    git: list[str | Path] = ["git", "-C", package_dir(), "archive", "--output", archive, commit]
    run(git, folder.with_suffix(".log"))
    shutil.unpack_archive(archive, folder)


def _figures(trial: Trial, name: str, result: Build, most_baselines: float) -> Iterator[Figure]:
    trial.builds[name] = result
    baselines = result.seconds / trial.figures[BASELINE].value
    yield Figure(name, result.seconds)
    yield Figure(f"{name} / baseline", baselines, "x", most_baselines)
    yield Figure(f"{name}: peak memory", result.peak_bytes / 1e9, "GB", 1.5)
    yield Figure(f"{name}: dbt's start and parse", result.startup_seconds)
    yield Figure(f"{name}: the load", result.seconds_in("lanewatch_load"))
    yield Figure(f"{name}: the models that read the log", result.seconds_in(*LOG_MODELS))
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
