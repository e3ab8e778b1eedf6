"""The steps of an agent: a call of a model, and a call that fetches something."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

from msgspec import Struct, field

from lanewatch.inputs.traces.conventions import ANY, BLANKED, OMITS_DOCUMENTS, STORED_INPUT, Kind
from lanewatch.inputs.traces.dialects import document, documents_in, returned
from lanewatch.inputs.traces.failures import declares_error
from lanewatch.inputs.traces.matching import Texts
from lanewatch.inputs.traces.messages import Ask, Messages, Offers, offered_tools, read_messages
from lanewatch.inputs.traces.spans import Span
from lanewatch.inputs.traces.tokens import Tokens, read_tokens
from lanewatch.inputs.traces.values import (
    as_name,
    decoded,
    first,
    gather_lists,
    has_redaction,
    is_cut_json,
    is_redacted,
    leaves,
)

NOTHING = ("None", "null", "undefined")
OPERATION = re.compile(r"^(retrieval|vector_db_retrieve|execute_tool) |\.(task|workflow)$")
"""What a convention adds to the name of a span."""
_NO_TOKENS = Tokens()
_PRINTED_ID = re.compile(r"tool_call_id=(?<!\wtool_call_id=)'([^']+)'")


class Step(Struct, eq=False):
    """A span of an agent, a model, a tool or a retrieval."""

    span: Span
    parent: "Step | None"
    """The nearest step around it."""
    host: "Step | None" = None
    """The nearest agent or tool around it."""
    agent: "Step | None" = None
    """The outermost agent around it."""
    within: "Step | None" = None
    """The tool call that it is a part of. The steps of a sub-agent share one."""
    turn: int = 0
    place: int = 0
    """Among the model calls or the fetches of its trace, in the order of time."""
    first: int = 0
    last: int = 0
    """It has the number `first`, and the steps inside it have the next ones, up to `last`."""

    def encloses(self, other: "Step") -> bool:
        return self.first < other.first <= self.last


class ModelCall(Step, dict=True):
    prompt: Messages = field(default_factory=Messages)
    asks: list[Ask] = []
    said: list[str] = []
    has_reply: bool = False
    offers: Offers = {}
    layers: list[Span] = []
    """Its own span, and the one around it if that records the same call."""

    # The rest is set by `settle`.
    is_visible: bool = False
    is_refused: bool = False
    """Whether it failed before the model wrote anything."""
    is_cut: bool = False
    longest: list[str] = []
    """Its longest values. A limit on their length leaves no count, and can show only here."""
    has_stored_input: bool = False
    """Whether the provider adds input that it holds, which no span records."""
    layer_tokens: list[Tokens] = []

    def settle(self) -> None:
        """Work out what every measure asks, once the layers around it have filled it in."""
        span, prompt = self.span, self.prompt
        self.is_visible = prompt.is_visible
        if _has_error(span) and not (self.said or self.asks):
            self.is_refused = first(span.attributes, ANY.output_tokens) in (None, 0, "0")
        # JSON that has its end was not cut, though a text in it may have been.
        values = [v for v in span.attributes.values() if type(v) is str and v[-1:] not in "]}"]
        values += (*prompt.system, *prompt.texts)
        size = max(map(len, values), default=0)
        self.longest = sorted({value for value in values if len(value) == size})
        self.is_cut = span.has_lost_attributes or any(map(is_cut_json, self.longest))
        self.has_stored_input = self._names_stored_input()
        self.layer_tokens = [read_tokens(layer.attributes) for layer in self.layers]

    @property
    def tokens(self) -> Tokens:
        """Its own: a layer around a failed attempt has those of the one that succeeded."""
        for tokens in self.layer_tokens[: 1 if self.is_refused else None]:
            if tokens != _NO_TOKENS:
                return tokens
        return _NO_TOKENS

    @property
    def prompt_tokens(self) -> int | None:
        """The size of its prompt, which is the same in every attempt."""
        for tokens in self.layer_tokens:
            if tokens.input_tokens:
                return tokens.input_tokens
        return None

    @cached_property
    def is_hidden(self) -> bool:
        return not self.is_visible or has_redaction("\n".join(self.prompt.all_texts()))

    @property
    def may_omit_documents(self) -> bool:
        return any(span.resource.get("otel.scope.name") in OMITS_DOCUMENTS for span in self.layers)

    def _names_stored_input(self) -> bool:
        for span in self.layers:
            attributes = span.attributes
            for key in attributes.keys() & ANY.parameters:
                if isinstance(given := decoded(attributes[key]), dict) and (
                    any(map(given.get, STORED_INPUT)) or isinstance(given.get("prompt"), dict)
                ):
                    return True
            # Of a conversation or a stored prompt of the Responses API, no more than this shows.
            if first(attributes, ANY.stored_input) or (
                attributes.get("openai.api.type") == "responses"
                and ("gen_ai.conversation.id" in attributes or not self.prompt.system)
            ):
                return True
        return False


class Inputs(Texts):
    """All the texts in the inputs of some model calls."""

    def __init__(self, models: Sequence[ModelCall]) -> None:
        super().__init__(dict.fromkeys(chain.from_iterable(m.prompt.all_texts() for m in models)))
        self._models = models

    @cached_property
    def _with_requests(self) -> tuple[Texts, str]:
        requests = (first(model.span.attributes, ANY.request) for model in self._models)
        texts = [*self.texts, *map(str, filter(None, requests))]
        return Texts(texts), "".join(texts).lower()

    def mention(self, texts: Texts) -> bool:
        """Whether all of `texts` is in the inputs, or in the raw requests of their spans."""
        places, lowered = self._with_requests
        # Most are ruled out without taking the requests apart.
        is_possible = all(key in lowered for key in texts.keys if key.isascii() and key.isalpha())
        return is_possible and 0 < texts.words == texts.quoted_in(places)


class Item(Struct, eq=False):
    """One document, or the result of a tool."""

    texts: list[str]
    """Empty if its text was not recorded."""
    record: Any = None
    """A document as it was recorded, with its id and its metadata."""
    words_missing: int | None = None
    """How many of a document's words no later prompt quotes, once that has been counted."""

    @property
    def size(self) -> int:
        return len("".join(self.texts).encode(errors="replace"))


