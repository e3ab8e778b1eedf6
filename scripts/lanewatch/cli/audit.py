"""Make the project if there is none, build it, and show what it found. Exits as dbt does."""

import argparse
import sys
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from lanewatch.cli import findings, init
from lanewatch.errors import LanewatchError
from lanewatch.project.config import DEFAULT_FOLDER, PROJECT_FILE, Project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        metavar="DIR",
        type=Path,
        nargs="?",
        help="the project (default: ./audit with init's options, or else the nearest)",
    )
    parser.add_argument(
        "--as-of",
        metavar="TIME",
        type=_moment,
        help="audit as of this date or time, in UTC unless it has an offset (default: now)",
    )
    parser.add_argument(
        "--only-new",
        action="store_true",
        help="print nothing unless a finding is new or the build broke, as for cron",
    )
    findings.add_fail_on(parser)
    parser.add_argument(
        "--notify",
        action="store_true",
        help="send what opened and what cleared to the address in LANEWATCH_NOTIFY_URL",
    )
    init.add_options(parser.add_argument_group("to make the project, as for init"))


def run(args: argparse.Namespace) -> int:
    from lanewatch.build.announcing import untold_since
    from lanewatch.build.runner import keep_clock_for_retry, run_dbt
    from lanewatch.present.audit import marts_of, progress_bar, show_broken_build, show_outcome
    from lanewatch.present.findings.listing import Listing
    from lanewatch.present.look_back import look_back_if_old
    from lanewatch.present.notify import Notifier

    project = _project(args)
    if project.setting("mode") != "standalone":
        raise LanewatchError(
            f"{project.root} was not made by lanewatch, and audit would build all of it. "
            "Run `dbt build` and `lanewatch fetch` there, or name another folder."
        )
    notifier = Notifier(project) if args.notify else None
    since = untold_since(project)
    try:
        with progress_bar(is_shown=not args.only_new) as progress:
            dbt = run_dbt(project, args.as_of, progress)
    except KeyboardInterrupt:
        print("lanewatch: the build was stopped. Nothing is lost.", file=sys.stderr)
        raise
    if args.as_of and dbt.status:
        keep_clock_for_retry(project, dbt, args.as_of)
    with marts_of(project, dbt) as marts:
        if not marts:
            show_broken_build(project, dbt)
            if notifier:
                notifier.tell_of_broken_build()
            return dbt.status or 1
        show_outcome(project, dbt, marts, since, args.only_new)
        if notifier:
            notifier.tell_changes(marts)
        if not (args.only_new or args.as_of or project.setting("as_of")):
            look_back_if_old(project, marts)
        return dbt.status or int(args.fail_on == "warn" and Listing.read(marts).fails_on("warn"))


def _project(args: argparse.Namespace) -> Project:
    from lanewatch.init.options import given_options, require_same_options

    folder = args.folder and args.folder.expanduser()
    request = replace(init.request_from(args), folder=folder or DEFAULT_FOLDER)
    if not given_options(request):
        try:
            return Project.find(folder)
        except LanewatchError:
            raise LanewatchError(
                f"There is no project in {folder or 'this folder'} yet. Say what to audit, "
                "as in `lanewatch audit --store PATH`. --help lists the other options."
            ) from None
    if (request.folder / PROJECT_FILE).is_file():
        require_same_options(request)
    else:
        from lanewatch.init.make import make_project  # It imports every reader.

        made = make_project(request)
        if not args.only_new:
            print(made, flush=True)
    return Project.find(request.folder)


def _moment(text: str) -> str:
    try:
        return datetime.fromisoformat(text).isoformat()
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a time. Write it as in 2026-09-30 or 2026-09-30T18:00."
        ) from None
