"""Run the package's compiled SQL in plain DuckDB, on what the real loader and scanner read.

`Replay` takes a planted world, and the SQL, clock and settings of a finished build.
`ProjectReplay` takes a standalone project, with its own settings. Neither runs hooks or dbt tests.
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
from lanewatch.marts.publish import publish
from lanewatch.project.config import PROJECT_FILE, VAR_PREFIX, Project
from lanewatch.project.package import macro_value
from support.compiled import compiled_nodes, nodes_of
from support.planted.disk import PROJECT, settings_of, write_inputs, write_store
from support.projects import write


class Marts:
    """A model runs when a query first needs it."""

    def __init__(self, nodes):
        self.nodes = nodes
        self.built = []  # in an order in which they can be built again
        self.con = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
        self.con.execute("set global TimeZone = 'UTC'; attach ':memory:' as working; use working")
        for schema in {node["schema"] for node in self.nodes.values()}:
            self.con.execute(f"create schema {schema}")
        self.con.execute(f"set search_path = 'working.{self.nodes['findings']['schema']}'")

    def rows(self, sql, *parameters):
        for name in re.findall(r"(?:from|join) (\w+)", sql):
            self.need(name)
        return self.con.execute(sql, parameters).fetchall()

    def raised(self, severity):
        """The rules with a finding of that severity. An `error` would fail the build."""
        query = "select rule from findings where severity = ? and not is_waived"
        return {rule for (rule,) in self.rows(query, severity)}

    def given(self, name, sql):
        """The model has these rows, and what it reads is not built."""
        self._create(name, sql)
        self.built.append(name)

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
        self.need(mart)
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

    def need(self, name):
        if name not in self.built:
            for parent in self._parents(name):
                self.need(parent)
            self._create(name, self.sql_of(name))
            self.built.append(name)

    def _create(self, name, sql):
        if relation := self.nodes[name]["relation_name"]:  # an ephemeral model has none
            self.con.execute(f"create or replace table {relation} as {sql}")

    def _seed(self, name, columns, rows):
        text = pa.schema([(column, pa.string()) for column in columns])
        self.con.from_arrow(pa.Table.from_pylist(rows, text)).to_view("seed")
        self._create(name, "from seed")
        self.built.append(name)

    def _facts(self):
        self.need("lanewatch_load_settings")
        return self.con.table(self.nodes["lanewatch_load_settings"]["relation_name"]).fetchall()

    def _ingest(self, project, facts):
        cursor = self.con.cursor().execute("use working")
        with patch.object(ingest, "running_project", lambda: Project(project)):
            problems = ingest.ingest(cursor, facts).to_pylist()
        assert not problems, problems
        self.built += ["lanewatch_load", "lanewatch_load_check"]


class Replay(Marts):
    """The marts of `world`, in about a second, by the SQL of a build or of compiled nodes."""

    def __init__(self, build, world):
        super().__init__(build if isinstance(build, dict) else nodes_of(build.project))
        self.world = world
        with tempfile.TemporaryDirectory() as folder:
            self._load(Path(folder))

    def _load(self, root):
        for name, (columns, rows) in write_inputs(self.world, root).items():
            self._seed(name, columns, rows)
        facts = [
            (fact, self._settings(content) if fact == "settings" else content)
            for fact, content in self._facts()
        ]
        write(root / PROJECT / PROJECT_FILE, "name: replay")
        for world in filter(None, [self.world.replaces, self.world]):
            if self.world.replaces:
                write_store(world, root / "store.db")
            self._ingest(root / PROJECT, facts)

    def _settings(self, compiled):
        """The world decides which inputs, registries and trees there are."""
        settings, own = json.loads(compiled), settings_of(self.world)
        settings["stores"] = {name: {"optional": False} | s for name, s in own["stores"].items()}
        settings["inputs"] = {
            role: settings["inputs"][role] | {"store": mapping["store"]}
            for role, mapping in own["inputs"].items()
        }
        settings["traces"]["stores"] = []
        return json.dumps(settings | {"registries": own["registries"], "scan": own["scan"]})


class ProjectReplay(Marts):
    """The marts of a first build of the project, at a third of its cost. Vars have no prefix."""

    def __init__(self, project, variables=None):
        self.project = project
        config = Project(project)
        given = {VAR_PREFIX + name: value for name, value in (variables or {}).items()}
        super().__init__(compiled_nodes(config.vars | given))
        for name, spec in macro_value("seed_columns").items():
            if name in self.nodes:
                self._seed(name, spec["columns"] + spec.get("extra", []), config.seed_rows(name))
        self._ingest(project, self._facts())

    def publish(self):
        """Write output/lanewatch.duckdb, for the commands that read it."""
        marts = [name for name, node in self.nodes.items() if node.get("access") == "public"]
        for mart in marts:
            self.need(mart)
        publish(self.con, self.nodes, Project(self.project).published)
        return self
