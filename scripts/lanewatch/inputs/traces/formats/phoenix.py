"""The table `spans` of Phoenix's database."""

from collections.abc import Iterator
from typing import Any

from lanewatch.inputs.traces.conventions import ANY
from lanewatch.inputs.traces.formats import flat
from lanewatch.inputs.traces.spans import ATTRIBUTE_LIMIT, Json, Span
from lanewatch.inputs.traces.values import decoded

TABLES = {"spans": {"trace_rowid", "attributes"}, "traces": {"project_rowid"}}
VALUES = {
    **{name: name for name in ("span_id", "parent_id", "name", "span_kind")},
    **{name: name for name in ("start_time", "end_time", "attributes", "events")},
    "status": "status_code",
    "trace_id": "(select trace_id from traces where traces.id = spans.trace_rowid)",
    "project": "(select projects.name from traces"
    " join projects on projects.id = traces.project_rowid where traces.id = spans.trace_rowid)",
}
_WHOLE_VALUES = {"metadata", *ANY.result, *ANY.messages, *ANY.request, *ANY.offers, *ANY.documents}


def spans(row: Json) -> Iterator[Span]:
    nested = dict(decoded(row["attributes"]) or {})
    attributes = dict(_dotted(nested, ""))
    attributes.setdefault("openinference.span.kind", row["span_kind"])
    nested.pop("metadata", None)
    return flat.spans(
        {
            **row,
            "attributes": attributes,
            "events": row["events"],
            "resource": {"service.name": row["project"]},
            # Phoenix does not keep this count, and moves a few attributes to columns.
            "dropped_attributes_count": _count_values(nested) >= ATTRIBUTE_LIMIT - 4,
        },
        "phoenix",
    )


def _dotted(nested: Json, prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in nested.items():
        if isinstance(value, dict) and prefix + key not in _WHOLE_VALUES:
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _count_values(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return sum(map(_count_values, value)) if isinstance(value, list) else 1
