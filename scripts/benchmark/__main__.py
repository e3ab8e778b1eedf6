"""Time whole builds beside hand-written SQLite queries, and print the figures as Markdown."""

import argparse
import sys
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmark.report import FULL_SIZE, markdown
from benchmark.stages import STAGES, Trial
from lanewatch.errors import LanewatchError


def measure(events: int, scratch: Path, *, engines: bool = False) -> Trial:
    stages = list(STAGES)
    if engines:  # Their drivers are optional.
        from benchmark.engines.stages import STAGES as ENGINE_STAGES

        stages += ENGINE_STAGES
    scratch.mkdir(parents=True, exist_ok=True)
    trial = Trial(events, Path(mkdtemp(prefix=f"{events}-", dir=scratch.resolve())))
    for stage in stages:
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
    parser.add_argument(
        "--engines", action="store_true", help="also build on a local PostgreSQL and a local Spark"
    )
    args = parser.parse_args()
    with nullcontext(args.dir) if args.dir else TemporaryDirectory(prefix="lanewatch-") as scratch:
        try:
            sizes = sorted(set(args.events))
            print(markdown([measure(n, Path(scratch), engines=args.engines) for n in sizes]))
        except LanewatchError as error:
            parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
