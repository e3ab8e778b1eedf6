"""Remember that a build's new findings are untold, so that a killed audit cannot swallow them."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from lanewatch.files.atomic import write_files
from lanewatch.project.config import Project


def untold_since(project: Project) -> datetime:
    """When the first audit began that did not get to tell its news: this one, if no other."""
    with suppress(OSError, ValueError):
        return datetime.fromisoformat(_note(project).read_text(encoding="ascii"))
    now = datetime.now(UTC).replace(tzinfo=None)
    write_files({_note(project): now.isoformat().encode()})
    return now


def mark_as_told(project: Project) -> None:
    _note(project).unlink(missing_ok=True)


def _note(project: Project) -> Path:
    return project.root / "state" / "untold_since"
