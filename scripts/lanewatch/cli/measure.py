"""Write the role rows of traces or a log as Parquet, with no text, for an audit elsewhere."""

import argparse
import sys
from pathlib import Path

from lanewatch.cli import init


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        dest="folder",
        metavar="DIR",
        type=Path,
        required=True,
        help="the folder to write to, which other runs may share",
    )
    init.add_options(parser.add_argument_group("what to measure, as for init"))


def run(args: argparse.Namespace) -> int:
    from lanewatch.build.measure import measure

    counts, problems = measure(init.request_from(args))
    print(f"Wrote to {args.folder}:", *(f"  {role}: {n:,}" for role, n in counts.items()), sep="\n")
    for problem in problems:
        print(f"lanewatch: {problem}", file=sys.stderr)
    return 1 if problems else 0
