"""Time whole builds beside hand-written SQLite queries, and print the figures as Markdown."""

import argparse
import sys
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmark.report import FULL_SIZE, markdown
from benchmark.stages import STAGES, Trial
from lanewatch.errors import LanewatchError


def measure(events: int, scratch: Path) -> Trial:
    scratch.mkdir(parents=True, exist_ok=True)
    trial = Trial(events, Path(mkdtemp(prefix=f"{events}-", dir=scratch.resolve())))
    for stage in STAGES:
        print(f"{events:,} events: {stage.__name__.replace('_', ' ')}", file=sys.stderr)
        for figure in stage(trial):
            trial.figures[figure.label] = figure
    return trial


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark", description=__doc__)
    parser.add_argument(
        "--events", type=int, nargs="+", default=[1_000_000, FULL_SIZE], help="default: %(default)s"
    )
    parser.add_argument(
        "--dir", type=Path, help="keep the stores, projects and logs in this folder"
    )
    args = parser.parse_args()
    with nullcontext(args.dir) if args.dir else TemporaryDirectory(prefix="lanewatch-") as scratch:
        try:
            print(markdown([measure(events, Path(scratch)) for events in sorted(set(args.events))]))
        except LanewatchError as error:
            parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
