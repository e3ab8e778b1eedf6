"""Run a finished build's compiled SQL on another world, in plain DuckDB and without dbt.

The real loader and scanner read the world. The SQL keeps the clock and the settings of its build,
and staging reads only the columns that the build had: one that the world lacks is NULL.
"""

import json
import re
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import duckdb
import pyarrow as pa

from lanewatch.build import ingest
from lanewatch.project.config import PROJECT_FILE, Project
from support.planted.disk import PROJECT, settings_of, write_inputs, write_store
from support.projects import write


class Replay:
    """The marts of `world`. A model runs when a query first needs it."""

    def __init__(self, build, world):
        manifest = json.loads((build.project / "target" / "manifest.json").read_bytes())
        self.world = world
        self.nodes = {
            node["name"]: node
            for node in manifest["nodes"].values()
            if node["resource_type"] in ("model", "seed")
        }
        self.built = []  # in an order in which they can be built again
        self.con = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
        self.con.execute("set global TimeZone = 'UTC'; attach ':memory:' as working; use working")
        for schema in {node["schema"] for node in self.nodes.values()}:
            self.con.execute(f"create schema {schema}")
        self.con.execute(f"set search_path = 'working.{self.nodes['findings']['schema']}'")
        with tempfile.TemporaryDirectory() as folder:
            self._load(Path(folder))

    def rows(self, sql, *parameters):
        for name in re.findall(r"(?:from|join) (\w+)", sql):
            self._need(name)
        return self.con.execute(sql, parameters).fetchall()

    def sql_of(self, name):
        return self.nodes[name].get("compiled_code", "")

    def lineage(self, name):
        """The node and all that it depends on."""
        found, frontier = set(), {name}
        while frontier:
            found |= frontier
            frontier = {parent for child in frontier for parent in self._parents(child)} - found
        return found

    @contextmanager
    def changed(self, name, sql, mart):
        """For a while, `mart` is what it would be if the model `name` were `sql`."""
        self._need(mart)
        stale = [n for n in self.built if n in self.lineage(mart) and name in self.lineage(n)]
        self.con.begin()
        try:
            for model in stale:
                self._create(model, sql if model == name else self.sql_of(model))
            yield self
        finally:
            self.con.rollback()

    def _parents(self, name):
        needed = self.nodes[name]["depends_on"].get("nodes", [])
        return [node.split(".")[-1] for node in needed if not node.startswith("source.")]

    def _need(self, name):
        if name not in self.built:
            for parent in self._parents(name):
                self._need(parent)
            self._create(name, self.sql_of(name))
            self.built.append(name)

    def _create(self, name, sql):
        if relation := self.nodes[name]["relation_name"]:  # an ephemeral model has none
            self.con.execute(f"create or replace table {relation} as {sql}")

    def _load(self, root):
        for name, (columns, rows) in write_inputs(self.world, root).items():
            text = pa.schema([(column, pa.string()) for column in columns])
            self.con.from_arrow(pa.Table.from_pylist(rows, text)).to_view("seed")
            self._create(name, "from seed")
            self.built.append(name)

        facts = [
            (fact, self._settings(content) if fact == "settings" else content)
            for fact, content in self._facts()
        ]
        write(root / PROJECT / PROJECT_FILE, "name: replay")
        for world in filter(None, [self.world.replaces, self.world]):
            if self.world.replaces:
                write_store(world, root / "store.db")
            cursor = self.con.cursor().execute("use working")
            with patch.object(ingest, "running_project", lambda: Project(root / PROJECT)):
                problems = ingest.ingest(cursor, facts).to_pylist()
            assert not problems, problems
        self.built += ["lanewatch_load", "lanewatch_load_check"]

    def _facts(self):
        self._need("lanewatch_load_settings")
        return self.con.table(self.nodes["lanewatch_load_settings"]["relation_name"]).fetchall()

    def _settings(self, compiled):
        """The world decides which inputs, registries and trees there are."""
        settings, own = json.loads(compiled), settings_of(self.world)
        settings["inputs"] = {role: settings["inputs"][role] for role in own["inputs"]}
        return json.dumps(settings | {"registries": own["registries"], "scan": own["scan"]})
