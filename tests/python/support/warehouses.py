"""Audit the planted store and then the demo in one warehouse, and keep what came of each."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import duckdb
import yaml

from benchmark.engines.consumer import write_consumer
from benchmark.engines.tables import export_table, export_vodou
from lanewatch.demo import ensure_demo
from lanewatch.inputs.stores.sql import identifier
from lanewatch.project.config import PROJECT_FILE
from lanewatch.project.package import macro_value
from support import probes
from support.builds import BIN, CHECKOUT, Build, build, run
from support.planted import plant, planted_world
from support.planted.disk import settings_of
from support.planted.world import NOW
from support.projects import write
from support.sums import Sums
from support.tracing import every_kind_of_trace
from support.troubles import save_troubled_logs, troubled_traces

# Neither UTC nor the zone of any engine's session.
ELSEWHERE = {"TZ": "Asia/Kathmandu"}
TRACES = {"lanes": {"recall": ["memory:*", "retrieval:user_*"]}}


@dataclass(frozen=True)
class Store:
    tables: Path
    seeds: Path
    settings: dict


@dataclass(frozen=True)
class Audit:
    build: Build
    marts: Path  # what `lanewatch fetch` wrote


def measured_traces(root, project):
    """Add the measured rows of some traces to the tables, and to the loader's project."""
    write(root / "traces" / "agent.jsonl", every_kind_of_trace(ending_at=NOW))
    write(root / "traces" / "troubles.jsonl", troubled_traces(ending_at=NOW))
    save_troubled_logs(root / ".claude", ending_at=NOW)
    options = ["--store", root / "traces", "--store", root / ".claude"]
    options += ["--out", root / "measured", "--by", "app.customer"]
    done = run([BIN / "lanewatch", "measure", *options], env=ELSEWHERE)
    assert done.returncode == 0, done.stdout
    inputs = {}
    for file in (root / "measured").glob("*/*.parquet"):
        shutil.copyfile(file, root / "tables" / f"{file.parent.name}.parquet")
        inputs[file.parent.name] = {"store": "measured", "table": file.parent.name}
    inputs["trace_turns"]["slices"] = {"customer": "app.customer", "project": "project"}

    config = yaml.safe_load((project / PROJECT_FILE).read_bytes())
    config["vars"]["lanewatch_stores"]["measured"] = {"path": "../measured"}
    config["vars"]["lanewatch_inputs"] |= inputs
    config["vars"]["lanewatch_traces"] = TRACES
    write(project / PROJECT_FILE, yaml.safe_dump(config, sort_keys=False))
    return inputs


def planted_store(root):
    """Every column of the store is text, and installs are told apart. Traces lie beside it."""
    project, _ = plant(root, garbled=False)
    world = planted_world(garbled=False)
    for table, columns in world.columns.items():
        values = {column: identifier(column) for column in columns}
        export_table(root / "store.db", table, values, {}, root / "tables" / f"{table}.parquet")
    settings = settings_of(world)
    settings["inputs"] |= measured_traces(root, project)
    settings["traces"] = TRACES
    for name in ("mode", "stores", "registries"):
        del settings[name]
    for mapping in settings["inputs"].values():
        del mapping["store"], mapping["table"]
    return Store(
        root / "tables", project / "seeds", settings | {"scan": {"trees": [str(root / "source")]}}
    )


def demo_store(root):
    """Native types, the preset, and each way to name an input."""
    ensure_demo(root / "install")
    inputs = export_vodou(root / "install", root / "tables")
    inputs["receipts"]["query"] = "select * from demo.receipts"
    inputs["saves"]["table"] = "demo.saves"
    inputs["memories"]["ref"] = "own_memories"
    inputs["watermark"]["columns"]["last_id"] = {"sql": "trim(value)", "needs": ["value"]}
    settings = {
        "preset": "vodou",
        "as_of": macro_value("demo_settings")["as_of"],
        # Both are shorter than the log, so that there is something to prune.
        "usage_days": 14,
        "baseline_days": 7,
        "late_days": 3,
        "inputs": inputs,
        "scan": {"trees": [str(CHECKOUT / "demo")]},
    }
    return Store(root / "tables", CHECKOUT / "seeds", settings)


def lanewatch(project, *arguments):
    return run([BIN / "lanewatch", *arguments, "--project-dir", project], env=ELSEWHERE)


def prepare(project, engine, name, store):
    shutil.rmtree(project / "seeds", ignore_errors=True)
    shutil.copytree(store.seeds, project / "seeds")
    write_consumer(project, engine, name, store.settings)
    scanned = lanewatch(project, "scan")
    assert scanned.returncode == 0, scanned.stdout
    write_consumer(project, engine, name, store.settings)
    (project / "models" / "own_memories.sql").write_text("select * from demo.memories")
    probes.write_models(project / "models")


def audit(project, engine, name, store, *arguments):
    prepare(project, engine, name, store)
    built = build(project, "build", *arguments, env=ELSEWHERE)
    (project / f"{name}.log").write_text(built.output)
    assert built.results, built.output
    assert not built.nodes("error") | built.nodes("skipped"), built.output
    fetched = lanewatch(project, "fetch")
    assert fetched.returncode == 0, fetched.stdout
    published = project / "output" / "lanewatch.duckdb"
    return Audit(built, shutil.copyfile(published, project / f"{name}.duckdb"))


def sum_next_night(project, engine):
    """After the demo's audit, rows arrive up to two days late, and the clock moves on."""
    late = "select * from demo.events as log where log.at > timestamp '2026-08-28 12:00:00'"
    engine.query([f"insert into demo.events {late}"])
    selection = ["--select", "config.materialized:lanewatch_by_day"]
    built = build(
        project, "run", *selection, variables={"as_of": "2026-08-31 14:00:00"}, env=ELSEWHERE
    )
    assert built.status == 0, built.output
    return Sums(project)


def differences(found, expected, but):
    """By mart, some of the rows that only one file has. `but` names marts and columns to skip."""
    differing = {}
    with duckdb.connect() as con:
        con.execute(f"attach '{found}' as found (read_only)")
        con.execute(f"attach '{expected}' as expected (read_only)")
        shapes = [
            con.execute(
                "select table_name, list((column_name, data_type) order by column_index) "
                "from duckdb_columns() where database_name = ? and schema_name = 'main' "
                "group by 1 order by 1",
                [side],
            ).fetchall()
            for side in ("found", "expected")
        ]
        assert shapes[0] == shapes[1] != []
        for mart, columns in shapes[0]:
            if mart in but:
                continue
            names = ", ".join(identifier(c) for c, _ in columns if f"{mart}.{c}" not in but)
            for side, other in (("found", "expected"), ("expected", "found")):
                if rows := con.execute(
                    f"select {names} from {side}.{mart} "
                    f"except all select {names} from {other}.{mart} order by all"
                ).fetchall():
                    differing[f"{mart}: {len(rows)} only {side}"] = rows[:8]
    return differing
