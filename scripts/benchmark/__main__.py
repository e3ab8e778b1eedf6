"""Time whole builds beside hand-written SQLite queries, and print the figures as Markdown."""

import argparse
import sys
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmark.report import markdown
from benchmark.stages import FULL_SIZE, SMALL_SIZE, STAGES, Trial
from lanewatch.errors import LanewatchError


def measure(events: int, scratch: Path, *, engines: bool, against: str | None) -> Trial:
    stages = list(STAGES)
    if engines:  # Their drivers are optional.
        from benchmark.engines.stages import STAGES as ENGINE_STAGES

        stages += ENGINE_STAGES
    scratch.mkdir(parents=True, exist_ok=True)
    trial = Trial(events, Path(mkdtemp(prefix=f"{events}-", dir=scratch.resolve())), against)
    for stage in stages:
        print(f"{events:,} events: {stage.__name__.replace('_', ' ')}", file=sys.stderr)
        for figure in stage(trial):
            trial.figures[figure.label] = figure
    return trial


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark", description=__doc__)
    parser.add_argument(
        "--events",
        type=int,
        nargs="+",
        default=[SMALL_SIZE, FULL_SIZE],
        help="default: %(default)s",
    )
    parser.add_argument(
        "--dir", type=Path, help="keep the stores, projects and logs in this folder"
    )
    parser.add_argument(
        "--engines", action="store_true", help="also build on a local PostgreSQL and a local Spark"
    )
    parser.add_argument("--against", metavar="COMMIT", help="also time the builds of this commit")
    args = parser.parse_args()
    with nullcontext(args.dir) if args.dir else TemporaryDirectory(prefix="lanewatch-") as scratch:
        try:
            sizes = sorted(set(args.events))
            trials = [
                measure(n, Path(scratch), engines=args.engines, against=args.against) for n in sizes
            ]
            print(markdown(trials))
        except LanewatchError as error:
            parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
