"""A span as Phoenix's API gives it, with its kind and its status beside its attributes."""

from collections.abc import Iterator

from lanewatch.inputs.traces.formats import phoenix
from lanewatch.inputs.traces.spans import Json, Span


def recognises(record: Json) -> bool:
    return "span_kind" in record and "context" in record and "resource" not in record


def spans(record: Json) -> Iterator[Span]:
    """The API does not name the project, so whoever saves a span may add that."""
    empty = {"project": None, "attributes": None, "events": None}
    return phoenix.spans(empty | record)
