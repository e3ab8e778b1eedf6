"""The dbt run that this code is part of."""

from pathlib import Path

from dbt.adapters.events.logging import AdapterLogger
from dbt.flags import get_flags

from lanewatch.project.config import Project


def running_project() -> Project:
    """The root project. dbt itself resolves paths from the working directory instead."""
    return Project(Path(getattr(get_flags(), "PROJECT_DIR", None) or ".").resolve())


def say(message: str) -> None:
    """Print a line of progress in dbt's log."""
    AdapterLogger("lanewatch").info(message)


def warn(message: str) -> None:
    """Print a line that outlasts the progress: `lanewatch audit` shows it above the summary."""
    AdapterLogger("lanewatch").warning(message)
