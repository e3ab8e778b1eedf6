"""Measure the silence alarms on synthetic histories, and print the figures as Markdown."""

import argparse
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmark.alarms import trials
from benchmark.alarms.histories import STYLES, Habits
from benchmark.alarms.replay import Replay
from benchmark.alarms.trials import SETTLED, YOUNG
from benchmark.build import TOOLS, build, run
from lanewatch.errors import LanewatchError

# Each kind of history, the age of its log, and its healthy nights.
HISTORIES = {
    "20 turns a day": (Habits(20), SETTLED, 1000),
    "100 turns a day": (Habits(100), SETTLED, 1000),
    "500 turns a day": (Habits(500), SETTLED, 500),
    "A log under four weeks old": (Habits(100), YOUNG, 500),
    "Common lanes come by session": (Habits(100, common_styles=["session"]), SETTLED, 300),
    "Common lanes come by the day": (Habits(100, common_styles=["day"]), SETTLED, 300),
    "Rare lanes come by the week": (Habits(100, rare_styles=["week"]), SETTLED, 300),
}
RULES = ("lane_went_quiet", "capture_went_quiet", "yield_dropped")
STOPS = {
    "50": (Habits(100), SETTLED, 50),
    "50, on a baseline of 2 to 4 days": (Habits(100), range(2, 5), 50),
    "50, common lanes in any style": (Habits(100, common_styles=STYLES), SETTLED, 50),
    "500": (Habits(100), SETTLED, 500),
    "5,000": (Habits(100), SETTLED, 5000),
}
SHOWN_RATES = (0.99, 0.9, 0.7, 0.5, 0.25, 0.1, 0.01)
FAULTS = 100


def compiled_project(scratch: Path) -> Path:
    """A project on a store of one event, built so that its SQL is compiled."""
    store, project = scratch / "store.db", scratch / "project"
    with closing(sqlite3.connect(store)) as connection:
        connection.execute("create table events as select 'memory' as lane, '2026-01-01' as at")
    run([TOOLS / "lanewatch", "init", project, "--store", store], scratch / "init.log")
    build(project, "build")
    return project


def row(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def header(*cells: object) -> str:
    return f"\n{row(*cells)}\n{'|---' * len(cells)}|"


def figures(replay: Replay, random: Random) -> Iterator[str]:
    yield header(
        "Healthy history", "Alarms per 100 nights", "Lane, capture, yield", "Nights with one open"
    )
    for label, (habits, ages, nights) in HISTORIES.items():
        found = trials.false_alarms(replay, random, habits, nights, ages)
        by_rule = ", ".join(str(found.opened[rule]) for rule in RULES)
        yield row(label, f"{found.per_100_nights:.1f}", by_rule, found.open_nights)

    yield header("Turns after a lane stops", *(f"{rate:.0%}" for rate in SHOWN_RATES))
    for label, (habits, ages, later_turns) in STOPS.items():
        caught = trials.lane_stops(replay, random, habits, FAULTS, later_turns, ages)
        yield row(label, *(f"{caught[r].hits / caught[r].trials:.0%}" for r in SHOWN_RATES))

    yield header("Fault", "Caught")
    for source, days in (("daily", 3), ("daily", 5), ("daily", 7), ("frequent", 14)):
        tally = trials.capture_stops(replay, random, FAULTS, source, days)
        yield row(f"The {source} source stops for {days} days of use", tally)
    for label, shares in (("climb to 79%", trials.CLIMB), ("are 100% for 3 days", trials.OUTRIGHT)):
        for volume in (15, 100):
            tally = trials.yield_drops(replay, random, FAULTS, volume, shares)
            yield row(f"Empty saves {label}, at {volume} saves a day", tally)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark.alarms", description=__doc__)
    parser.add_argument("--seed", type=int, default=1000, help="default: %(default)s")
    args = parser.parse_args()
    with TemporaryDirectory(prefix="lanewatch-") as folder:
        try:
            replay = Replay(compiled_project(Path(folder)), Path(folder))
        except LanewatchError as error:
            parser.exit(2, f"{error}\n")
        for line in figures(replay, Random(args.seed)):
            print(line, flush=True)


if __name__ == "__main__":
    main()
