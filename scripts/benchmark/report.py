"""The benchmark's figures as Markdown."""

import os
import platform
import sqlite3
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import NamedTuple

from benchmark.checkout import Build

_SLOWEST_NODES = 6


class Target(NamedTuple):
    label: str
    value: float
    limit: float
    unit: str
    basis: str
    """The figures that `value` comes from."""

    @classmethod
    def ratio(cls, label: str, a: float, b: float, limit: float, unit: str = "s") -> "Target":
        return cls(label, a / b, limit, "x", f"{a:.1f} {unit} / {b:.1f} {unit}")


def targets(found: Sequence[Target], *, are_judged: bool) -> str:
    def verdict(target: Target) -> str:
        return "met" if target.value <= target.limit else "**missed**"

    rows = [
        [
            target.label,
            f"{target.value:.2f} {target.unit} ({target.basis})",
            f"{target.limit} {target.unit}",
            verdict(target) if are_judged else "for other sizes",
        ]
        for target in found
    ]
    return table(["", "Figure", "Target, at most", ""], rows)


def builds(title: str, found: Mapping[str, Build]) -> str:
    header = [title, "Time", "Processor time", "Peak memory", "Nodes", "Broken rules", "Slowest, s"]
    rows = [
        [
            name,
            f"{build.seconds:.1f} s",
            f"{build.cpu_seconds:.1f} s",
            f"{build.peak_bytes / 1e9:.2f} GB",
            len(build.node_seconds),
            build.broken_rules,
            _slowest(build),
        ]
        for name, build in found.items()
    ]
    return table(header, rows)


def warehouse_build(title: str, build: Build) -> str:
    """The server's memory and processor time are not measured."""
    row = [title, f"{build.seconds:.1f} s", build.broken_rules, _slowest(build)]
    return table(["", "Time", "Broken rules", "Slowest, s"], [row])


def machine() -> str:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e9
    return (
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GB. "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, "
        f"DuckDB {version('duckdb')}, dbt {version('dbt-core')}. The data is synthetic."
    )


def table(header: Sequence[object], rows: Sequence[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _slowest(build: Build) -> str:
    nodes = sorted(build.node_seconds.items(), key=lambda node: -node[1])[:_SLOWEST_NODES]
    return ", ".join(f"{name.rpartition('__')[2]} {seconds:.1f}" for name, seconds in nodes)
