"""The table `spans` of MLflow's database."""

import json
from collections.abc import Iterator
from typing import Any

from lanewatch.inputs.traces.formats import flat
from lanewatch.inputs.traces.spans import Json, Span

TABLES = {"spans": {"experiment_id", "content"}, "trace_tags": {"request_id"}}
VALUES = {
    "span_id": "span_id",
    "content": "content",
    "experiment": "(select name from experiments"
    " where experiments.experiment_id = spans.experiment_id)",
    "tags": "(select json_group_object(key, value) from trace_tags"
    " where request_id = spans.trace_id)",
}


def spans(row: Json) -> Iterator[Span]:
    span = json.loads(row["content"])
    attributes = {key: _unquoted(value) for key, value in (span.get("attributes") or {}).items()}
    resource = {"service.name": row["experiment"], **json.loads(row["tags"] or "{}")}
    return flat.spans({**span, "attributes": attributes, "resource": resource})


def _unquoted(value: Any) -> Any:
    """MLflow keeps each value as JSON. Objects and lists stay text, as other stores have them."""
    try:
        return json.loads(value) if value[0] not in "{[" else value
    except (ValueError, TypeError, LookupError):
        return value
