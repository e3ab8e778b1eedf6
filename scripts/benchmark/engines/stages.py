"""Time `dbt build` where the store lies in PostgreSQL or in Spark."""

import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager
from importlib.metadata import version

from benchmark.build import TOOLS, build, run
from benchmark.engines import postgres, spark
from benchmark.engines.base import Engine
from benchmark.engines.consumer import write_consumer
from benchmark.engines.tables import export_vodou
from benchmark.stages import Figure, Trial
from lanewatch.project.package import package_dir


def time_postgres(trial: Trial) -> Iterator[Figure]:
    yield from _time_engine(trial, "postgres", postgres.start(trial.folder / "postgres"))


def time_spark(trial: Trial) -> Iterator[Figure]:
    yield from _time_engine(trial, "spark", spark.start(trial.folder / "spark"))


def _time_engine(
    trial: Trial, name: str, starting: AbstractContextManager[Engine]
) -> Iterator[Figure]:
    """Loading is not timed: in real use the tables are already there."""
    tables, project = trial.folder / name / "tables", trial.folder / name / "project"
    inputs = export_vodou(trial.install, tables)
    settings = {"preset": "vodou", "inputs": inputs, "scan": {"trees": [str(trial.install)]}}
    shutil.copytree(package_dir() / "seeds", project / "seeds")

    def lanewatch(command: str) -> float:
        log = project.parent / f"{command}.log"
        return run([TOOLS / "lanewatch", command, "--project-dir", project], log)[0]

    with starting as engine:
        engine.load({"store": tables})
        write_consumer(project, engine, "store", settings)
        lanewatch("scan")
        write_consumer(project, engine, "store", settings)  # now with the scan's seeds
        title = f"{engine.title} (dbt-{name} {version(f'dbt-{name}')})"
        result = trial.builds[title] = build(project, "build")
        yield Figure(title, result.seconds)
        yield Figure(f"{engine.title}: nodes x the median node", result.node_floor_seconds)
        yield Figure(f"{engine.title}: warnings on a healthy install", result.warnings, "", 0)
        yield Figure(f"{engine.title}: lanewatch fetch", lanewatch("fetch"))


STAGES = (time_postgres, time_spark)
