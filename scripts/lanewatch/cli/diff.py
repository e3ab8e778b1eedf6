"""Compare the traces or logs of two runs, whatever their dates. Exits 1 if a lane got worse."""

import argparse
import sys
from pathlib import Path

from lanewatch.cli import init
from lanewatch.errors import LanewatchError
from lanewatch.init.request import Request

FORMATS = ("table", "json", "markdown", "github")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("before", metavar="BEFORE", type=Path, help="the store of a run that was good")
    add("after", metavar="AFTER", type=Path, help="the store of the run to check")
    add("--format", choices=FORMATS, default="table", help="default: table")
    add("--markdown", metavar="FILE", type=Path, help="also write the Markdown to this file")
    init.add_reading_options(parser.add_argument_group("how to read both, as for init"))


def run(args: argparse.Namespace) -> int:
    from lanewatch.build.diff import compare
    from lanewatch.present import changes
    from lanewatch.present.words import inert, plain

    request = Request(
        Path(),
        stores=[args.before, args.after],
        preset=args.preset,
        maps=args.map or [],
        date_order=args.date_order,
    )
    comparison = compare(request)
    if args.format == "json":  # The array has no place for it.
        print(inert("\n".join(map(plain, changes.summary(comparison)))), file=sys.stderr)
    print(changes.FORMATS[args.format](comparison))
    if args.markdown:
        try:
            args.markdown.write_text(f"{changes.as_markdown(comparison)}\n", encoding="utf-8")
        except OSError as error:
            raise LanewatchError(
                f"{args.markdown} cannot be written: {error.strerror}. Name another file."
            ) from None
    if any(comparison.problems.values()):
        raise LanewatchError("A file could not be read, so not all was compared. Export it again.")
    return int(any(row["is_regression"] for row in comparison.changes))
