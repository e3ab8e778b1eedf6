"""Measure the alarms on synthetic histories, and print the figures as Markdown."""

import argparse
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from numpy.random import Generator, default_rng

from benchmark.alarms import trials
from benchmark.alarms.incidents import COMMON_FAULTS, INCIDENTS
from benchmark.alarms.replay import Replay
from benchmark.alarms.trials import HISTORIES
from benchmark.checkout import Checkout
from lanewatch.errors import LanewatchError

DAYS = [1, 2, 3, 5, 14, 28]


def compiled_project(scratch: Path) -> Path:
    """A project on a store of one event and no save, built so that its SQL is compiled."""
    store, project = scratch / "store.db", scratch / "project"
    with closing(sqlite3.connect(store)) as connection:
        columns = "'memory' as lane, '2025-01-01' as at, 'orchard' as project"
        connection.execute(f"create table events as select {columns}")
        connection.execute("create table saves (id, saved_at, project)")
        connection.execute("create table memories (save_id, created_at)")
    audit: list[str | Path] = ["audit", project, "--store", store, "--as-of", "2025-01-02"]
    Checkout.ours().lanewatch(scratch / "audit.log", *audit, "--by", "project")
    return project


def row(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def header(*cells: object) -> str:
    return f"\n{row(*cells)}\n|---{'|--:' * (len(cells) - 1)}|"


def kinds(replay: Replay, random: Generator, count: int, only: Sequence[str] = ()) -> Iterator[str]:
    """For each kind of history, its false alarms and the percent of common faults caught."""
    yield header("History", "False warnings", *COMMON_FAULTS, "Rules")
    for label, (habits, ages) in HISTORIES.items():
        if only and not any(word in label for word in only):
            continue
        found = trials.false_alarms(replay, random, habits, ages, count)
        caught = trials.common_faults(replay, random, habits, ages, count)
        yield row(
            label,
            f"{100 * found.total() / (count * len(ages)):.1f}",
            *(
                f"{100 * caught[name] / count:.0f}" if name in caught else ""
                for name in COMMON_FAULTS
            ),
            ", ".join(f"{opened} {rule}" for rule, opened in found.most_common()),
        )


def incidents(replay: Replay, random: Generator, count: int) -> Iterator[str]:
    yield header("Incident, and days of use since it began", *DAYS)
    for label, incident in INCIDENTS.items():
        hits = trials.catches(replay, random, incident, DAYS, count)
        yield row(label, *(f"{100 * caught / count:.0f}" for caught in hits))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark.alarms", description=__doc__)
    parser.add_argument("--seed", type=int, default=9000, help="default: %(default)s")
    parser.add_argument("--histories", type=int, default=20, help="of each kind")
    parser.add_argument("--only", nargs="+", default=[], help="words of the histories to run")
    args = parser.parse_args()
    with TemporaryDirectory(prefix="lanewatch-") as folder:
        try:
            replay = Replay(compiled_project(Path(folder)), Path(folder))
        except LanewatchError as error:
            parser.exit(2, f"{error}\n")
        random = default_rng(args.seed)
        others = [] if args.only else incidents(replay, random, args.histories)
        for line in chain(kinds(replay, random, args.histories, args.only), others):
            print(line, flush=True)


if __name__ == "__main__":
    main()
