"""Generate a healthy, seeded, synthetic Vodou install of a given size."""

import argparse
import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from benchmark.captures import write_captures
from benchmark.turns import write_turns
from lanewatch.demo.clock import AS_OF, DAY, text
from lanewatch.demo.schema import Stores, create_stores, index_stores, writing
from lanewatch.errors import LanewatchError
from lanewatch.project.package import package_dir

DAYS = 90
DAYS_WITH_KEY = 60


def generate(root: Path, events: int, end: datetime = AS_OF) -> Stores:
    """Write 90 days that hold about `events` events and end at `end`, in UTC."""
    if root.exists() and any(root.iterdir()):
        raise LanewatchError(f"{root} is not empty. Name a new folder for the synthetic install.")
    shutil.copytree(package_dir() / "demo", root, dirs_exist_ok=True)
    stores = create_stores(root, indexed=False)
    _set_journal(stores, "delete")
    _write_period(stores, end - DAYS * DAY, end, events, events // DAYS)
    index_stores(stores)
    _set_journal(stores, "wal")
    return stores


def append_day(root: Path) -> datetime:
    """Add one average day to a generated install, and return its new end."""
    end, daily_events = extent(root)
    _write_period(Stores.under(root), end, end + DAY, daily_events, daily_events)
    return end + DAY


def extent(root: Path) -> tuple[datetime, int]:
    """Where a generated install ends, and how many events it makes in a day."""
    with reading(Stores.under(root)) as stores:
        found = stores.execute("select value from metadata where key = 'synthetic'").fetchone()
    if found is None:
        raise LanewatchError(f"{root} is no generated install. Make one with benchmark.generate.")
    end, daily_events = json.loads(found[0])
    return datetime.fromisoformat(end), daily_events


@contextmanager
def reading(stores: Stores) -> Iterator[sqlite3.Connection]:
    """All three stores on one read-only connection."""
    core, memory, gateway = (f"{store.resolve().as_uri()}?mode=ro" for store in stores)
    with closing(sqlite3.connect(core, uri=True)) as connection:
        connection.execute("attach ? as memory", [memory])
        connection.execute("attach ? as gateway", [gateway])
        yield connection


def _write_period(
    stores: Stores, start: datetime, end: datetime, events: int, daily_events: int
) -> None:
    with writing(stores.core) as connection:
        connection.execute("attach ? as memory", [str(stores.memory)])
        connection.execute("attach ? as gateway", [str(stores.gateway)])
        write_turns(connection, start, end, events)
        write_captures(connection, start, end, events, key_born=end - DAYS_WITH_KEY * DAY)
        connection.execute(
            "insert or replace into metadata values ('synthetic', ?)",
            [json.dumps([text(end), daily_events])],
        )


def _set_journal(stores: Stores, mode: str) -> None:
    """A bulk load in WAL mode would write every page twice."""
    for store in stores:
        with writing(store) as connection:
            connection.execute(f"pragma journal_mode = {mode}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark.generate", description=__doc__)
    parser.add_argument("dir", type=Path, help="a new folder")
    parser.add_argument("--events", type=int, default=1_000_000, help="default: %(default)s")
    parser.add_argument(
        "--end", type=datetime.fromisoformat, default=AS_OF, help="UTC; default: %(default)s"
    )
    args = parser.parse_args()
    try:
        generate(args.dir, args.events, args.end)
    except LanewatchError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
