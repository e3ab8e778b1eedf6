"""Accept a finding, or every open one, by adding to the waivers seed."""

import argparse
from datetime import date

from lanewatch.errors import LanewatchError
from lanewatch.project.config import Project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("rule", metavar="RULE", nargs="?", help="as `lanewatch findings` names it")
    add("subject", metavar="SUBJECT", nargs="?", help="likewise; a * matches any text")
    add("--all", action="store_true", help="each open finding of the last build")
    add("--reason", metavar="TEXT", required=True, help="why it is accepted")
    add("--until", metavar="DATE", type=_day, help="its last day (default: it never expires)")


def run(args: argparse.Namespace) -> int:
    from lanewatch.present.waive import waive_all, waive_one

    reason = " ".join(args.reason.split())
    if not reason:
        raise LanewatchError("--reason is empty. Say why the finding is accepted.")
    if args.rule if args.all else not (args.subject or "").strip():
        raise LanewatchError("Give a RULE and a SUBJECT, or --all in place of both.")
    project = Project.find(args.project_dir)
    if args.all:
        lines = waive_all(project, reason, args.until)
    else:
        lines = waive_one(project, args.rule, args.subject.strip(), reason, args.until)
    print("\n".join(lines))
    return 0


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a date. Write it as in 2027-01-31."
        ) from None
