"""A SQLite store whose turns and saves are planted day by day, for the alarms."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from itertools import count

from support.projects import init, sqlite_store, write
from support.replay import ProjectReplay

CLOCK = datetime(2026, 8, 30, 23)
TABLES = {
    "events": "tenant turn_id stack source kind lane at chars items raw_chars state version model"
    " project",
    "receipts": "tenant turn_id at lanes",
    "saves": "tenant id source saved_at processed_at version model content_hash size",
    "extractions": "tenant save_id state facts_written updated_at",
    "memories": "tenant save_id created_at archived kind",
}


def daily(first, last, per_day):
    """So many moments a day, from `first` to `last` days before the clock."""
    return [
        CLOCK - timedelta(days=back, hours=12 - 11 * n / per_day)
        for back in range(first, last - 1, -1)
        for n in range(per_day)
    ]


class Timelines:
    def __init__(self):
        self.rows = {table: [] for table in TABLES}
        self.ids = count(1)

    def add(self, table, install, **row):
        self.rows[table].append({"tenant": install, **row})

    def turns(
        self, stack, moments, lanes=None, *, source="chat", install="a", ends=True,
        is_lost=lambda n, row: False, receipts=False, **columns,
    ):  # fmt: skip
        """`lanes` says whether each is on the nth turn, or gives its row. `base` is on all.

        A column may be a function of n. `is_lost` drops a row, named by its lane or its kind.
        """
        for n, moment in enumerate(moments):
            given = {lane: row_of(n) for lane, row_of in (lanes or {}).items()}
            used = {"base": True} | {lane: row for lane, row in given.items() if row}
            turn = {"turn_id": f"t{next(self.ids)}", "at": str(moment)}
            shared = {name: of(n) if callable(of) else of for name, of in columns.items()}
            rows = {"turn/start": {"kind": "turn/start"}}
            for lane, row in used.items():
                rows[lane] = {"kind": "inject", "lane": lane, **(row if type(row) is dict else {})}
            if ends:
                rows["turn/end"] = {"kind": "turn/end"}
            for name, row in rows.items():
                if not is_lost(n, name):
                    self.add("events", install, stack=stack, source=source, **turn, **shared, **row)
            if receipts:
                self.add("receipts", install, **turn, lanes=json.dumps(list(used)))

    def saves(
        self, source, moments, fate=lambda n: "kept", *, install="a", memories=1, facts=None,
        delay=timedelta(), **columns,
    ):  # fmt: skip
        """The nth save is `kept`, `archived`, `keyless`, `empty`, `unread` or `undated`."""
        for n, moment in enumerate(moments):
            save, at, end = next(self.ids), str(moment), fate(n)
            self.add(
                "saves", install, id=save, source=source,
                saved_at="soon" if end == "undated" else at,
                processed_at=None if end == "unread" else at, **columns,
            )  # fmt: skip
            if facts is not None:
                self.add(
                    "extractions",
                    install,
                    save_id=save,
                    state="done",
                    facts_written=facts,
                    updated_at=at,
                )
            for _ in range(memories * (end in ("kept", "archived", "keyless"))):
                self.add(
                    "memories", install, save_id=None if end == "keyless" else save,
                    created_at=str(moment + delay), archived=int(end == "archived"),
                )  # fmt: skip

    def write(self, path, without=()):
        """Tables with no rows are left out, and so are the columns named as `table.column`."""
        tables = {
            table: [name for name in names.split() if f"{table}.{name}" not in without]
            for table, names in TABLES.items()
            if self.rows[table]
        }
        sqlite_store(path, *(f"{table}({', '.join(names)})" for table, names in tables.items()))
        with closing(sqlite3.connect(path)) as connection, connection:
            for table, names in tables.items():
                rows = ([row.get(name) for name in names] for row in self.rows[table])
                marks = ", ".join("?" * len(names))
                connection.executemany(f"insert into {table} values ({marks})", rows)
        return path

    def audit(self, root, *options, without=(), seeds=None):
        """The marts of a project on this store."""
        maps = [f"--map={role}.install_id=tenant" for role, rows in self.rows.items() if rows]
        init(root / "audit", "--store", self.write(root / "store.db", without), *maps, *options)
        for name, text in (seeds or {}).items():
            write(root / "audit" / "seeds" / f"{name}.csv", text)
        return ProjectReplay(root / "audit", {"as_of": str(CLOCK)})


def messages(marts, rule):
    return dict(marts.rows("select subject, message from findings where rule = ?", rule))
