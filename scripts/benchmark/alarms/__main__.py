"""Measure the alarms on synthetic histories, and print the figures as Markdown."""

import argparse
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from numpy.random import Generator, default_rng

from benchmark.alarms import trials
from benchmark.alarms.histories import STYLES, Habits
from benchmark.alarms.incidents import INCIDENTS
from benchmark.alarms.replay import Replay
from benchmark.alarms.trials import HISTORIES, NOTE, SETTLED
from benchmark.build import TOOLS, run
from lanewatch.errors import LanewatchError

STOPS = {
    "50": (Habits(), SETTLED, 50),
    "50, with a log of 2 to 4 days": (Habits(), range(2, 5), 50),
    "50, where common lanes may also come in bursts": (Habits(common_styles=STYLES), SETTLED, 50),
    "500, likewise": (Habits(common_styles=STYLES), SETTLED, 500),
    "5,000, likewise": (Habits(common_styles=STYLES), SETTLED, 5000),
}
SHOWN_RATES = (1, 0.99, 0.9, 0.7, 0.5, 0.25, 0.1, 0.01)
DAYS = [1, 2, 3, 5, 7, 14]


def compiled_project(scratch: Path) -> Path:
    """A project on a store of one event, built so that its SQL is compiled."""
    store, project = scratch / "store.db", scratch / "project"
    with closing(sqlite3.connect(store)) as connection:
        connection.execute("create table events as select 'memory' as lane, '2025-01-01' as at")
    audit: list[str | Path] = ["audit", project, "--store", store, "--as-of", "2025-01-02"]
    run([TOOLS / "lanewatch", *audit], scratch / "audit.log")
    return project


def row(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def header(*cells: object) -> str:
    return f"\n{row(*cells)}\n|---{'|--:' * (len(cells) - 1)}|"


def healthy_nights(replay: Replay, random: Generator, nights: int) -> Iterator[str]:
    yield header(
        "Healthy history",
        "New warnings per 100 nights",
        "Nights with one open",
        "Nights with a note",
        "Rules",
    )
    for label, (habits, ages) in HISTORIES.items():
        found = trials.false_alarms(replay, random, habits, ages, nights)
        shares = (
            f"{count / found.nights:.1%}" for count in (found.open_nights, found.noted_nights)
        )
        rules = ", ".join(f"{count} {rule}" for rule, count in found.opened.most_common())
        yield row(label, f"{found.per_100_nights:.1f}", *shares, rules)


def stops(replay: Replay, random: Generator, count: int) -> Iterator[str]:
    yield header("Turns since the stop", *(f"{rate:.0%}" for rate in SHOWN_RATES))
    for label, (habits, ages, later_turns) in STOPS.items():
        raised = trials.lane_stops(replay, random, habits, ages, later_turns, count)
        cells = []
        for rules in (raised[rate] for rate in SHOWN_RATES):
            warned, noted = (100 * rules[r] / rules.total() for r in ("lane_went_quiet", NOTE))
            cells.append(f"{warned:.0f}" + (f" + {noted:.0f}" if noted else ""))
        yield row(label, *cells)


def incidents(replay: Replay, random: Generator, count: int) -> Iterator[str]:
    yield header("Incident, and days of use since it began", *DAYS)
    for label, incident in INCIDENTS.items():
        hits = trials.catches(replay, random, incident, DAYS, count)
        yield row(label, *(f"{100 * caught / count:.0f}" for caught in hits))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark.alarms", description=__doc__)
    parser.add_argument("--seed", type=int, default=1000, help="default: %(default)s")
    parser.add_argument("--nights", type=int, default=400, help="of each healthy history")
    parser.add_argument("--faults", type=int, default=30, help="of each kind")
    args = parser.parse_args()
    with TemporaryDirectory(prefix="lanewatch-") as folder:
        try:
            replay = Replay(compiled_project(Path(folder)), Path(folder))
        except LanewatchError as error:
            parser.exit(2, f"{error}\n")
        for table, size in (
            (healthy_nights, args.nights),
            (stops, args.faults),
            (incidents, args.faults),
        ):
            for line in table(replay, default_rng(args.seed), size):
                print(line, flush=True)


if __name__ == "__main__":
    main()
