"""The tables in which traces are kept between builds. They outlive the files that filled them.

A reading is what was made of the spans of one trace that were in memory together. A trace whose
spans arrive apart has several, until they are read together and one reading replaces the rest.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields
from itertools import groupby
from typing import NamedTuple

import pyarrow as pa

from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.traces.rows import Row
from lanewatch.inputs.traces.source import Bookmark
from lanewatch.project.package import macro_value

READINGS, BOOKMARKS = "trace_readings", "trace_bookmarks"
COPIES, SESSIONS = "log_copies", "log_sessions"
"""Of a coding agent's logs: each reading of a turn, and each file as far as it has been read."""
MEASURED = {role: f"measured_{role}" for role in macro_value("trace_roles")}
"""The table of each role."""

_TEXT, _COUNT = pa.string(), pa.int64()
_TYPES = {"number": _COUNT, "flag": pa.bool_(), "time": pa.timestamp("us")}
_COLUMNS = {
    READINGS: {"reading": _COUNT, "trace_id": _TEXT, "size": _COUNT}
    | {"span_ids": pa.list_(_TEXT), "places": pa.list_(_COUNT)},
    BOOKMARKS: {each.name: _COUNT if each.type is int else _TEXT for each in fields(Bookmark)}
    | {"method": _TEXT},
    COPIES: {"reading": _COUNT, "started_at": _TYPES["time"], "steps": _COUNT}
    | {"is_copy": _TYPES["flag"], "conversation_id": _TEXT},
    SESSIONS: {"reading": _COUNT, "number": _COUNT, "session": _TEXT},
} | {
    MEASURED[role]: {name: _TYPES.get(form, _TEXT) for name, form in spec["forms"].items()}
    | {"reading": _COUNT}
    | ({"slices": _TEXT} if spec.get("is_sliced") else {})
    for role, spec in macro_value("trace_roles").items()
}
_BUFFER_ROWS = 20_000


class Reading(NamedTuple):
    reading: int
    trace_id: str
    size: int
    span_ids: list[str]
    places: list[int]


def ensure_tables(workspace: Workspace) -> None:
    for table, columns in _COLUMNS.items():
        with workspace.lend("lanewatch_rows", pa.schema(columns | {"store": _TEXT}).empty_table()):
            name = workspace.name(table)
            workspace.run(f"create table if not exists {name} as from lanewatch_rows")


def follow_rename(workspace: Workspace, stores: Sequence[str]) -> None:
    """Where one name has left the settings and one has come, they are the same store."""
    queries = (f"select store from {workspace.name(table)}" for table in (READINGS, COPIES))
    kept = {name for (name,) in workspace.run(" union ".join(queries))}
    old, new = kept - set(stores), set(stores) - kept
    if len(old) == len(new) == 1:
        with workspace.transaction():
            for table in map(workspace.name, _COLUMNS):
                workspace.run(f"delete from {table} where store = ?", *new)
                workspace.run(f"update {table} set store = ? where store = ?", *new, *old)


class State:
    """What is kept of one store."""

    def __init__(self, workspace: Workspace, store: str) -> None:
        self._workspace, self._store = workspace, store
        self._buffers: dict[str, list[Row]] = defaultdict(list)

    def next_reading(self) -> int:
        return max(self._after("reading", table) for table in (READINGS, COPIES, SESSIONS))

    def next_file_number(self) -> int:
        return self._after("number", BOOKMARKS)

    def bookmarks(self, method: str) -> list[Bookmark]:
        """Those that were made by this `method` of reading. With another, all is read again."""
        name = self._workspace.name(BOOKMARKS)
        query = f"select * exclude (method, store) from {name} where method = ? and store = ?"
        return [Bookmark(*row) for row in self._workspace.run(query, method, self._store)]

    def finish(self, bookmarks: Sequence[Bookmark], method: str) -> None:
        """A trace that still has several readings lost a part before the rest came."""
        name, run = self._workspace.name, self._workspace.run
        run(f"delete from {name(BOOKMARKS)} where store = ?", self._store)
        for mark in bookmarks:
            self.add(BOOKMARKS, asdict(mark) | {"path": printable(mark.path), "method": method})
        self.flush()
        run(
            f"delete from {name(SESSIONS)} where store = $1"
            f" and number not in (select number from {name(BOOKMARKS)} where store = $1)",
            self._store,
        )
        run(
            f"update {name(MEASURED['trace_calls'])} set has_missing_spans = true"
            f" where not has_missing_spans and store = $1 and trace_id in (select trace_id"
            f" from {name(READINGS)} where store = $1 group by trace_id having count(*) > 1)",
            self._store,
        )

    def add(self, table: str, row: Row) -> None:
        self._buffers[table].append(row)
        if len(self._buffers[table]) >= _BUFFER_ROWS:
            self._write(table)

    def add_all(self, table: str, rows: list[Row], reading: int) -> None:
        for row in rows:
            row["reading"] = reading
        self._buffers[table] += rows
        if len(self._buffers[table]) >= _BUFFER_ROWS:
            self._write(table)

    def divided_traces(self, since: int) -> Iterator[list[Reading]]:
        """The readings of each trace that has several, if one of them is `since` or later."""
        self.flush()
        rows = self._workspace.run(
            f"""
            with divided as (
                select store, trace_id, min(reading) as first_reading
                from {self._workspace.name(READINGS)}
                group by store, trace_id
                having store = ? and count(*) > 1 and max(reading) >= ?
            )
            select readings.* exclude (store)
            from {self._workspace.name(READINGS)} as readings
            inner join divided using (store, trace_id)
            order by first_reading, reading
            """,
            self._store,
            since,
        )
        for _, readings in groupby(map(Reading._make, rows), key=lambda each: each.trace_id):
            yield list(readings)

    def forget(self, readings: Sequence[int]) -> None:
        self.flush()
        with self._workspace.lend("lanewatch_rows", pa.table([pa.array(readings, _COUNT)], ["id"])):
            for table in (READINGS, COPIES, SESSIONS, *MEASURED.values()) if readings else ():
                name = self._workspace.name(table)
                self._workspace.run(f"delete from {name} where reading in (from lanewatch_rows)")

    def flush(self) -> None:
        for table in list(self._buffers):
            self._write(table)

    def _write(self, table: str) -> None:
        if not (rows := self._buffers.pop(table)):
            return
        given = set().union(*rows)
        schema = pa.schema((k, v) for k, v in _COLUMNS[table].items() if k in given)
        columns = pa.Table.from_struct_array(pa.array(rows, pa.struct(schema)))
        with self._workspace.lend("lanewatch_rows", columns):
            self._workspace.run(
                f"insert into {self._workspace.name(table)} by name"
                " select *, ? as store from lanewatch_rows",
                self._store,
            )

    def _after(self, column: str, table: str) -> int:
        name = self._workspace.name(table)
        return int(self._workspace.value(f"select coalesce(max({column}), 0) + 1 from {name}"))


def printable(path: str) -> str:
    return path.encode(errors="replace").decode()
