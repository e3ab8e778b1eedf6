"""`dbt build` where a log and the rows of `lanewatch measure` lie in PostgreSQL or in Spark."""

import shutil
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmark import report, traces
from benchmark.data import Data
from benchmark.engines.consumer import write_consumer
from benchmark.engines.tables import export_vodou
from benchmark.generate import generate
from benchmark.parts import Bench, Figures
from lanewatch.demo.clock import DAY
from lanewatch.project.package import package_dir

LATE_DAYS = 2
END = datetime.fromisoformat(traces.AS_OF)


@dataclass(frozen=True)
class Warehouse:
    engine: str

    def inputs(self, bench: Bench) -> list[Data]:
        """The small install, and a tenth of the traces. Both end on the same day."""
        events, megabytes = bench.events[0], bench.megabytes / 10
        return [
            Data(f"install-to-export-{events}", partial(generate, events=events, end=END)),
            Data(f"traces-to-measure-{megabytes:g}", partial(_write_traces, megabytes)),
        ]

    def measure(self, bench: Bench) -> Figures:
        """Both are in one project unless `apart` is set, since each build takes Spark minutes."""
        log, measured = f"{bench.events[0]:,} events", f"{bench.megabytes / 10:g} MB of traces"
        if bench.apart:
            yield from self._time(bench, log, has_log=True, has_traces=False)
            yield from self._time(bench, measured, has_log=False, has_traces=True)
        else:
            yield from self._time(bench, f"{log} and {measured}", has_log=True, has_traces=True)

    def _time(self, bench: Bench, title: str, *, has_log: bool, has_traces: bool) -> Figures:
        """Loading is not timed: in real use the tables are already there.

        They hold the last day from the start, so the first build's clock is a day before their end.
        """
        install, spans = (data.under(bench.data) for data in self.inputs(bench))
        folder = bench.folder / f"{self.engine}{'-log' * has_log}{'-traces' * has_traces}"
        tables, project = folder / "tables", folder / "project"
        tables.mkdir(parents=True)
        project.mkdir()
        settings: dict[str, Any] = {"inputs": {}, "late_days": LATE_DAYS}
        if has_log:
            settings |= {"preset": "vodou", "scan": {"trees": [str(install)]}}
            settings["inputs"] |= export_vodou(install, tables)
            shutil.copytree(package_dir() / "seeds", project / "seeds")
        if has_traces:
            for file in _measured(bench, spans).glob("*/*.parquet"):
                shutil.copyfile(file, tables / f"{file.parent.name}.parquet")
                settings["inputs"][file.parent.name] = {}

        # Its driver is optional.
        with import_module(f"benchmark.engines.{self.engine}").start(folder / "engine") as engine:
            engine.load({"store": tables})
            write_consumer(project, engine, "store", settings)
            if has_log:
                bench.ours.lanewatch(folder / "scan.log", "scan", "--project-dir", project)
                write_consumer(project, engine, "store", settings)  # now with the scan's seeds
            for name, clock in (("first build", END - DAY), ("nightly", END)):
                build = bench.ours.build(project, name.split()[0], clock)
                yield report.warehouse_build(f"{engine.title}, {title}: {name}", build)


def _write_traces(megabytes: float, folder: Path) -> None:
    traces.write(folder / "traces.jsonl", traces.lines(), megabytes * 1e6)


def _measured(bench: Bench, spans: Path) -> Path:
    """They are measured anew in each run, since the rows depend on our code."""

    def measure(out: Path) -> None:
        log = bench.folder / "measure.log"
        bench.ours.lanewatch(log, "measure", "--store", spans, "--out", out)

    return Data("measured", measure).under(bench.folder)
