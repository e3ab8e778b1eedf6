"""A span, whichever format it came in."""

import base64
import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from msgspec import Struct

from lanewatch.inputs.traces.conventions import CHOICE_EVENTS, MESSAGE_EVENTS, Keys, Kind, kind_of
from lanewatch.inputs.traces.values import decoded

ATTRIBUTE_LIMIT = 128
"""How many attributes, and how many events, an OpenTelemetry SDK keeps on a span by default."""

ERROR_CODES = (2, "2", "STATUS_CODE_ERROR", "ERROR", "Error")

Json = dict[str, Any]
Event = tuple[str, Json]

_NAME_CHARS = 128
_PLAIN_ID = re.compile(r"[\w.:-]{1,128}", re.ASCII)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MESSAGE_ROLES = {
    f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")
}


class Span(Struct, eq=False):
    trace_id: str
    span_id: str
    parent_id: str | None
    name: str
    start: int
    """Nanoseconds since 1970, as is `end`."""
    end: int
    is_error: bool
    has_lost_attributes: bool
    kind: Kind
    attributes: dict[str, Any]
    resource: Mapping[str, Any]
    export: str | None = None
    """The product that it was exported from, if that may have left something out."""
    left_out: Keys = ()
    """What the export lacks: its `input`, `output` or `metadata`, or `spans` next to it."""
    children: int = 0
    """The export says that it has at least so many, or that the trace has so many spans."""
    is_at_edge: bool = False
    """It ran on after the last start in its export, so its later children may lie outside."""
    part: str = ""
    """Set on a record that only adds to the span of its id, or with no id to its whole trace."""
    revision: int = 0
    """Of two records of one span, that with the higher one stands."""

    def add_events(self, events: Iterable[Event]) -> None:
        """Make attributes of the events that hold messages. An exception's text is left behind."""
        attributes = self.attributes
        for name, event in events:
            if name in _MESSAGE_ROLES:
                message = _message(_MESSAGE_ROLES[name], event)
                attributes.setdefault(MESSAGE_EVENTS, []).append(message)
            elif name == "gen_ai.choice":
                choice = event.get("message", event.get("gen_ai.event.content", event))
                attributes.setdefault(CHOICE_EVENTS, []).append(decoded(choice))
            elif name.startswith("gen_ai."):
                attributes.update(event)

    def keep_only_names(self) -> None:
        texts = ((key, value) for key, value in self.attributes.items() if isinstance(value, str))
        self.attributes = {key: text for key, text in texts if len(text) <= _NAME_CHARS}
        self.has_lost_attributes = True


def new_span(
    ids: tuple[str, str, str | None],
    name: str | None,
    times: Sequence[Any],
    attributes: Json,
    events: Iterable[Event],
    resource: Json,
    *,
    is_error: bool,
    has_lost_attributes: bool,
    export: str | None = None,
    left_out: Keys = (),
) -> Span:
    """From the ids of the trace, the span and its parent, and its start and end, as written."""
    trace, own, parent = ids
    if not isinstance(name := name or "", str) or not isinstance(resource, dict):
        raise TypeError("it is no span")
    spell = _vendor_id if export in ("langfuse", "langsmith", "phoenix") else _hex_id
    span = Span(
        spell(trace, 32),
        spell(own, 16),
        spell(parent, 16) if parent and str(parent).strip("0") else None,
        name,
        nanoseconds(times[0]),
        nanoseconds(times[1]),
        is_error,
        has_lost_attributes,
        kind_of(name, attributes),
        attributes,
        resource,
        export,
        left_out,
    )
    if events and span.kind is not Kind.OTHER:
        span.add_events(events)
    return span


def trace_fields(trace_id: str, resource: Json, export: str) -> Span:
    """The row of a trace, in an export that keeps its session or its release apart."""
    trace_id = _vendor_id(trace_id, 32)
    return Span(
        trace_id, "", None, "", 0, 0, False, False, Kind.OTHER, {}, resource, export, part="trace"
    )


def _message(role: str, event: dict[str, Any]) -> dict[str, Any]:
    body = decoded(event.get("gen_ai.event.content"))
    body = body if isinstance(body, dict) else event
    message = {"role": role, "content": decoded(body.get("content"))}
    if role == "tool":
        message["tool_call_id"] = body.get("id")
    elif asks := body.get("tool_calls"):
        message["tool_calls"] = decoded(asks)
    return message


def _vendor_id(text: str, digits: int) -> str:
    """As the product shows it. But its users may choose any text, and then a digest is kept."""
    if _PLAIN_ID.fullmatch(text):
        return text
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:digits]


def _hex_id(text: str | int, digits: int) -> str:
    """An id in lower-case hex, which some write in capitals, in base64 or as a number."""
    if isinstance(text, int):
        return f"{abs(text):0{digits}x}"
    if text[-1] == "=":
        return base64.urlsafe_b64decode(text).hex()
    number = int(text, 16)
    return text.lower() if len(text) == digits else f"{number:0{digits}x}"


def nanoseconds(time: Any) -> int:
    """A count of them, or ISO 8601, which is UTC if it names no zone."""
    if isinstance(time, str) and time and not time.isdigit():
        moment = datetime.fromisoformat(time)
        since = moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH
        time = since // timedelta(microseconds=1) * 1000
    if (count := int(time or 0)).bit_length() > 63:
        raise ValueError("it is no time")
    return count