class Fetch(Step):
    is_tool: bool = False
    is_write: bool = False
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
    texts: list[str] = []
    """Those of all its items."""


def texts_of(calls: Iterable[Fetch]) -> list[str]:
    return [text for call in calls for text in call.texts]


def model_call(span: Span, parent: Step | None, host: Step | None) -> ModelCall:
    attributes = span.attributes
    gather_lists(attributes)
    request = decoded(first(attributes, ANY.messages) or first(attributes, ANY.request))
    prompt = read_messages(request, first(attributes, ANY.system))
    model = ModelCall(span, parent, prompt=prompt, layers=[span])
    reply = read_messages(response := decoded(first(attributes, ANY.reply)))
    # The Responses API repeats its instructions and tools, and some recorders keep only that.
    is_echo = isinstance(response, dict) and response.get("object") == "response"
    prompt.system = prompt.system or (reply.system if is_echo else [])
    # LangChain keeps the provider's form of an ask beside its own.
    model.asks = list({ask if ask.call_id else n: ask for n, ask in enumerate(reply.asks)}.values())
    model.said = reply.texts
    model.has_reply = bool(reply.asks or reply.texts or reply.has_speaker)
    model.offers = (
        _offers(attributes)
        or offered_tools(prompt.definitions)
        or offered_tools(request if isinstance(request, dict) else None)
        or offered_tools(response if is_echo else None)
        or _offers(host.span.attributes if host else {})
    )
    return model


def _offers(attributes: dict[str, Any]) -> Offers:
    for key in ANY.offers:
        if (value := attributes.get(key)) and (names := offered_tools(value)):
            return names
    return {}


def _has_error(span: Span) -> bool:
    return span.is_error or "error.type" in span.attributes


def fetch(span: Span, parent: Step | None) -> Fetch:
    call = Fetch(span, parent, is_tool=span.kind is Kind.TOOL, is_failed=_has_error(span))
    if call.is_tool:
        _read_tool(call, span.attributes)
    else:
        call.is_write = span.kind is Kind.MEMORY_WRITE
        gather_lists(span.attributes)
        _read_retrieval(call, span.attributes)
    for item in call.items or ():
        call.texts += item.texts
    return call


def _read_tool(call: Fetch, attributes: dict[str, Any]) -> None:
    name = first(attributes, ANY.tool_name) or call.span.name.removeprefix("execute_tool ")
    call.name = as_name(name) or "unnamed"
    call_id = first(attributes, ANY.call_id)
    call.call_id = str(call_id) if call_id and not is_redacted(call_id) else None
    payload = returned(recorded := first(attributes, ANY.result))
    if recorded == "{}" and first(attributes, BLANKED) is recorded:
        payload = None
    elif isinstance(payload, str) and (printed := _PRINTED_ID.search(payload)):
        call.call_id, payload = call.call_id or printed[1], None
    elif not isinstance(payload, str) or '"tool_call_' in payload:
        # Some frameworks record the message that they made of the result.
        for result in read_messages(payload).results[-1:]:
            if call.call_id in (None, result.call_id):
                call.call_id, payload = result.call_id, result.payload
                call.is_failed |= result.is_error
    value = decoded(payload)
    call.is_failed |= declares_error(value)
    texts = leaves(value)
    call.payload = payload
    call.is_hidden = payload is None or (len(texts) == 1 and is_redacted(texts[0]))
    if not call.is_hidden:
        call.items = [Item(texts)] if texts and payload not in NOTHING else []


def _read_retrieval(call: Fetch, attributes: dict[str, Any]) -> None:
    source = as_name(first(attributes, ANY.source))
    call.has_source = source is not None
    call.name = source or as_name(OPERATION.sub("", call.span.name)) or "unnamed"
    if call.is_write:
        return
    found = documents_in(first(attributes, ANY.documents))
    call.is_cut = call.span.has_lost_attributes or is_cut_json(found)
    if isinstance(found, list) and not call.is_cut:
        call.items = [Item(*document(record)) for record in found]
        call.is_hidden = any(is_redacted(text) for item in call.items for text in item.texts)
        for item in call.items if call.is_hidden else ():
            item.texts = []
    elif not call.is_cut:
        call.is_hidden = True
        if re.fullmatch("[0-9]{1,4}", count := str(first(attributes, ANY.document_count))):
            call.items = [Item([]) for _ in range(int(count))]
