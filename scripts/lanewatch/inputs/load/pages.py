"""The digests of the pages of a store that a raw table holds, so that those are not loaded again.

They are a cache: without them, all is loaded. They change in the same transaction as the rows.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from lanewatch.inputs.load.shapes import PAGE
from lanewatch.inputs.load.workspace import Workspace
from lanewatch.inputs.stores.base import FIRST, Selection, Store
from lanewatch.project.package import macro_value

_PAGES = "loaded_pages"
_LENT = "lanewatch_pages"
_MACROS = ("input_roles", "column_forms", "meta_keys", "name_form", "slice_form", "spellings")


def ensure_pages(workspace: Workspace, *, anew: bool) -> None:
    create = "create or replace table" if anew else "create table if not exists"
    workspace.run(
        f"{create} {workspace.name(_PAGES)}"
        " (role varchar, method varchar, start bigint, digest varchar)"
    )


def forget_pages(workspace: Workspace, role: str, condition: str = "true") -> None:
    workspace.run(f"delete from {workspace.name(_PAGES)} where role = ? and {condition}", role)


class Pages:
    """One read of a role."""

    def __init__(
        self, workspace: Workspace, role: str, selection: Selection, settings: Mapping[str, Any]
    ) -> None:
        self._workspace, self._role, self._selection = workspace, role, selection
        self._method = _method(role, selection, settings)
        self._found: dict[int, str] = {}
        self.unchanged: list[int] = []
        """Where each page starts that was passed over."""

    def read_all(self, store: Store) -> Iterator[pa.RecordBatch]:
        return self._read(store, {}, FIRST)

    def read_changed(self, store: Store, first: int = FIRST) -> Iterator[pa.RecordBatch]:
        known = self._workspace.run(
            f"select start, digest from {self._workspace.name(_PAGES)}"
            " where role = ? and method = ?",
            self._role,
            self._method,
        )
        return self._read(store, dict(known), first)

    def save(self) -> None:
        """Record that the raw table now holds what was read."""
        workspace = self._workspace
        forget_pages(workspace, self._role)
        starts, digests = pa.array(self._found, pa.int64()), list(self._found.values())
        with workspace.lend(_LENT, pa.table({"start": starts, "digest": digests})):
            workspace.run(
                f"insert into {workspace.name(_PAGES)} select ?, ?, * from {_LENT}",
                self._role,
                self._method,
            )

    def _read(self, store: Store, known: Mapping[int, str], first: int) -> Iterator[pa.RecordBatch]:
        self._found, self.unchanged = {}, []
        for start, digest, rows in store.pages(self._selection, known, first):
            self._found[start] = digest
            if rows is None:
                self.unchanged.append(start)
            elif self._role == "events":  # The mirror's rows have digests of their own.
                yield rows
            else:
                yield rows.append_column(PAGE, pa.repeat(start, rows.num_rows))


def _method(role: str, selection: Selection, settings: Mapping[str, Any]) -> str:
    """Stands for all but a page's values on which its raw rows depend."""
    parts = [
        _program(),
        list(selection.values),
        settings["inputs"][role],
        settings["times"],
        sorted(set(settings["names"])),
        settings.get("labelled_sources"),
    ]
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()


@cache
def _program() -> str:
    """Another version of the loader may keep less of a value, or read it better."""
    code = b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))
    forms = json.dumps([duckdb.__version__, *map(macro_value, _MACROS)], default=str)
    return hashlib.sha256(code + forms.encode()).hexdigest()
