"""A first build, and another with ten times the lanes, stacks, slices and turns.

A third has next to no turns. It shows the time and the size that do not depend on the data.
"""

from functools import partial
from pathlib import Path

import duckdb

from benchmark import many_lanes, report
from benchmark.checkout import PUBLISHED
from benchmark.data import Data
from benchmark.parts import Bench, Figures, Peak
from benchmark.report import Target
from lanewatch.demo.clock import AS_OF

SCALE = 10
FEW_TURNS = 100
LARGEST_MARTS = 5


def inputs(bench: Bench) -> list[Data]:
    return [
        Data(f"lanes-{scale}-{turns}", partial(many_lanes.generate, scale=scale, turns=turns))
        for scale, turns in ((1, FEW_TURNS), (1, bench.turns), (SCALE, bench.turns))
    ]


def measure(bench: Bench) -> Figures:
    names = ["Next to no turns", "Once", "Ten times"]
    builds, megabytes, rows = [], [], []
    for data in inputs(bench):
        folder = data.copy(bench.data, bench.folder / data.name)
        project = folder / "project"
        bench.ours.init(project, *many_lanes.options(folder))
        builds.append(bench.ours.build(project, "first", AS_OF))
        megabytes.append((project / PUBLISHED).stat().st_size / 1e6)
        rows.append(_rows_by_mart(project / PUBLISHED))

    title = "Ten times the lanes, stacks, slices and turns"
    yield Peak(builds[2].peak_bytes, title.lower())
    yield Target.ratio(f"{title}: time", builds[2].seconds, builds[1].seconds, SCALE)
    yield Target.ratio(f"{title}: published size", megabytes[2], megabytes[1], SCALE, "MB")
    yield report.builds(title, dict(zip(names, builds, strict=True)))
    largest = sorted(rows[2], key=lambda mart: -rows[2][mart])[:LARGEST_MARTS]
    sizes = [
        ["Size", *(f"{size:.1f} MB" for size in megabytes)],
        ["Rows", *(f"{sum(marts.values()):,}" for marts in rows)],
        *([f"`{mart}`", *(f"{marts[mart]:,}" for marts in rows)] for mart in largest),
    ]
    yield report.table(["Published", *names], sizes)


def _rows_by_mart(published: Path) -> dict[str, int]:
    """A view stores no rows."""
    with duckdb.connect(published, read_only=True) as con:
        return dict(con.sql("select table_name, estimated_size from duckdb_tables()").fetchall())
