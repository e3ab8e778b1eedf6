"""The table `spans` of Phoenix's database."""

import re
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
_PARSED = ("metadata", "parameters", "variables", "json_schema")
"""Attributes of JSON text, which Phoenix may keep as objects."""
_OFFLINE = re.compile(r"(Experiment|Playground)-[0-9a-f]{24}|playground|evaluators")
"""The projects in which Phoenix traces its own experiments and judges."""


def spans(row: Json) -> Iterator[Span]:
    if _OFFLINE.fullmatch(str(row["project"])):
        return iter(())
    nested = dict(decoded(row["attributes"]) or {})
    attributes = dict(_dotted(nested, ""))
    attributes.setdefault("openinference.span.kind", row["span_kind"])
    return flat.spans(
        {
            **row,
            "attributes": attributes,
            "events": row["events"],
            "resource": {"service.name": row["project"]},
            # Phoenix does not keep this count, and moves or adds a few attributes.
            # A span with many more than the usual limit was not under it.
            "dropped_attributes_count": abs(count_attributes(nested) - ATTRIBUTE_LIMIT) <= 4,
        },
        "phoenix",
    )


def _dotted(nested: Json, prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in nested.items():
        if isinstance(value, dict) and prefix + key not in _WHOLE_VALUES:
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def count_attributes(value: Any) -> int:
    """A list of objects was flattened, but a list of values, such as a vector, is one attribute."""
    if isinstance(value, dict):
        return sum(1 if key in _PARSED else count_attributes(part) for key, part in value.items())
    is_flattened = isinstance(value, list) and value and isinstance(value[0], dict)
    return sum(map(count_attributes, value)) if is_flattened else 1
