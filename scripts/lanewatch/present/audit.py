"""What `lanewatch audit` shows while dbt runs, and when it has ended."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import datetime

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

from lanewatch.build.announcing import mark_as_told
from lanewatch.build.runner import DbtRun
from lanewatch.errors import LanewatchError
from lanewatch.present.findings import table
from lanewatch.present.findings.listing import Listing
from lanewatch.present.marts import Marts, read_marts
from lanewatch.present.words import inert, plain
from lanewatch.project.config import Project

# What dbt and DuckDB put before a message that lanewatch wrote for people.
_WRAPPING = re.compile(r"\A(Runtime Error( in model lanewatch_load .*)?|\s|Invalid Input Error:)+")


@contextmanager
def progress_bar(is_shown: bool) -> Iterator[Callable[[int, int], None]]:
    """Gives a function that takes the nodes done and their total. Only a terminal gets a bar."""
    with Progress(
        "Auditing",
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        disable=not (is_shown and sys.stderr.isatty()),
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done - 1, total=total)


@contextmanager
def marts_of(project: Project, dbt: DbtRun) -> Iterator[Marts | None]:
    """The marts that this run published, if it did."""
    with ExitStack() as stack:
        marts = None
        with suppress(LanewatchError):
            marts = stack.enter_context(read_marts(project.published))
        yield marts if marts and marts.build["build_id"] == dbt.build_id else None


def show_broken_build(project: Project, dbt: DbtRun) -> None:
    print("\n".join(dbt.summary).strip() or "lanewatch: the build broke.", file=sys.stderr)
    show_errors(project, dbt)


def show_outcome(
    project: Project, dbt: DbtRun, marts: Marts, since: datetime, only_new: bool
) -> None:
    """Print the outcome, and write the report.

    What an earlier build opened after `since` is still news: its audit never got this far.
    """
    from lanewatch.present.report.file import write_report

    listing = Listing.read(marts).with_outages_as_one()
    wanted = _opened_since(marts, since) | (listing.opened if only_new else set())
    news = [
        row
        for row in listing.findings
        if (row["rule"], row["subject"]) in wanted and not row["is_waived"]
    ]
    if not only_new:
        print("\n".join(dbt.summary))
    if news:
        print(table.render(replace(listing, findings=news, only_new=True), project))
    sys.stdout.flush()
    if not marts.build["is_look_back"]:
        mark_as_told(project)
    report = write_report(marts, project)
    if news or not only_new:
        print(f"The report is {report}")
    if dbt.errors:
        show_errors(project, dbt)


def _opened_since(marts: Marts, since: datetime) -> set[tuple[str, str]]:
    """What the builds between `since` and this one opened."""
    rows = marts.rows(
        "from finding_history join build_history on opened_in_build = build_number"
        " where built_at >= $since and build_number < $build",
        since=since,
        build=marts.build["build_number"],
    )
    return {(row["rule"], row["subject"]) for row in rows}


def show_errors(project: Project, dbt: DbtRun) -> None:
    for error in dict.fromkeys(dbt.errors):
        lines = [plain(line.strip()) for line in _WRAPPING.sub("", error).strip().split("\n")]
        print("\n" + inert("\n".join(f"  {line}" for line in lines)), file=sys.stderr)
    print(f"\ndbt's whole log is {project.root / 'logs' / 'dbt.log'}", file=sys.stderr)
