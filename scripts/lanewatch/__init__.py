"""Audit an AI agent's event store against what the agent declares about itself."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import duckdb

__all__ = ["connect"]


def connect(project_dir: str | os.PathLike[str] | None = None) -> "duckdb.DuckDBPyConnection":
    """A read-only connection to the marts that the last build published, with times in UTC.

    `project_dir` is a project or a published file, and by default the nearest project at or above
    the working directory. The connection keeps its build: connect again to see a newer one.
    """
    from lanewatch.marts.connection import locate, open_published

    return open_published(locate(project_dir), may_be_older=True)
