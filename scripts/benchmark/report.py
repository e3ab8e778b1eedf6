"""The benchmark's figures as Markdown."""

import os
import platform
import sqlite3
from collections.abc import Iterator, Sequence
from importlib.metadata import version

from benchmark.stages import FIRST_BUILD, FULL_SIZE, NIGHTLY, SMALL_SIZE, Figure, Trial

SLOWEST_NODES = 8


def markdown(trials: Sequence[Trial]) -> str:
    """`trials` go from the smallest to the largest."""
    sections = [_machine(), _figures(trials)]
    if len(trials) > 1:
        sections.append(_growth(trials[0], trials[-1]))
    sections += _slowest_nodes(trials[-1])
    return "\n\n".join(sections)


def _machine() -> str:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e9
    return (
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GB. "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, "
        f"DuckDB {version('duckdb')}, dbt {version('dbt-core')}. The data is synthetic."
    )


def _figures(trials: Sequence[Trial]) -> str:
    header = ["", *(f"{trial.events:,} events" for trial in trials), "Target"]
    by_size = {trial.events: trial.figures for trial in trials}
    rows = [
        [
            label,
            *(_amount(trial.figures[label].value, figure.unit) for trial in trials),
            _target(figure, by_size.get(figure.limit_at, {}).get(label)),
        ]
        for label, figure in trials[0].figures.items()
    ]
    return _table(header, rows)


def _growth(small: Trial, large: Trial) -> str:
    is_judged = (small.events, large.events) == (SMALL_SIZE, FULL_SIZE)
    rows = []
    for name, limit in ((FIRST_BUILD, None), (NIGHTLY, 1.35)):
        growth = Figure(name, large.builds[name].seconds / small.builds[name].seconds, "x", limit)
        target = _target(growth, growth if is_judged else None)
        rows.append([name, _amount(growth.value, growth.unit), target])
    return _table([f"From {small.events:,} to {large.events:,} events", "Time", "Target"], rows)


def _slowest_nodes(trial: Trial) -> Iterator[str]:
    for name, build in trial.builds.items():
        rows = [[f"`{node}`", _amount(took, "s")] for node, took in build.slowest(SLOWEST_NODES)]
        yield _table([f"{name} at {trial.events:,} events: slowest nodes", "Time"], rows)


def _target(figure: Figure, measured: Figure | None) -> str:
    if figure.limit is None:
        return ""
    target = f"at most {_amount(figure.limit, figure.unit)} at {figure.limit_at:,}"
    if measured is None:
        return target
    return f"{target}: {'met' if measured.value <= figure.limit else '**missed**'}"


def _amount(value: float, unit: str) -> str:
    return f"{value:.2f} {unit}" if unit else f"{value:,.0f}"


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
