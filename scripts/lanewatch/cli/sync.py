"""Rewrite the registry seeds from the registry files, and mend seeds that dbt cannot read."""

import argparse

from lanewatch.project.config import Project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--check", action="store_true", help="write nothing, and exit 1 if anything would change"
    )


def run(args: argparse.Namespace) -> int:
    from lanewatch.project.sync import sync

    return sync(Project.find(args.project_dir), check=args.check)
