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
from benchmark.generate import extent
from benchmark.stages import FIRST_BUILD, LOG_MODELS, NIGHTLY, Figure, Trial
from lanewatch.demo.clock import DAY
from lanewatch.project.package import package_dir

LATE_DAYS = 2


def time_postgres(trial: Trial) -> Iterator[Figure]:
    yield from _time_engine(trial, "postgres", postgres.start(trial.folder / "postgres"))


def time_spark(trial: Trial) -> Iterator[Figure]:
    yield from _time_engine(trial, "spark", spark.start(trial.folder / "spark"))


def _time_engine(
    trial: Trial, name: str, starting: AbstractContextManager[Engine]
) -> Iterator[Figure]:
    """Loading is not timed: in real use the tables are already there.

    They hold the last day from the start, so the first build's clock stands a day before their end.
    """
    tables, project = trial.folder / name / "tables", trial.folder / name / "project"
    inputs = export_vodou(trial.install, tables)
    settings: dict[str, object] = {
        "preset": "vodou",
        "inputs": inputs,
        "scan": {"trees": [str(trial.install)]},
    }
    settings["late_days"] = LATE_DAYS
    end, _ = extent(trial.install)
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
        on_the_log = []
        for night, clock in ((FIRST_BUILD, end - DAY), (NIGHTLY, end)):
            label = f"{title}: {night.lower()}"
            result = build(project, f"{clock:%F}", "--vars", f"lanewatch_as_of: '{clock}'")
            trial.builds[label] = result
            on_the_log.append(result.seconds_in(*LOG_MODELS))
            yield Figure(label, result.seconds)
            yield Figure(f"{label}, the models that read the log", on_the_log[-1])
            yield Figure(f"{label}, warnings on a healthy install", result.warnings, "", 0)
        share = on_the_log[1] / on_the_log[0]
        yield Figure(f"{engine.title}: time on the log, nightly / first", share, "x", 0.2)
        yield Figure(f"{engine.title}: lanewatch fetch", lanewatch("fetch"))


STAGES = (time_postgres, time_spark)
