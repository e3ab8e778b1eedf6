"""Run a built project's compiled alarm models on histories, many to a query."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from graphlib import TopologicalSorter
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import numpy as np
import pyarrow as pa

from benchmark.alarms.histories import History, Integers

BATCH = 20  # histories
INPUTS = Path(__file__).with_name("inputs.sql")
RULES = ("findings_shifts", "findings_standing", "findings_ended", "violations")
INTERMEDIATE = r'"\w+"\."\w+"\."int_lanewatch__\w+"'
RAISED = r"""
    select rule, subject from audit_lanewatch__violations where regexp_matches(subject, '^\d+/\d+/')
    union
    select 'outage', subject from audit_lanewatch__faults where is_total
"""
# One loss of saves can show under two rules, and gives one finding.
FAULTS = """
    select
        max(rule), any_value(history), any_value(last_day + 1) - (clock - since_at::date),
        any_value(last_day + 1) - (clock - max(until_at)::date)
    from audit_lanewatch__faults
    inner join nights using (install_id), (select getvariable('clock')::date as clock)
    where rule <> 'lane_may_have_stopped'
    group by subject, since_at::date, clock
"""


class Run(NamedTuple):
    history: History
    nights: Sequence[int]  # the days at whose end it is audited


class Alarm(NamedTuple):
    rule: str
    subject: str  # the number of a lane or of a source of saves, or `chat` for the log


class Fault(NamedTuple):
    rule: str
    run: int
    first_day: int
    last_day: int


class Replay:
    def __init__(self, project: Path, scratch: Path) -> None:
        nodes = json.loads((project / "target" / "manifest.json").read_bytes())["nodes"]
        graph = {key: node["depends_on"].get("nodes", []) for key, node in nodes.items()}
        self.models = [
            (node["relation_name"], _kind(node), node["compiled_code"])
            for key in TopologicalSorter(graph).static_order()
            if (node := nodes.get(key))
            and node["resource_type"] == "model"
            and node["relation_name"]
            if "shifts" in node["fqn"][:-1] or node["name"].endswith(RULES)
        ]
        self._schemas = ",".join({node["schema"] for node in nodes.values() if node.get("access")})
        self._database = shutil.copy(project / "state" / "working.duckdb", scratch)

    def alarms(self, runs: Iterable[Run]) -> Iterator[list[set[Alarm]]]:
        """For each run, what a build would raise on each of its nights."""
        remaining = iter(runs)
        while batch := list(islice(remaining, BATCH)):
            raised = [[set[Alarm]() for _ in run.nights] for run in batch]
            for rule, subject in self._findings(batch):
                history, night, name = subject.split("/")
                raised[int(history)][int(night)].add(Alarm(rule, name))
            yield from raised

    def faults(self, runs: Sequence[Run]) -> list[Fault]:
        """Every fault, open or ended, that a build on each run's night finds in its past."""
        with self._built(runs) as con:
            return [Fault(*row) for row in con.execute(FAULTS).fetchall()]

    def _findings(self, batch: Sequence[Run]) -> list[tuple[str, str]]:
        with self._built(batch) as con:
            return con.execute(RAISED).fetchall() + list(self._quiet_stores(con))

    @contextmanager
    def _built(self, batch: Sequence[Run]) -> Iterator[duckdb.DuckDBPyConnection]:
        with duckdb.connect(self._database, config={"threads": 1}) as con:
            for table in (turns, lane_rows, saves, nights):
                con.register(table.__name__, pa.concat_tables(map(table, count(), batch)))
            con.execute(f"set search_path = '{self._schemas}'")
            con.execute("set variable clock = (select max(as_of) from build_history)")
            con.execute("begin")  # and never committed, which spares the disk
            con.execute(self._inputs(con))
            for relation, kind, query in self.models:
                con.execute(f"create or replace {kind} {relation} as {query}")
            yield con

    def _quiet_stores(self, con: duckdb.DuckDBPyConnection) -> Iterator[tuple[str, str]]:
        """That rule judges a whole store, so it is run for each night that ends an idle day."""
        [query] = [query for relation, _, query in self.models if "input_pauses" in relation]
        query = re.sub(INTERMEDIATE, r"(from \g<0> where install_id = $night)", query)
        for (night,) in con.execute("select install_id from nights where is_idle").fetchall():
            if con.execute(f"from ({query}) where is_quiet", {"night": night}).fetchall():
                yield "store_went_quiet", f"{night}/store"

    @staticmethod
    def _inputs(con: duckdb.DuckDBPyConnection) -> str:
        """Each table is replaced in the schema that the build gave it."""
        script = INPUTS.read_text(encoding="utf-8")
        for schema, name in con.sql(
            "select schema_name, table_name from duckdb_tables()"
        ).fetchall():
            script = script.replace(f"replace table {name} ", f"replace table {schema}.{name} ")
        return script


def _kind(node: dict[str, Any]) -> str:
    return "view" if node["config"]["materialized"].endswith("view") else "table"


def turns(number: int, run: Run) -> pa.Table:
    of = run.history.turns
    masks = of.has_lane @ (1 << np.arange(of.has_lane.shape[1]))
    columns = {"turn_id": np.arange(len(masks)), "is_damaged": of.is_damaged, "lane_mask": masks}
    columns |= _slices(run.history, np.arange(len(masks)))
    return _table(number, run.history, pa.table({"at": of.at, **columns}))


def lane_rows(number: int, run: Run) -> pa.Table:
    of = run.history.turns
    turn, lane = cells = of.has_lane.nonzero()
    columns = {"lane": lane, "chars": of.chars[cells], "is_failed": of.is_failed[cells]}
    columns |= _slices(run.history, turn)
    return _table(number, run.history, pa.table({"at": of.at[turn], **columns}))


def saves(number: int, run: Run) -> pa.Table:
    of = run.history.saves
    return _table(number, run.history, pa.table({"save_id": np.arange(len(of.at)), **vars(of)}))


def nights(number: int, run: Run) -> pa.Table:
    size = len(run.nights)
    return pa.table(
        {
            "history": [number] * size,
            "install_id": [f"{number}/{n}" for n in range(size)],
            "last_day": list(run.nights),
            "is_idle": ~np.isin(run.nights, run.history.days_in_use),
            "links": [run.history.habits.links] * size,
        }
    )


def _slices(history: History, turn: Integers) -> dict[str, Any]:
    project = history.turns.project[turn] * history.habits.is_sliced
    return {"project": project, "is_cron": history.turns.is_cron[turn]}


def _table(number: int, history: History, rows: pa.Table) -> pa.Table:
    versions = pa.array(history.versions[rows["at"].to_numpy().astype(int)]).cast(pa.string())
    numbers = pa.repeat(number, len(rows))
    return rows.append_column("version", versions).append_column("history", numbers)
