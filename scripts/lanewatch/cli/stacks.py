"""List each stack with its processes, lanes and entrypoints."""

import argparse

from lanewatch.project.config import Project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--probe", action="store_true", help="try each declared port, on loopback")


def run(args: argparse.Namespace) -> int:
    from lanewatch.present.stacks import describe_stacks

    print(describe_stacks(Project.find(args.project_dir), probe=args.probe))
    return 0
