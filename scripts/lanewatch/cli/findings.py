"""List the findings of the last build. Exits 1 if an unwaived error is among them."""

import argparse
import sys
from importlib import import_module

from lanewatch.project.config import Project

FORMATS = ("table", "json", "junit", "github", "markdown")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="table", help="default: table")
    parser.add_argument("--new", action="store_true", help="only those that the last build opened")
    add_fail_on(parser)


def add_fail_on(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fail-on",
        choices=("error", "warn"),
        default="error",
        help="exit 1 on an unwaived finding of this severity or worse (default: error)",
    )


def run(args: argparse.Namespace) -> int:
    from lanewatch.present.findings.listing import Listing
    from lanewatch.present.marts import read_marts

    project = Project.find(args.project_dir)
    with read_marts(project.published) as marts:
        listing = Listing.read(marts, only_new=args.new)
    if args.format == "json":  # The array has no place for it.
        print(listing.origin, file=sys.stderr)
    print(import_module(f"lanewatch.present.findings.{args.format}").render(listing, project))
    return int(listing.fails_on(args.fail_on))
