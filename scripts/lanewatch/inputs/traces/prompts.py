"""Measure a model call and the parts of its prompt. `int_lanewatch__model_calls` judges it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from lanewatch.inputs.traces.conventions import ANY, Kind
from lanewatch.inputs.traces.messages import Messages, Part, Voice
from lanewatch.inputs.traces.steps import ModelCall
from lanewatch.inputs.traces.tokens import Tokens, read_tokens
from lanewatch.inputs.traces.values import as_name, checksum, decoded, first

Counts = dict[str, Any]
Exchange = Sequence[Part]

_CANCELLED = re.compile(r"cancel|abort|GeneratorExit|KeyboardInterrupt", re.IGNORECASE)
_IDENTIFIER = re.compile(r"[\w.:-]+", re.ASCII)
_OPENING_LETTERS = 64
_BASE64, _FILE_CHARS = re.compile(r"[A-Za-z0-9+/]{256}"), 2000


def measure_model_call(model: ModelCall) -> Counts:
    """Its columns of `trace_model_calls`, but for its ids and time."""
    attributes = model.span.attributes
    is_text = model.is_visible and not any(_holds_file(part.text) for part in model.prompt.parts)
    counts: Counts = {
        "model": as_name(first(attributes, ANY.model)),
        "agent": _agent(model),
        "is_nested": model.within is not None,
        "offers_checksum": checksum(sorted(model.offers)) if model.offers else None,
        "is_failed": model.is_refused,
        "is_cancelled": bool(_CANCELLED.search(str(attributes.get("error.type")))),
        "shows_input": is_text,
        "is_input_cut": model.is_cut,
        "has_stored_input": model.has_stored_input,
        "reply_chars": sum(map(len, model.said)) if model.said or model.asks else None,
    }
    sizes = measure_prompt(model.prompt) if is_text else {}
    sizes["definition_chars"] = sum(filter(None, model.offers.values())) or None
    return counts | _tokens(model)._asdict() | sizes


def measure_prompt(prompt: Messages) -> Counts:
    *earlier, current = _exchanges(prompt.parts)
    # A copy that a client sent back lacks the tool calls, so only what was said is compared.
    copies: dict[tuple[Part, ...], list[Exchange]] = defaultdict(list)
    for exchange in earlier:
        said = *(part for part in exchange if part.voice is Voice.USER), *_answer(exchange)
        copies[said].append(exchange)
    repeated = [said for said, same in copies.items() if same[1:]]
    return {
        "system_chars": sum(map(len, prompt.system)),
        "system_checksum": _opening_checksum(prompt.system),
        "history_chars": sum(map(_chars, earlier)),
        "request_chars": _chars(current, Voice.USER),
        "step_chars": _chars(current, Voice.MODEL, Voice.ASK),
        "result_chars": _chars(current, Voice.RESULT),
        "ends_with_result": bool(current) and current[-1].voice is Voice.RESULT,
        "exchanges": len(earlier),
        "last_answer_chars": _chars(_answer(earlier[-1])) if earlier else None,
        "repeated_exchanges": len(repeated),
        "repeated_request_chars": sum(_chars(exchange, Voice.USER) for exchange in repeated),
        "extra_copies": len(earlier) - len(copies),
        "extra_chars": sum(_chars(copy) for same in copies.values() for copy in same[1:]),
    }


def _holds_file(text: str) -> bool:
    """A recorder may write an image as text, whose size says nothing of what the model read."""
    return any(_BASE64.match(text, at) for at in range(_FILE_CHARS, len(text), _FILE_CHARS))


def _opening_checksum(system: Sequence[str]) -> int | None:
    """It tells agents apart, whatever is appended. A shorter text could be guessed from it."""
    letters = "".join(filter(str.isalpha, "".join(system[:1])[: 4 * _OPENING_LETTERS]))
    return checksum([letters[:_OPENING_LETTERS]]) if len(letters) >= _OPENING_LETTERS else None


def _exchanges(parts: Iterable[Part]) -> list[list[Part]]:
    """An exchange ends where the user speaks after the model's answer. The last is still open."""
    exchanges: list[list[Part]] = [[]]
    for part in parts:
        if part.voice is Voice.USER and exchanges[-1] and exchanges[-1][-1].voice is Voice.MODEL:
            exchanges.append([])
        exchanges[-1].append(part)
    return exchanges


def _answer(exchange: Exchange) -> Exchange:
    start = len(exchange)
    while start and exchange[start - 1].voice is Voice.MODEL:
        start -= 1
    return exchange[start:]


def _chars(parts: Exchange, *voices: Voice) -> int:
    return sum(len(part.text) for part in parts if not voices or part.voice in voices)


def _agent(model: ModelCall) -> str | None:
    """The node of a graph that made the call, or else the nearest agent around it."""
    spans = list(model.layers)
    if model.host and model.host.span.kind is Kind.AGENT:
        spans.append(model.host.span)
    metadata = decoded(model.span.attributes.get("metadata"))
    names = [metadata.get("langgraph_node") if isinstance(metadata, dict) else None]
    names += (first(span.attributes, ANY.agent_name) for span in spans)
    if (name := next(filter(None, map(as_name, names)), None)) is None:
        return None
    # A role such as "{topic} Researcher" holds the user's words. Eight bits tell a few apart.
    return name if _IDENTIFIER.fullmatch(name) else f"unnamed-{checksum([name]) & 0xFF:02x}"


def _tokens(model: ModelCall) -> Tokens:
    """A layer around a failed attempt has the tokens of the one that succeeded."""
    for span in model.layers[: 1 if model.is_refused else None]:
        if (tokens := read_tokens(span.attributes)) != Tokens():
            return tokens
    return Tokens()
