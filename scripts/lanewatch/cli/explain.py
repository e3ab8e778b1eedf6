"""Give the verdict on one lane, turn, receipt or save, with its evidence."""

import argparse

from lanewatch.project.config import Project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=("lane", "turn", "receipt", "save"))
    parser.add_argument("id", metavar="ID", help="its name or id; put -- first if it starts with -")
    parser.add_argument("--install", metavar="ID", help="where several installs share the id")


def run(args: argparse.Namespace) -> int:
    from lanewatch.present.explain import explain
    from lanewatch.present.marts import read_marts

    with read_marts(Project.find(args.project_dir).published) as marts:
        print(explain(marts, args.kind, args.id, args.install))
    return 0
