"""What a store held as of its newest row, where it has none in the alert window."""

import shutil
from contextlib import suppress
from datetime import datetime, timedelta

from lanewatch.build.runner import run_dbt
from lanewatch.present.audit import marts_of, progress_bar, show_errors
from lanewatch.present.marts import Marts
from lanewatch.present.report.file import write_report
from lanewatch.project.config import Project

_HEADING = """
LOOK BACK. The store has no recent row, so it is an old export or it has stopped.
This is what it held as of its newest row. It is not the state of today."""
_NOT_FOR_IT = ("Published ", "This is a look back")


def look_back_if_old(project: Project, marts: Marts) -> None:
    """The published marts, the report and dbt's own files stay those of the present."""
    newest: datetime | None = marts.row("select max(newest_at) as at from source_health")["at"]
    if not newest or newest > marts.build["as_of"] - timedelta(project.setting("alert_days")):
        return
    ended = newest + timedelta(minutes=project.setting("turn_grace_minutes") + 1)
    present = project.published.with_name(f".{project.published.name}.present")
    shutil.copy2(project.published, present)
    try:
        _look_back(project, ended.isoformat(timespec="minutes"))
    finally:
        present.replace(project.published)


def _look_back(project: Project, clock: str) -> None:
    print(_HEADING, flush=True)
    target = project.root / "target" / "look_back"
    with suppress(OSError):  # Without the present's parse, dbt makes its own.
        target.mkdir(exist_ok=True)
        shutil.copy(target.with_name("partial_parse.msgpack"), target)
    options = f"--target-path={target}", "--exclude-resource-type=test", "--no-write-json"
    with progress_bar(is_shown=True) as progress:
        dbt = run_dbt(project, clock, progress, *options)
    with marts_of(project, dbt) as marts:
        if not marts:
            show_errors(project, dbt)
            return
        print("\n".join(line for line in dbt.summary if not line.lstrip().startswith(_NOT_FOR_IT)))
        print(f"The look back's report is {write_report(marts, project, 'look-back.html')}")
    print(f"To use findings and explain on it, run the audit with --as-of {clock}")
