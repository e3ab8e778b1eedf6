"""Read what is new in the stores of spans, and keep it as rows of the roles of traces."""

import gc
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from lanewatch.errors import LanewatchError
from lanewatch.inputs.agents import load as agents
from lanewatch.inputs.agents.logs import agent_at
from lanewatch.inputs.load.mapping import Status
from lanewatch.inputs.load.shapes import SLICE
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores import open_store
from lanewatch.inputs.stores.faults import MissingStoreError, QueryError, StoreChangedError
from lanewatch.inputs.traces import matching
from lanewatch.inputs.traces.databases import LAYOUTS, TraceDatabase, product_of
from lanewatch.inputs.traces.files import HOW_TO_EXPORT, TraceFiles
from lanewatch.inputs.traces.reader import Reader
from lanewatch.inputs.traces.recognise import database_at
from lanewatch.inputs.traces.rows import Labels
from lanewatch.inputs.traces.source import Bookmark, Source
from lanewatch.inputs.traces.state import MEASURED, State, ensure_tables, follow_rename, printable
from lanewatch.project.config import Project

_METHOD = 4
"""Raise this when spans are read in a new way, so that those still in the store are read again."""
_ATTEMPTS = 5


def load_traces(workspace: Workspace, project: Project, settings: Mapping[str, Any]) -> None:
    """Measure each store of spans, and add its row to the `inputs` that `load_stores` made."""
    ensure_tables(workspace)
    config = settings["traces"]
    follow_rename(workspace, config["stores"])
    stack = tuple(filter(None, [config["stack_attribute"]]))
    labels = Labels(stack, tuple(config["slices"]))
    for name in config["stores"]:
        store = settings["stores"][name]
        path, status = project.path(store["path"]), Status.STORE_MISSING
        with suppress(MissingStoreError):
            _read(workspace, name, path, labels)
            status = Status.LOADED
        workspace.run(
            f"insert into {workspace.name('inputs')} by name select 'traces' as input,"
            " $1 as store, $2 as status, $3 as location, $4 as is_optional,"
            " string_agg(distinct $5 || slice, ',') as present_columns"
            f" from (select distinct slices from {workspace.name(MEASURED['trace_turns'])}"
            " where store = $1), unnest(json_keys(slices)) as names (slice)",
            *(name, status.value, printable(str(path)), store["optional"], SLICE),
        )


def _read(workspace: Workspace, store: str, path: Path, labels: Labels) -> None:
    """All of it is one transaction, so a load that stops leaves the state as it was."""
    if agent := agent_at(path):
        with _text_in_memory(), workspace.transaction():
            agents.load_logs(workspace, store, path, agent)
        return
    method = json.dumps([_METHOD, labels.stack, labels.slices])
    names = workspace.shaper.forms.names
    for attempt in range(_ATTEMPTS):
        with suppress(StoreChangedError), _text_in_memory(), workspace.transaction():
            state = State(workspace, store)
            with _open(path, state, method, is_busy=attempt > 0) as source:
                Reader(state, labels, names, workspace.progress_if_due).read(source)
            _refuse_if_unreadable(source.bookmarks)
            state.finish(source.bookmarks, method)
            return
    raise StoreChangedError(path)


@contextmanager
def _open(path: Path, state: State, method: str, *, is_busy: bool) -> Iterator[Source]:
    if (database := database_at(path)) is None:
        yield TraceFiles(path, state.bookmarks(method), state.next_file_number())
        return
    with open_store(database, is_busy=is_busy) as store:
        unknown = LanewatchError(
            f"{database} has no table of spans as Phoenix or MLflow 3 writes it. Point the store's "
            f"path at one of their databases, or at files of traces. {HOW_TO_EXPORT}"
        )
        if (product := product_of(store)) is None:
            raise unknown
        try:
            yield TraceDatabase(store, LAYOUTS[product], state.bookmarks(method))
        except QueryError:
            raise unknown from None


@contextmanager
def _text_in_memory() -> Iterator[None]:
    """Spans hold no cycles, and the collector would spend a third of the time looking for some."""
    gc.disable()
    try:
        yield
    finally:
        matching.forget()
        gc.enable()


def _refuse_if_unreadable(bookmarks: list[Bookmark]) -> None:
    """Beside files that can be read, one that cannot is a finding instead."""
    if not any(mark.span_count for mark in bookmarks):
        for mark in bookmarks:
            if mark.problem:
                raise LanewatchError(f"{printable(mark.path)} {mark.problem}. {HOW_TO_EXPORT}")
