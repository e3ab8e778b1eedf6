"""Each engine audits the planted store, then the demo with --full-refresh, in the same schemas.

Last, it sums the demo's log for one more night."""

from contextlib import ExitStack
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import pytest

from benchmark.engines.base import SCHEMA
from support.probes import PROBES
from support.warehouses import Audit, audit, demo_store, planted_store, sum_next_night

ENGINES = {"DuckDB": "duck", "PostgreSQL": "postgres", "Spark": "spark"}
# On so few rows, compiling and replanning a query cost Spark far more than running it.
FEW_ROWS = {"spark.sql.codegen.wholeStage": "false", "spark.sql.adaptive.enabled": "false"}
TITLES = pytest.StashKey[list]()


@dataclass(frozen=True)
class Run:
    name: str
    engine: object
    project: Path
    audits: dict[str, Audit]
    answers: dict[str, list]  # by probe
    plans: dict[str, str]  # by model, of a whole rebuild on the demo
    nightly_plans: dict[str, str]
    wrong_rows: dict[str, int]  # by model, after that night


def ask(engine, *groups):
    """The last column of each query, from one session, since Spark is slow to start."""
    results = iter(engine.query([sql for group in groups for sql in group.values()]))
    return [{key: [row[-1] for row in next(results)] for key in group} for group in groups]


@pytest.fixture(scope="session")
def stores(tmp_path_factory):
    return {
        "planted": planted_store(tmp_path_factory.mktemp("planted")),
        "demo": demo_store(tmp_path_factory.mktemp("demo")),
    }


@pytest.fixture(scope="session")
def run_on(stores, tmp_path_factory, pytestconfig):
    """Gives the Run of an engine, made once. One that cannot start is an error, never a skip."""
    outcomes = {}

    def make(name):
        root = tmp_path_factory.mktemp(name)
        module = import_module(f"benchmark.engines.{ENGINES[name]}")
        engine = running.enter_context(module.start(root / "engine"))
        if name == "Spark":
            engine.settings |= FEW_ROWS
        engine.load({schema: store.tables for schema, store in stores.items()})
        pytestconfig.stash.setdefault(TITLES, []).append(engine.title)
        project = root / "consumer"
        audits = {
            "planted": audit(project, engine, "planted", stores["planted"]),
            "demo": audit(project, engine, "demo", stores["demo"], "--full-refresh"),
        }
        sums = sum_next_night(project, engine)
        explain = f"explain {'formatted' * (name == 'Spark')} "
        answers, plans, nightly_plans, wrong_rows = ask(
            engine,
            {probe: f"select answer from {SCHEMA}.probe_{probe} order by n" for probe in PROBES},
            {model: explain + sums.whole_sql(model) for model in sums.nodes},
            {model: explain + sums.run_sql(model) for model in sums.nodes},
            {model: sums.difference_sql(model) for model in sums.nodes},
        )
        return Run(
            name,
            engine,
            project,
            audits,
            answers,
            {model: "\n".join(lines) for model, lines in plans.items()},
            {model: "\n".join(lines) for model, lines in nightly_plans.items()},
            {model: count for model, [count] in wrong_rows.items()},
        )

    def once(name):
        if name not in outcomes:
            outcomes[name] = None
            outcomes[name] = make(name)
        return outcomes[name] or pytest.fail(f"{name} failed in an earlier test.", pytrace=False)

    with ExitStack() as running:
        yield once


@pytest.fixture(params=ENGINES)
def run(request, run_on):
    return run_on(request.param)


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.write_line(f"Engines started: {', '.join(config.stash.get(TITLES, ['none']))}")
