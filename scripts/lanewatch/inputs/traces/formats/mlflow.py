"""The table `spans` of MLflow's database."""

import json
from collections.abc import Iterator
from typing import Any

from lanewatch.inputs.traces.formats import flat
from lanewatch.inputs.traces.formats.columns import present
from lanewatch.inputs.traces.spans import Json, Span

TABLES = {"spans": {"experiment_id", "content"}, "trace_tags": {"request_id"}}
VALUES = {
    "span_id": "span_id",
    "content": "content",
    "experiment": "(select name from experiments"
    " where experiments.experiment_id = spans.experiment_id)",
    "tags": "(select json_group_object(key, value) from trace_tags"
    " where request_id = spans.trace_id)",
    "metadata": "(select json_group_object(key, value) from trace_request_metadata"
    " where request_id = spans.trace_id and length(value) <= 128)",
}


def spans(row: Json) -> Iterator[Span]:
    """An archived trace keeps its rows, with no content."""
    if row["content"]:
        labels = json.loads(row["metadata"] or "{}") | json.loads(row["tags"] or "{}")
        yield from span_of(json.loads(row["content"]), row["experiment"], labels)


def span_of(span: Json, experiment: str | None, labels: Json) -> Iterator[Span]:
    """`labels` are the metadata and the tags of its trace."""
    attributes = {key: _unquoted(value) for key, value in (span.get("attributes") or {}).items()}
    known = {"service.name": experiment, "service.version": labels.get("mlflow.source.git.commit")}
    resource = present(known) | labels
    return flat.spans({**span, "attributes": attributes, "resource": resource}, "mlflow")


def _unquoted(value: Any) -> Any:
    """MLflow keeps each value as JSON. Objects and lists stay text, as other stores have them."""
    try:
        return json.loads(value) if value[0] not in "{[" else value
    except (ValueError, TypeError, LookupError):
        return value
