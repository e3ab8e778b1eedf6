"""Give the verdict on one lane, turn, receipt or save, or the rows behind one finding."""

import argparse

from lanewatch.errors import LanewatchError
from lanewatch.project.config import Project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=("lane", "turn", "receipt", "save", "finding"))
    parser.add_argument(
        "id",
        metavar="ID",
        help="its name or id, or a finding's rule; put -- first if it starts with -",
    )
    parser.add_argument("subject", metavar="SUBJECT", nargs="?", help="a finding's subject")
    parser.add_argument("--install", metavar="ID", help="where several installs share the id")


def run(args: argparse.Namespace) -> int:
    from lanewatch.present.explain import explain
    from lanewatch.present.explain.finding import explain_finding
    from lanewatch.present.marts import read_marts

    if args.subject is not None and args.kind != "finding":
        raise LanewatchError(f"`explain {args.kind}` takes one id. Quote an id that has a space.")
    with read_marts(Project.find(args.project_dir).published) as marts:
        if args.kind == "finding":
            print(explain_finding(marts, args.id, args.subject, args.install))
        else:
            print(explain(marts, args.kind, args.id, args.install))
    return 0
