"""A log record that holds a message of a model call, and names the span of that call."""

import zlib
from collections.abc import Iterator
from typing import Any

from lanewatch.inputs.traces.formats.columns import mapping
from lanewatch.inputs.traces.spans import Json, Span, new_span


def message(
    ids: tuple[str | None, str | None],
    name: str | None,
    time: Any,
    attributes: Json,
    body: Any,
    *,
    has_lost_attributes: bool = False,
) -> Iterator[Span]:
    """It as a part of its span. Any other log record gives nothing."""
    trace, own = ids
    name = name or attributes.get("event.name") or ""
    if not (trace and own and name.startswith("gen_ai.")):
        return
    event = attributes | (mapping(body) or {"content": body or None})
    part = new_span(
        (trace, own, None),
        name,
        (time, 0),
        {},
        (),
        {},
        is_error=False,
        has_lost_attributes=has_lost_attributes,
    )
    part.add_events([(name, event)])
    part.part = f"{part.start}-{zlib.crc32(ascii((name, event)).encode()):x}"
    yield part
