"""Small stores, and a loader that runs without dbt."""

import csv
import json
import sqlite3
from contextlib import closing

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from lanewatch.inputs.load import load_stores, open_workspace
from lanewatch.project.config import Project

KINDS = ("sqlite", "duckdb", "parquet", "csv", "tsv", "jsonl")
ISO_TIME = """case when "at" like '____-__-__ __:__:__' then try_cast("at" as timestamp) end"""


def execute(path, sql, rows=None):
    """Run a script on a SQLite file, or one statement for each of `rows`."""
    with closing(sqlite3.connect(path)) as db, db:
        if rows is None:
            db.executescript(sql)
        else:
            db.executemany(sql, rows)
    return path


def write_store(path, kind, tables):
    """Write `{table: [row as a dict]}` as a store of `kind`."""
    if kind not in ("sqlite", "duckdb"):
        path.mkdir(exist_ok=True)
    for name, rows in tables.items():
        columns = list(rows[0])
        file = path / f"{name}.{kind}"
        if kind == "sqlite":
            is_key = type(rows[0].get("id")) is int
            declared = [
                "id integer primary key" if column == "id" and is_key else f'"{column}"'
                for column in columns
            ]
            execute(path, f'drop table if exists "{name}"')
            execute(path, f'create table "{name}" ({", ".join(declared)})')
            marks = ", ".join("?" * len(columns))
            execute(path, f'insert into "{name}" values ({marks})', [[*r.values()] for r in rows])
        elif kind == "duckdb":
            with duckdb.connect(path) as db:
                db.register("given", pa.Table.from_pylist(rows))
                db.execute(f'create or replace table "{name}" as select * from given')
        elif kind == "parquet":
            pq.write_table(pa.Table.from_pylist(rows), file)
        elif kind == "jsonl":
            file.write_text("".join(json.dumps(row) + "\n" for row in rows))
        else:
            with file.open("w", newline="", encoding="utf-8") as out:
                writer = csv.DictWriter(out, columns, delimiter="," if kind == "csv" else "\t")
                writer.writeheader()
                writer.writerows(rows)
    return path


class Loader:
    """Loads the store at `root / "store"` into a working database."""

    def __init__(self, root, database=":memory:"):
        self.root = root
        self.store = root / "store"
        self.con = duckdb.connect(database)
        self.con.execute("set TimeZone = 'UTC'; set threads = 1")
        self.messages = []
        self.times, self.names, self.journal = {}, [], None
        self.mirror_days, self.compare_from = None, "2000-01-01"

    def load(self, **inputs):
        settings = {
            "raw_schema": "raw",
            "stores": {"main": {"path": str(self.store), "optional": False}},
            "inputs": {role: {"store": "main", **config} for role, config in inputs.items()},
            "times": {"sql": ISO_TIME, "time_zone": "UTC", "date_order": None, "time_format": None}
            | self.times,
            "names": self.names,
            "journal": self.journal,
            "mirror_days": self.mirror_days,
            "compare_from": self.compare_from,
        }
        self.messages.clear()
        with open_workspace(self.con, settings, self.messages.append) as workspace:
            self.unread = load_stores(workspace, Project(self.root), settings)
        return self

    def rows(self, sql):
        return self.con.execute(sql).fetchall()

    def column(self, sql):
        return [row[0] for row in self.rows(sql)]
