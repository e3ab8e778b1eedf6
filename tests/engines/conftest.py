"""Each engine audits the planted store, then the demo with --full-refresh, in the same schemas."""

from contextlib import ExitStack
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import pytest

from benchmark.engines.base import SCHEMA
from support.probes import PROBES
from support.warehouses import Audit, audit, demo_store, planted_store

ENGINES = {"DuckDB": "duck", "PostgreSQL": "postgres", "Spark": "spark"}
EXPLAINED = ("budgeted_uses", "event_days", "turn_parts")
TITLES = pytest.StashKey[list]()


@dataclass(frozen=True)
class Run:
    name: str
    engine: object
    project: Path
    audits: dict[str, Audit]
    answers: dict[str, list]  # by probe
    plans: dict[str, str]  # by model, on the demo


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
        engine.load({schema: store.tables for schema, store in stores.items()})
        pytestconfig.stash.setdefault(TITLES, []).append(engine.title)
        project = root / "consumer"
        audits = {
            "planted": audit(project, engine, "planted", stores["planted"]),
            "demo": audit(project, engine, "demo", stores["demo"], "--full-refresh"),
        }
        compiled = project / "target/compiled/lanewatch/models/intermediate/events"
        results = engine.query(
            [f"select answer from {SCHEMA}.probe_{probe} order by n" for probe in PROBES]
            + [
                f"explain {'formatted' * (name == 'Spark')} "
                + (compiled / f"int_lanewatch__{model}.sql").read_text()
                for model in EXPLAINED
            ]
        )
        columns = [[row[-1] for row in rows] for rows in results]
        plans = dict(zip(EXPLAINED, map("\n".join, columns[len(PROBES) :]), strict=True))
        return Run(name, engine, project, audits, dict(zip(PROBES, columns, strict=False)), plans)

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
