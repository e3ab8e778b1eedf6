"""The steps of an agent: a call of a model, and a call that fetches something."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from lanewatch.inputs.traces import matching
from lanewatch.inputs.traces.conventions import ANY, GOOGLE_ADK, Kind
from lanewatch.inputs.traces.messages import Ask, Messages, offered_tools, read_messages
from lanewatch.inputs.traces.spans import Span
from lanewatch.inputs.traces.values import (
    as_name,
    decoded,
    first,
    gather_lists,
    is_cut_json,
    is_redacted,
    leaves,
)

_DOCUMENT_TEXTS = ("content", "page_content", "pageContent", "text", "memory", "snippet", "body")
_NOTHING = ("None", "null", "undefined")
_USUAL_LIMITS = {
    100,
    200,
    250,
    300,
    *(2**power - less for power in range(7, 21) for less in (0, 1)),
}


@dataclass(slots=True, eq=False)
class Step:
    span: Span
    above: tuple[Span, ...]
    """The agent, model, tool and retrieval spans around it, from the outermost."""
    turn: int = 0
    within: Span | None = None
    """The tool call that it is a part of. The steps of a sub-agent share one."""


@dataclass(slots=True, eq=False)
class ModelCall(Step):
    prompt: Messages = field(default_factory=Messages)
    asks: list[Ask] = field(default_factory=list)
    said: list[str] = field(default_factory=list)
    has_reply: bool = False
    offers: frozenset[str] = frozenset()

    @property
    def is_visible(self) -> bool:
        """Whether the span shows the text of a conversation, with nothing withheld."""
        prompt = self.prompt
        return (
            prompt.has_speaker
            and not prompt.has_unseen_part
            and bool(prompt.texts or prompt.system)
        )

    @property
    def is_cut(self) -> bool:
        """Whether a limit of the SDK may have taken a part of the input.

        A limit on the length of values leaves no count. It shows in the longest value, which is
        then broken JSON, or of a round length, or exactly as long as another.
        """
        if self.span.has_lost_attributes:
            return True
        values = [value for value in self.span.attributes.values() if isinstance(value, str)]
        values += (*self.prompt.system, *self.prompt.texts)
        size = max(map(len, values), default=0)
        longest = {value for value in values if len(value) == size}
        if all(decoded(value) is not value for value in longest):
            return False
        is_round = size in _USUAL_LIMITS or (size > 0 and size % 500 == 0)
        return is_round or (len(longest) > 1 and size >= 64) or any(map(is_cut_json, longest))

    def mentions(self, texts: list[str]) -> bool:
        """Whether the text is anywhere in its input, or in the raw request of its span."""
        request = str(first(self.span.attributes, ANY.request) or "")
        raw = [request] if request and matching.may_hold(request, texts) else []
        return matching.holds([*self.prompt.all_texts(), *raw], texts)


@dataclass(slots=True, eq=False)
class Item:
    """One document, or the result of a tool."""

    texts: list[str]
    """Empty if its text was not recorded."""
    record: Any = None
    """A document as it was recorded, with its id and its metadata."""


@dataclass(slots=True, eq=False)
class Fetch(Step):
    name: str = ""
    has_source: bool = False
    is_failed: bool = False
    items: list[Item] | None = None
    """None if not even their number was recorded."""
    is_hidden: bool = False
    is_cut: bool = False
    payload: Any = None
    call_id: str | None = None
    asker: ModelCall | None = None
    ids: frozenset[str] = frozenset()
    """The ids under which its result may stand in a prompt."""

    @property
    def lane(self) -> str:
        return f"{self.span.kind}:{self.name}"

    @property
    def is_tool(self) -> bool:
        return self.span.kind is Kind.TOOL


def texts_of(calls: Iterable[Fetch]) -> list[str]:
    return [text for call in calls for item in call.items or () for text in item.texts]


def model_call(span: Span, above: tuple[Span, ...]) -> ModelCall:
    attributes = span.attributes
    gather_lists(attributes)
    agent = above[-1].attributes if above and above[-1].kind is Kind.AGENT else {}
    prompt = read_messages(
        first(attributes, ANY.messages) or first(attributes, ANY.request),
        first(attributes, ANY.system),
    )
    if not prompt.system and (system := first(agent, ANY.system)):
        prompt.add(decoded(system), prompt.system)
    reply = read_messages(first(attributes, ANY.reply))
    has_reply = bool(reply.asks or reply.texts or reply.has_speaker)
    offers = _offers(attributes) or next(
        (_offers(each.attributes) for each in above[::-1] if each.kind in (Kind.AGENT, Kind.TOOL)),
        frozenset(),
    )
    return ModelCall(span, above, 0, None, prompt, reply.asks, reply.texts, has_reply, offers)


def _offers(attributes: dict[str, Any]) -> frozenset[str]:
    for key in ANY.offers:
        if (value := attributes.get(key)) and (names := offered_tools(value)):
            return names
    return frozenset()


def fetch(span: Span, above: tuple[Span, ...]) -> Fetch:
    call = Fetch(span, above)
    call.is_failed = span.is_error or "error.type" in span.attributes
    if call.is_tool:
        _read_tool(call, span.attributes)
    else:
        gather_lists(span.attributes)
        _read_retrieval(call, span.attributes)
    return call


def _read_tool(call: Fetch, attributes: dict[str, Any]) -> None:
    name = first(attributes, ANY.tool_name) or call.span.name.removeprefix("execute_tool ")
    call.name = as_name(name) or "unnamed"
    call_id = first(attributes, ANY.call_id)
    call.call_id = str(call_id) if call_id and not is_redacted(call_id) else None
    payload = first(attributes, ANY.result)
    if payload == "{}" and first(attributes, GOOGLE_ADK.result) is payload:
        payload = None  # This is how ADK spells "content off".
    elif isinstance(payload, str) and (printed := re.search(r"\btool_call_id='([^']+)'", payload)):
        call.call_id, payload = call.call_id or printed[1], None
    elif not isinstance(payload, str) or '"tool_call_' in payload:
        # Some frameworks record the message that they made of the result.
        for result in read_messages(payload).results[-1:]:
            if call.call_id in (None, result.call_id):
                call.call_id, payload = result.call_id, result.payload
    texts = leaves(payload)
    call.payload = payload
    call.is_hidden = payload is None or (len(texts) == 1 and is_redacted(texts[0]))
    if not call.is_hidden:
        call.items = [Item(texts)] if texts and payload not in _NOTHING else []


def _read_retrieval(call: Fetch, attributes: dict[str, Any]) -> None:
    source = as_name(first(attributes, ANY.source))
    call.has_source = source is not None
    call.name = source or _name_without_query(call.span) or "unnamed"
    found = decoded(first(attributes, ANY.documents))
    if isinstance(found, dict):
        found = first(found, ("documents", "results"))
    call.is_cut = call.span.has_lost_attributes or is_cut_json(found)
    if isinstance(found, list) and not call.is_cut:
        call.items = [_document(decoded(record)) for record in found]
        call.is_hidden = any(is_redacted(text) for item in call.items for text in item.texts)
        for item in call.items if call.is_hidden else ():
            item.texts = []
    elif not call.is_cut:
        call.is_hidden = True
        if re.fullmatch("[0-9]{1,4}", count := str(first(attributes, ANY.document_count))):
            call.items = [Item([]) for _ in range(int(count))]


def _name_without_query(span: Span) -> str | None:
    name, query = span.name.removeprefix("retrieval "), first(span.attributes, ANY.query)
    if isinstance(query, str) and " " in query.strip():
        name = name.partition(query[:20])[0]
    return as_name(name)


def _document(record: Any) -> Item:
    if not isinstance(record, dict):
        # A bare word is more likely an id than a text.
        return Item([record] if isinstance(record, str) and " " in record else [])
    if isinstance(inner := record.get("document"), dict):
        record = inner
    return Item(leaves(first(record, _DOCUMENT_TEXTS)), record)
