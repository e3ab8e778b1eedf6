"""Tell a store of traces from any other store."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from lanewatch.errors import LanewatchError
from lanewatch.files.find import files_in
from lanewatch.inputs.agents.logs import agent_at
from lanewatch.inputs.stores import open_store
from lanewatch.inputs.stores.faults import ForbiddenStoreError, MissingStoreError
from lanewatch.inputs.traces.databases import LAYOUTS, product_of
from lanewatch.inputs.traces.files import holds_traces

_FILES_TO_TRY = 50


def trace_format(path: Path) -> str | None:
    """The `format` of a preset, such as `otlp`, or None if `path` holds no traces."""
    with suppress(LanewatchError, OSError):
        if agent := agent_at(path):
            return agent.session.AGENT
        if database := database_at(path):
            with open_store(database) as store:
                return product_of(store)
        if any(map(holds_traces, islice(files_in(path), _FILES_TO_TRY))):
            return "otlp"
    return None


def database_at(path: Path) -> Path | None:
    """The SQLite file that `path` is, or that Phoenix or MLflow keeps in that folder."""
    try:
        if path.is_dir():
            names = [f"{product}.db" for product in LAYOUTS]
            return next((each for each in sorted(path.iterdir()) if each.name in names), None)
        with path.open("rb") as file:
            return path if file.read(16) == b"SQLite format 3\0" else None
    except (FileNotFoundError, NotADirectoryError):
        raise MissingStoreError(path) from None
    except PermissionError:
        raise ForbiddenStoreError(path) from None
