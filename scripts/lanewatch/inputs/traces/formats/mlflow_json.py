"""A trace as MLflow's `Trace.to_json()` gives it."""

from collections.abc import Iterator

from lanewatch.inputs.traces.formats import mlflow
from lanewatch.inputs.traces.spans import Json, Span
from lanewatch.inputs.traces.values import first


def recognises(record: Json) -> bool:
    return isinstance(record.get("info"), dict) and "data" in record


def spans(record: Json) -> Iterator[Span]:
    info = record["info"]
    place = (info.get("trace_location") or {}).get("mlflow_experiment") or info
    number = place.get("experiment_id")
    experiment = None if number is None else f"experiment-{number}"
    labels = (first(info, ("trace_metadata", "request_metadata")) or {}) | (info.get("tags") or {})
    for span in record["data"]["spans"]:
        yield from mlflow.span_of(span, experiment, labels)
