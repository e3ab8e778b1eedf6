"""The tables in which traces are kept between builds. They outlive the files that filled them.

A reading is what was made of the spans of one trace that were in memory together. A trace whose
spans arrive apart has several, until they are read together and one reading replaces the rest.
"""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from itertools import groupby
from typing import NamedTuple

import pyarrow as pa

from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.traces.rows import CALLS, TURNS, Row
from lanewatch.inputs.traces.source import Bookmark

READINGS, TURN_ROWS, CALL_ROWS = "trace_readings", "trace_turn_rows", "trace_call_rows"
BOOKMARKS = "trace_bookmarks"

_TEXT, _COUNT = pa.string(), pa.int64()
_SCHEMAS = {
    READINGS: pa.schema(
        {
            "reading": _COUNT,
            "trace_id": _TEXT,
            "size": _COUNT,
            "span_ids": pa.list_(_TEXT),
            "places": pa.list_(_COUNT),
        }
    ),
    TURN_ROWS: TURNS,
    CALL_ROWS: CALLS,
    BOOKMARKS: pa.schema(
        {
            "path": _TEXT,
            "number": _COUNT,
            "stamp": _TEXT,
            "position": _COUNT,
            "first_digest": _TEXT,
            "last_digest": _TEXT,
            "span_count": _COUNT,
            "bad_records": _COUNT,
            "problem": _TEXT,
            "method": _TEXT,
        }
    ),
}
_BUFFER_ROWS = 50_000


class Reading(NamedTuple):
    reading: int
    trace_id: str
    size: int
    span_ids: list[str]
    places: list[int]


class State:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._buffers: dict[str, list[Row]] = {table: [] for table in _SCHEMAS}
        for table, schema in _SCHEMAS.items():
            with workspace.lend("lanewatch_rows", schema.empty_table()):
                name = workspace.name(table)
                workspace.run(f"create table if not exists {name} as from lanewatch_rows")

    def next_reading(self) -> int:
        return self._after("reading", READINGS)

    def next_file_number(self) -> int:
        return self._after("number", BOOKMARKS)

    def bookmarks(self, method: str) -> list[Bookmark]:
        """Those that were made by this `method` of reading. With another, all is read again."""
        name = self._workspace.name(BOOKMARKS)
        rows = self._workspace.run(
            f"select * exclude (method) from {name} where method = ?", method
        )
        return [Bookmark(*row) for row in rows]

    def set_bookmarks(self, bookmarks: Sequence[Bookmark], method: str) -> None:
        self._workspace.run(f"delete from {self._workspace.name(BOOKMARKS)}")
        rows = [(printable(mark.path), *astuple(mark)[1:], method) for mark in bookmarks]
        self.add(BOOKMARKS, rows)

    def add(self, table: str, rows: Sequence[Row]) -> None:
        self._buffers[table] += rows
        if len(self._buffers[table]) >= _BUFFER_ROWS:
            self.flush()

    def flush(self) -> None:
        for table, rows in self._buffers.items():
            if rows:
                columns = pa.table(list(zip(*rows, strict=True)), schema=_SCHEMAS[table])
                with self._workspace.lend("lanewatch_rows", columns):
                    name = self._workspace.name(table)
                    self._workspace.run(f"insert into {name} from lanewatch_rows")
                rows.clear()

    def divided_traces(self, since: int) -> Iterator[list[Reading]]:
        """The readings of each trace that has several, if one of them is `since` or later."""
        self.flush()
        rows = self._workspace.run(
            f"""
            with divided as (
                select trace_id, min(reading) as first_reading
                from {self._workspace.name(READINGS)}
                group by trace_id
                having count(*) > 1 and max(reading) >= ?
            )
            select readings.*
            from {self._workspace.name(READINGS)} as readings
            inner join divided using (trace_id)
            order by first_reading, reading
            """,
            since,
        )
        for _, readings in groupby(map(Reading._make, rows), key=lambda each: each.trace_id):
            yield list(readings)

    def forget(self, readings: Sequence[int]) -> None:
        self.flush()
        with self._workspace.lend("lanewatch_rows", pa.table([pa.array(readings, _COUNT)], ["id"])):
            for table in (READINGS, TURN_ROWS, CALL_ROWS) if readings else ():
                name = self._workspace.name(table)
                self._workspace.run(f"delete from {name} where reading in (from lanewatch_rows)")

    def _after(self, column: str, table: str) -> int:
        name = self._workspace.name(table)
        return int(self._workspace.value(f"select coalesce(max({column}), 0) + 1 from {name}"))


def printable(path: str) -> str:
    return path.encode(errors="replace").decode()
