"""A SQLite store whose turns and saves are planted day by day, for the silence alarms."""

import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from itertools import count

from support.projects import sqlite_store

CLOCK = datetime(2026, 8, 30, 23)
TABLES = {
    "events": "tenant, turn_id, stack, source, kind, lane, at",
    "saves": "tenant, id, source, saved_at, processed_at",
    "memories": "tenant, save_id, created_at, archived",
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

    def turns(self, stack, moments, lanes=None, *, source="chat", install="a", ends=True):
        """`lanes` says of each lane whether it is on the nth turn. `base` is on all."""
        for n, moment in enumerate(moments):
            names = ["base", *(lane for lane, is_on in (lanes or {}).items() if is_on(n))]
            events = [("turn/start", None), *(("inject", lane) for lane in names)]
            events += [("turn/end", None)] * ends
            turn = (install, f"t{next(self.ids)}", stack, source)
            self.rows["events"] += [(*turn, *event, str(moment)) for event in events]

    def saves(self, source, moments, fate=lambda n: "kept", *, install="a"):
        """The nth save is `kept`, `archived`, `keyless`, `empty`, `unread` or `undated`."""
        for n, moment in enumerate(moments):
            save, at, end = next(self.ids), str(moment), fate(n)
            saved_at = "soon" if end == "undated" else at
            self.rows["saves"].append(
                (install, save, source, saved_at, None if end == "unread" else at)
            )
            if end in ("kept", "archived", "keyless"):
                key = None if end == "keyless" else save
                self.rows["memories"].append((install, key, at, int(end == "archived")))

    def write(self, path):
        sqlite_store(path, *(f"{table}({columns})" for table, columns in TABLES.items()))
        with closing(sqlite3.connect(path)) as connection, connection:
            for table, rows in self.rows.items():
                marks = ", ".join("?" for _ in TABLES[table].split(","))
                connection.executemany(f"insert into {table} values ({marks})", rows)
        return path
