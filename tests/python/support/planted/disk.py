"""Write a world as the files that a user would have."""

import json
import sqlite3
from contextlib import closing

import yaml

from lanewatch.files.seeds import write_seed
from lanewatch.project.package import macro_value
from lanewatch.project.registry import read_registry
from support.planted.world import COLUMNS, NOW
from support.projects import init, write

PROJECT = "audit"


def default_settings(world):
    inputs = {
        table: {"store": "main", "table": table, "columns": {"install_id": "install_id"}}
        for table in COLUMNS
    }
    inputs["memories"]["values"] = {"scope": {"from_save": ["capture*"]}}
    return {
        "mode": "standalone",
        "as_of": str(NOW),
        "stores": {"main": {"path": "../store.db"}},
        "inputs": inputs,
        "registries": {kind: f"../{kind}.json" for kind, rows in world.registries.items() if rows},
        "scan": {"trees": ["../source"] if world.files else []},
    }


def settings_of(world):
    return default_settings(world) | world.settings


def write_store(world, path):
    """Columns have no type, so each value keeps its own. Bytes become text, valid or not."""
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("pragma synchronous = off")
        for table, columns in world.columns.items():
            declared = [
                "id integer primary key" if (table, name) == ("events", "id") else f'"{name}"'
                for name in columns
            ]
            db.execute(f"create table {table} ({', '.join(declared)})")
            values = ", ".join(
                f"iif(typeof(?{n}) = 'blob', cast(?{n} as text), ?{n})"
                for n in range(1, len(columns) + 1)
            )
            rows = [[row.get(name) for name in columns] for row in world.rows[table]]
            db.executemany(f"insert into {table} values ({values})", rows)


def write_inputs(world, root):
    """Write the store, the registries and the source. Gives each seed's columns and rows."""
    (root / "source").mkdir(parents=True, exist_ok=True)
    write_store(world, root / "store.db")
    for path, content in world.files.items():
        write(root / "source" / path, content)
    rows = {}
    for kind, entries in world.registries.items():
        if entries:
            rows |= read_registry(kind, write(root / f"{kind}.json", json.dumps({kind: entries})))
    rows |= world.seeds
    return {
        name: (spec["columns"] + spec.get("extra", []), rows.get(name, []))
        for name, spec in macro_value("seed_columns").items()
        if spec["from"] != "scan"
    }


def write_project(world, root):
    """The folder of a project made by `lanewatch init`, set up to audit the world."""
    seeds = write_inputs(world, root)
    project = init(root / PROJECT, "--source", root / "source").root
    for name, (columns, rows) in seeds.items():
        write_seed(project / "seeds" / f"{name}.csv", columns, rows)
    file = project / "dbt_project.yml"
    config = yaml.safe_load(file.read_text(encoding="utf-8"))
    config["vars"] = {f"lanewatch_{name}": value for name, value in settings_of(world).items()}
    file.write_text(yaml.safe_dump(config, sort_keys=False), encoding="utf-8")
    return project
