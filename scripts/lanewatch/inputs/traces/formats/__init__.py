"""The shapes in which spans are saved. Each is one module here, listed below.

A format of files has `recognises(record)` and `spans(record)`, for one JSON object. A product's
database has `TABLES`, `VALUES` and `spans(row)`.
"""

from collections.abc import Iterator
from typing import Any

from lanewatch.files.follow import RecordError
from lanewatch.inputs.traces.formats import (
    clickhouse,
    flat,
    jaeger,
    langfuse,
    langsmith,
    mlflow,
    mlflow_json,
    otlp,
    phoenix,
    phoenix_api,
)
from lanewatch.inputs.traces.spans import Span

FORMATS = (otlp, jaeger, clickhouse, langfuse, langsmith, mlflow_json, phoenix_api, flat)
LAYOUTS = {"phoenix": phoenix, "mlflow": mlflow}
MISSHAPEN = (AttributeError, LookupError, TypeError, ValueError, OverflowError, RecursionError)
"""What a reader may raise for a record that is not as it expects."""

_WRAPPERS = ("data", "trace", "result", "spans", "runs", "traces", "items")


def spans_in(value: Any) -> list[Span]:
    """Raises `ValueError` if the value is in no format."""
    try:
        return list(_spans(value))
    except RecordError:
        raise
    except MISSHAPEN:
        raise ValueError("no spans") from None


def _spans(value: Any) -> Iterator[Span]:
    if isinstance(value, list):
        for element in value:
            yield from _spans(element)
    elif not isinstance(value, dict):
        raise TypeError("it is no object")
    elif found := next((each for each in FORMATS if each.recognises(value)), None):
        yield from found.spans(value)
    elif wrapper := next((key for key in _WRAPPERS if key in value), None):
        yield from _spans(value[wrapper])
    elif all(each and isinstance(each, list) for each in value.values()):  # As by session.
        yield from _spans(list(value.values()))
    else:
        raise TypeError("it is in no format")
