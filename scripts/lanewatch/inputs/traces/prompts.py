"""Measure a model call and the parts of its prompt. `int_lanewatch__model_calls` judges it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from lanewatch.inputs.traces.conventions import ANY, Kind
from lanewatch.inputs.traces.messages import Messages, Part, Voice
from lanewatch.inputs.traces.steps import ModelCall
from lanewatch.inputs.traces.values import as_name, checksum, decoded, first

Counts = dict[str, Any]
Exchange = Sequence[Part]

_CANCELLED = re.compile(r"cancel|abort|GeneratorExit|KeyboardInterrupt", re.IGNORECASE)
_IDENTIFIER = re.compile(r"[\w.:-]+", re.ASCII)
_OPENING_LETTERS = 64
_NO_HISTORY = {
    **dict.fromkeys(("history_chars", "exchanges", "extra_copies", "extra_chars"), 0),
    **dict.fromkeys(("repeated_exchanges", "repeated_request_chars"), 0),
    "last_answer_chars": None,
}
_BASE64, _FILE_CHARS = re.compile(r"[A-Za-z0-9+/]{256}"), 2000


def measure_model_call(model: ModelCall) -> Counts:
    """Its columns of `trace_model_calls`, but for its ids and time."""
    attributes, tokens = model.span.attributes, model.tokens
    long_texts = [part.text for part in model.prompt.parts if len(part.text) > _FILE_CHARS]
    is_text = model.is_visible and not any(map(_holds_file, long_texts))
    error = attributes.get("error.type")
    counts: Counts = {
        "model": as_name(first(attributes, ANY.model)),
        "agent": _agent(model),
        "is_nested": model.within is not None,
        "offers_checksum": checksum(sorted(model.offers)) if model.offers else None,
        "is_failed": model.is_refused,
        "is_cancelled": bool(error and _CANCELLED.search(str(error))),
        "shows_input": is_text,
        "is_input_cut": model.is_cut,
        "has_stored_input": model.has_stored_input,
        "input_tokens": tokens.input_tokens,
        "cached_tokens": tokens.cached_tokens,
        "output_tokens": tokens.output_tokens,
        "reply_chars": sum(map(len, model.said)) if model.said or model.asks else None,
        "definition_chars": sum(filter(None, model.offers.values())) or None,
    }
    if is_text:
        counts |= measure_prompt(model.prompt)
    return counts


def measure_prompt(prompt: Messages) -> Counts:
    *earlier, current = _exchanges(prompt.parts)
    chars: dict[Voice, int] = defaultdict(int)
    for part in current:
        chars[part.voice] += len(part.text)
    return {
        "system_chars": sum(map(len, prompt.system)),
        "system_checksum": _opening_checksum("".join(prompt.system[:1])[: 4 * _OPENING_LETTERS]),
        "request_chars": chars[Voice.USER],
        "step_chars": chars[Voice.MODEL] + chars[Voice.ASK],
        "result_chars": chars[Voice.RESULT],
        "ends_with_result": bool(current) and current[-1].voice is Voice.RESULT,
        **_measure_history(earlier),
    }


def _measure_history(earlier: Sequence[Exchange]) -> Counts:
    if not earlier:
        return _NO_HISTORY
    # A copy that a client sent back lacks the tool calls, so only what was said is compared.
    copies: dict[tuple[Part, ...], list[Exchange]] = defaultdict(list)
    for exchange in earlier:
        copies[*_asked(exchange), *_answer(exchange)].append(exchange)
    repeated = [same for same in copies.values() if same[1:]]
    return {
        "history_chars": sum(map(_chars, earlier)),
        "exchanges": len(earlier),
        "last_answer_chars": _chars(_answer(earlier[-1])),
        "repeated_exchanges": len(repeated),
        "repeated_request_chars": sum(_chars(_asked(same[0])) for same in repeated),
        "extra_copies": len(earlier) - len(copies),
        "extra_chars": sum(_chars(copy) for same in repeated for copy in same[1:]),
    }


def _holds_file(text: str) -> bool:
    """A recorder may write an image as text, whose size says nothing of what the model read."""
    return any(_BASE64.match(text, at) for at in range(_FILE_CHARS, len(text), _FILE_CHARS))


def _opening_checksum(opening: str) -> int | None:
    """It tells agents apart, whatever is appended. A shorter text could be guessed from it."""
    letters = "".join(filter(str.isalpha, opening))
    return checksum([letters[:_OPENING_LETTERS]]) if len(letters) >= _OPENING_LETTERS else None


def _exchanges(parts: Iterable[Part]) -> list[list[Part]]:
    """An exchange ends where the user speaks after the model's answer. The last is still open."""
    exchanges: list[list[Part]] = [[]]
    last: Voice | None = None
    for part in parts:
        if last is Voice.MODEL and part.voice is Voice.USER:
            exchanges.append([])
        exchanges[-1].append(part)
        last = part.voice
    return exchanges


def _asked(exchange: Exchange) -> Exchange:
    return [part for part in exchange if part.voice is Voice.USER]


def _answer(exchange: Exchange) -> Exchange:
    start = len(exchange)
    while start and exchange[start - 1].voice is Voice.MODEL:
        start -= 1
    return exchange[start:]


def _chars(parts: Exchange) -> int:
    return sum([len(part.text) for part in parts])


def _agent(model: ModelCall) -> str | None:
    """The node of a graph that made the call, or else the nearest agent around it."""
    spans = list(model.layers)
    if model.host and model.host.span.kind is Kind.AGENT:
        spans.append(model.host.span)
    metadata = decoded(model.span.attributes.get("metadata"))
    names = [metadata.get("langgraph_node") if isinstance(metadata, dict) else None]
    names += [first(span.attributes, ANY.agent_name) for span in spans]
    if (name := next(filter(None, map(as_name, names)), None)) is None:
        return None
    # A role such as "{topic} Researcher" holds the user's words. Eight bits tell a few apart.
    return name if _IDENTIFIER.fullmatch(name) else f"unnamed-{checksum([name]) & 0xFF:02x}"
