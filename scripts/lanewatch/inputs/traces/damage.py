"""Measure how a result was spoilt on its way to the model: cut short, or never rendered."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from lanewatch.inputs.traces.matching import Texts
from lanewatch.inputs.traces.values import decoded, leaves

# What JavaScript, Python, Java and .NET make of an object that nobody turned into text.
_OBJECT = re.compile(
    r"\[object [A-Z]\w+\]"
    r"|<(?:[\w.]{1,200} object|(?:coroutine|generator|async_generator) object [\w.<>]{1,200})"
    r" at 0x[\da-fA-F]+>"
    r"|\b[a-z]{2,20}\.[\w.$]{1,200}[A-Z][\w$;]{0,80}@[\da-f]{6,8}\b"
    r"|\bSystem\.[\w.]{1,200}`\d\[[\w.,\[\]]{1,200}\]"
)
_LABEL_OR_BULLETS = re.compile(r"(?:[^:]{0,60}:)?[\W\d]*")
_SCORE = re.compile(r"(?:_|relevance_?|similarity_?|rerank_?)?score|similarity", re.IGNORECASE)
_HEADING_CHARS = 300
"""So much at the start of a text may be its envelope, such as a title and an address."""
_TAG = re.compile(r"</?\w+>")
_PRINTED = re.compile(r"""[\[{(\s]*(?:[\w.]+\()?['"]?\w+(?:['"]:|=)""")
_PRINTED_KEY = re.compile(r"""\b([^\W\d]\w*)(?:['"]:|=)""")


def count_objects(texts: Iterable[str]) -> int:
    return sum(len(_OBJECT.findall(text)) for text in texts if _may_have_object(text))


def unrendered_chars(texts: Iterable[str]) -> int:
    """The size of the lines that hold only such objects, with at most a label or a bullet."""
    chars = 0
    for text in filter(_may_have_object, texts):
        for line in text.splitlines():
            rest = _OBJECT.sub("", line)
            if rest != line and _LABEL_OR_BULLETS.fullmatch(_TAG.sub("", rest)):
                chars += len(line)
    return chars


def _may_have_object(text: str) -> bool:
    return "@" in text or "[object " in text or " at 0x" in text or "System." in text


def measure_cut(result: Any, prompt: Texts) -> dict[str, Any]:
    """What a prompt lacks of the fields whose beginning or end it holds.

    A cut leaves one or both ends of a text or of a list of records. An envelope, a score or
    metadata is left out everywhere, and so counts for nothing.
    """
    fields = sorted(_by_key(result).values(), key=lambda field: -field.words)
    kept = [field for field in fields if _begins_in(field, prompt) or _ends_in(field, prompt)]
    return {
        "chars_cut": sum(_chars_missing(field, prompt) for field in kept),
        "has_main_field": bool(kept) and kept[0] is fields[0],
    }


def lacks_only_scores(result: Any, prompt: Texts) -> bool:
    """A search's scores say how it ranked what it found, and are no part of that."""
    fields = _by_key(result)
    rest = [field for key, field in fields.items() if not _SCORE.fullmatch(key)]
    return len(rest) < len(fields) and not any(_chars_missing(field, prompt) for field in rest)


def _by_key(result: Any) -> dict[str, Texts]:
    texts: dict[str, list[str]] = defaultdict(list)
    for key, text in _fields(result, ""):
        texts[key].append(text)
    return {key: field for key, each in texts.items() if (field := Texts(each)).words}


def _chars_missing(field: Texts, prompt: Texts) -> int:
    """Records repeat each other's words, so a word is there only as often as the prompt has it."""
    too_few = (field.word_counts - prompt.word_counts).total()
    missing = max(too_few, field.words - field.quoted_in(prompt))
    return sum(map(len, field.texts)) * missing // field.words


def _begins_in(field: Texts, prompt: Texts) -> bool:
    text = next(part for part in field.parts if part.words)
    return tuple(text.words[: text.run_length]) in prompt.runs(text.run_length)


def _ends_in(field: Texts, prompt: Texts) -> bool:
    """Whether what arrived is its end, in one piece. Markup is stripped all through a text."""
    missing = _chars_missing(field, prompt)
    if missing <= _HEADING_CHARS:
        return False
    end = []
    for text in field.texts:
        end.append(text[max(missing, 0) :])
        missing -= len(text)
    rest = Texts(filter(None, end))
    return rest.words > 0 and 5 * _chars_missing(rest, prompt) < sum(map(len, end))


def _fields(value: Any, key: str) -> Iterator[tuple[str, str]]:
    """Each text with the key that it stands under, in JSON or in an object as Python prints it."""
    value = decoded(value)
    if isinstance(value, dict):
        for name, part in value.items():
            yield from _fields(part, name)
    elif isinstance(value, list):
        for part in value:
            yield from _fields(part, key)
    elif isinstance(value, str) and _PRINTED.match(value):
        pieces = _PRINTED_KEY.split(value)
        yield from zip(pieces[1::2], pieces[2::2], strict=True)
    else:
        yield from ((key, text) for text in leaves(value))
