"""Read what is new in the store of traces, and make the raw tables of it."""

import gc
import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from lanewatch.errors import LanewatchError
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores import open_store
from lanewatch.inputs.stores.faults import MissingStoreError, QueryError, StoreChangedError
from lanewatch.inputs.traces import matching, tables
from lanewatch.inputs.traces.databases import LAYOUTS, TraceDatabase, product_of
from lanewatch.inputs.traces.files import HOW_TO_EXPORT, TraceFiles
from lanewatch.inputs.traces.reader import Reader
from lanewatch.inputs.traces.recognise import database_at
from lanewatch.inputs.traces.source import Bookmark, Source
from lanewatch.inputs.traces.state import State, printable
from lanewatch.project.config import Project

_METHOD = 1
"""Raise this when spans are read in a new way, so that those still in the store are read again."""
_ATTEMPTS = 5
_EVENT_COLUMNS = "lane,at,turn_id,kind,source,stack,chars,state,version,model,items"


def load_traces(
    workspace: Workspace,
    project: Project,
    settings: Mapping[str, Any],
    declared_lanes: Collection[str],
) -> None:
    """Runs after `load_stores`, and stands in for its `events`. With no traces, all is empty."""
    config = settings.get("traces") or {}
    State(workspace)
    is_there = False
    if config:
        store = settings["stores"][config["store"]]
        path = project.path(store["path"])
        with suppress(MissingStoreError):
            _read(workspace, path, config.get("stack_attribute"))
            is_there = True
    with workspace.transaction():
        tables.name_lanes(workspace, config.get("lanes") or {}, declared_lanes, is_there)
        tables.make_views(workspace, is_there)
        if config:
            workspace.run(
                f"update {workspace.name('inputs')} set status = ?, store = ?, location = ?,"
                " is_optional = ?, present_columns = ? where input = 'events'",
                "loaded" if is_there else "store_missing",
                config["store"],
                printable(str(path)),
                bool(store.get("optional")),
                _EVENT_COLUMNS if is_there else "",
            )


def _read(workspace: Workspace, path: Path, stack_attribute: str | None) -> None:
    """All of it is one transaction, so a load that stops leaves the state as it was."""
    method = json.dumps([_METHOD, stack_attribute])
    for attempt in range(_ATTEMPTS):
        with suppress(StoreChangedError), _text_in_memory(), workspace.transaction():
            state = State(workspace)
            with _open(path, state, method, is_busy=attempt > 0) as source:
                Reader(state, stack_attribute, workspace.progress).read(source)
            _refuse_if_unreadable(source.bookmarks)
            state.set_bookmarks(source.bookmarks, method)
            state.flush()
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
