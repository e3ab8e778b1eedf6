"""The SQLite databases of Phoenix and MLflow, read in small pages while their servers write."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from lanewatch.inputs.stores import Store
from lanewatch.inputs.stores.base import FIRST, Selection
from lanewatch.inputs.traces.conventions import ANY
from lanewatch.inputs.traces.formats import flat_span
from lanewatch.inputs.traces.source import Bookmark, Record
from lanewatch.inputs.traces.spans import ATTRIBUTE_LIMIT, Span

_PAGE_ROWS = 500
_Row = Mapping[str, Any]
_WHOLE_VALUES = {"metadata", *ANY.result, *ANY.messages, *ANY.request, *ANY.offers, *ANY.documents}


@dataclass(frozen=True)
class Layout:
    """How a product keeps spans in its table `spans`."""

    tables: Mapping[str, set[str]]
    """The tables and columns by which it is known."""
    values: Mapping[str, str]
    span: Callable[[_Row], Span]


def _phoenix_span(row: _Row) -> Span:
    nested = json.loads(row["attributes"] or "{}")
    attributes = dict(_dotted(nested, ""))
    attributes.setdefault("openinference.span.kind", row["span_kind"])
    nested.pop("metadata", None)
    return flat_span(
        {
            **row,
            "attributes": attributes,
            "events": json.loads(row["events"] or "[]"),
            "resource": {"service.name": row["project"]},
            # Phoenix does not keep this count, and moves a few attributes to columns.
            "dropped_attributes_count": _count_values(nested) >= ATTRIBUTE_LIMIT - 4,
        }
    )


def _dotted(nested: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in nested.items():
        if isinstance(value, dict) and prefix + key not in _WHOLE_VALUES:
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _count_values(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return sum(map(_count_values, value)) if isinstance(value, list) else 1


def _mlflow_span(row: _Row) -> Span:
    span = json.loads(row["content"])
    attributes = {key: _unquoted(value) for key, value in (span.get("attributes") or {}).items()}
    resource = {"service.name": row["experiment"], **json.loads(row["tags"] or "{}")}
    return flat_span({**span, "attributes": attributes, "resource": resource})


def _unquoted(value: Any) -> Any:
    """MLflow keeps each value as JSON. Objects and lists stay text, as other stores have them."""
    try:
        return json.loads(value) if value[0] not in "{[" else value
    except (ValueError, TypeError, LookupError):
        return value


LAYOUTS = {
    "phoenix": Layout(
        tables={"spans": {"trace_rowid", "attributes"}, "traces": {"project_rowid"}},
        values={
            **{name: name for name in ("span_id", "parent_id", "name", "span_kind")},
            **{name: name for name in ("start_time", "end_time", "attributes", "events")},
            "status": "status_code",
            "trace_id": "(select trace_id from traces where traces.id = spans.trace_rowid)",
            "project": "(select projects.name from traces"
            " join projects on projects.id = traces.project_rowid"
            " where traces.id = spans.trace_rowid)",
        },
        span=_phoenix_span,
    ),
    "mlflow": Layout(
        tables={"spans": {"experiment_id", "content"}, "trace_tags": {"request_id"}},
        values={
            "span_id": "span_id",
            "content": "content",
            "experiment": "(select name from experiments"
            " where experiments.experiment_id = spans.experiment_id)",
            "tags": "(select json_group_object(key, value) from trace_tags"
            " where request_id = spans.trace_id)",
        },
        span=_mlflow_span,
    ),
}


def product_of(store: Store) -> str | None:
    """The name in `LAYOUTS` of the product that wrote this database."""
    for name, layout in LAYOUTS.items():
        if all(columns <= set(store.columns(table)) for table, columns in layout.tables.items()):
            return name
    return None


class TraceDatabase:
    def __init__(self, store: Store, layout: Layout, known: list[Bookmark]) -> None:
        self._store, self._layout = store, layout
        table = store.table("spans")
        self._rows = Selection(table, layout.values, None, store.key(table, None))
        self._ids = replace(self._rows, values={"span_id": "span_id"})
        # Row numbers are used again after a delete, so the last row read must still be the same.
        fitting = [mark for mark in known if self._span_id_at(mark.position) == mark.last_digest]
        path = str(store.path)
        self.bookmarks = [replace(fitting[0], path=path) if fitting else Bookmark(path, 0)]

    def new_records(self) -> Iterator[Record]:
        mark = self.bookmarks[0]
        first = mark.position + 1 if mark.last_digest else FIRST
        batches = self._store.read(replace(self._rows, values={}), first)
        positions = sorted(each for batch in batches for each in batch["position"].to_pylist())
        for row in self._rows_at(positions):
            mark.position, mark.last_digest = row["position"], row["span_id"]
            if record := self._record(row):
                mark.span_count += 1
                yield record
            else:
                mark.bad_records += 1

    def records_at(self, places: Collection[int]) -> Iterator[Record]:
        return filter(None, map(self._record, self._rows_at(sorted(places))))

    def _rows_at(self, positions: list[int]) -> Iterator[_Row]:
        for start in range(0, len(positions), _PAGE_ROWS):
            page = self._store.read_at(self._rows, positions[start : start + _PAGE_ROWS])
            yield from sorted(_as_rows(page), key=lambda row: row["position"])

    def _span_id_at(self, position: int) -> str | None:
        rows = _as_rows(self._store.read_at(self._ids, [position]))
        return rows[0]["span_id"] if rows else None

    def _record(self, row: _Row) -> Record | None:
        size = len(row.get("content") or row.get("attributes") or "")
        try:
            return Record(row["position"], size, [self._layout.span(row)])
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
            return None


def _as_rows(batches: Iterable[pa.RecordBatch]) -> list[_Row]:
    return [row for batch in batches for row in batch.to_pylist()]
