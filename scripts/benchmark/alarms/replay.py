"""Run a built project's compiled alarm models on histories, many to a query.

Each history becomes one install, with a stack and sources of its own, in a copy of the working
database. It is shifted so that its last day of traffic is that of the others.
"""

import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import duckdb
import pyarrow as pa

from benchmark.alarms.histories import LANE_RATES, History

BATCH = 50
MOMENT = "timestamp '2026-01-01' + to_microseconds(cast((moment - last_day) * 864e8 as bigint))"
INPUTS = {
    "int_lanewatch__turns": f"""
        select install_id, turn_id, install_id as stack, 'chat' as source, {MOMENT} as first_at,
            'whole' as log_state, cast(null as text) as doubt
        from turns""",
    "int_lanewatch__turn_parts": """
        select install_id, turn_id, 0 as word, lanes as lane_mask, false as is_later from turns""",
    "int_lanewatch__lane_bits": f"""
        select cast(range as text) as lane, 0 as word, 1 << range as lane_bit
        from range({len(LANE_RATES)})""",
    "capture_outcomes": f"""
        select install_id, install_id || '/' || source as source, {MOMENT} as saved_at, outcome,
            cast(null as text) as reason
        from saves""",
}
MODELS = ("audit_lanewatch__lane_silences", "audit_lanewatch__source_alarms")
FINDINGS = "audit_lanewatch__findings_silence"


class Alarm(NamedTuple):
    rule: str
    subject: str  # a lane's number, or a source's name


class Replay:
    def __init__(self, project: Path, scratch: Path) -> None:
        manifest = json.loads((project / "target" / "manifest.json").read_bytes())
        self._nodes = {
            node["name"]: node
            for node in manifest["nodes"].values()
            if node["resource_type"] == "model"
        }
        self._database = shutil.copy(project / "state" / "working.duckdb", scratch)

    def alarms(self, histories: Iterable[History]) -> Iterator[set[Alarm]]:
        """What a build at the end of each history would raise."""
        remaining = iter(histories)
        while batch := list(islice(remaining, BATCH)):
            raised: list[set[Alarm]] = [set() for _ in batch]
            for rule, subject in self._findings(batch):
                install, name = subject.split("/")
                raised[int(install)].add(Alarm(rule, name))
            yield from raised

    def _findings(self, batch: Sequence[History]) -> list[tuple[str, str]]:
        with duckdb.connect(self._database) as connection:
            connection.register("turns", pa.concat_tables(map(_turns, range(BATCH), batch)))
            connection.register("saves", pa.concat_tables(map(_saves, range(BATCH), batch)))
            connection.execute("begin")  # and never committed, which spares the disk
            models = {name: self._nodes[name]["compiled_code"] for name in MODELS}
            for name, query in (INPUTS | models).items():
                relation = self._nodes[name]["relation_name"]
                connection.execute(f"create or replace table {relation} as {query}")
            findings = self._nodes[FINDINGS]["compiled_code"]
            return connection.execute(f"select rule, subject from ({findings})").fetchall()


def _turns(install: int, history: History) -> pa.Table:
    turns = history.turns
    return _table(
        install,
        history,
        moment=pa.array([turn.at for turn in turns], pa.float64()),
        turn_id=pa.array(range(len(turns)), pa.int64()),
        lanes=pa.array([turn.lanes for turn in turns], pa.int64()),
    )


def _saves(install: int, history: History) -> pa.Table:
    saves = history.saves
    return _table(
        install,
        history,
        moment=pa.array([save.at for save in saves], pa.float64()),
        source=pa.array([save.source for save in saves], pa.string()),
        outcome=pa.array([save.outcome for save in saves], pa.string()),
    )


def _table(install: int, history: History, **columns: pa.Array) -> pa.Table:
    size = len(columns["moment"])
    last_day = max((int(rows[-1].at) for rows in (history.turns, history.saves) if rows), default=0)
    constants = {"install_id": str(install), "last_day": last_day}
    return pa.table(columns | {name: pa.repeat(value, size) for name, value in constants.items()})
