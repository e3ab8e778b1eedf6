"""The values of attributes: JSON inside text, flattened lists, and content that was withheld."""

import json
import re
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec

from lanewatch.inputs.load.names import has_name_form, normal_name, without_secret
from lanewatch.inputs.traces.conventions import LISTS, Keys

_MARK = (
    r"[\[<(](?i:redacted|scrubbed|masked|filtered|hidden|elided|not s[a-z]+\b)[^\]>)]{0,60}[\]>)]"
    r"|<(?:fully masked|truncated) due to [a-z ]+>"
)
_REDACTION = re.compile(_MARK)
_WORDS_FOR_REDACTED = {"__REDACTED__", "REDACTED", "redacted", "***", "****"}
_MEDIA = "@@@langfuseMedia:"
"""It stands for an attachment, or for a value that was too long to keep."""
_LONGEST_REDACTION = 80
_WRAPPER_TYPES = ("text", "json", "content", "input_text", "output_text")
_JSON_START = re.compile(r'[\[{][\[{\s]*"')
_decode = msgspec.json.Decoder().decode


def is_redacted(value: Any) -> bool:
    if not isinstance(value, str) or not 0 < len(value) <= _LONGEST_REDACTION:
        return isinstance(value, str) and value.startswith(_MEDIA)
    return (
        _REDACTION.fullmatch(value) is not None
        if value[0] in "[<("
        else value in _WORDS_FOR_REDACTED or value.startswith(_MEDIA)
    )


def has_redaction(text: str) -> bool:
    return "__REDACTED__" in text or _REDACTION.search(text) is not None


def decoded(value: Any) -> Any:
    """What a text holds if it is a JSON object, array or string. Any other value is left as is."""
    if isinstance(value, str) and value[:1] in ("{", "[", '"'):
        try:
            return _decode(value)
        except (ValueError, RecursionError):
            # The standard library also takes NaN, and half of a character that was cut in two.
            with suppress(ValueError, RecursionError):
                return json.loads(value)
    return value


def is_cut_json(value: Any) -> bool:
    return (
        isinstance(value, str) and _JSON_START.match(value) is not None and decoded(value) is value
    )


def first(attributes: Mapping[str, Any], keys: Keys) -> Any:
    """The value of the first of `keys` that is there, or None."""
    for key in keys:
        if key in attributes:
            return attributes[key]
    return None


def gather_lists(attributes: dict[str, Any]) -> None:
    """Put each flattened list together again, under its name in the conventions."""
    lists: dict[str, dict[str, Any]] = {}
    for name, (prefix, path, last) in _list_members(tuple(attributes)):
        node = lists.setdefault(prefix, {})
        for step in path:
            if type(child := node.get(step)) is not dict:
                child = node[step] = {}
            node = child
        node[last] = attributes[name]
    for prefix, tree in lists.items():
        attributes[prefix] = tree[""] if "" in tree else list(tree.values())


@lru_cache(maxsize=256)
def _list_members(names: Keys) -> list[tuple[str, tuple[str, list[str], str]]]:
    """A framework writes the same names again and again, so each set is taken apart once."""
    return [(name, place) for name in names if (place := _place_in_list(name))]


@lru_cache(maxsize=8192)
def _place_in_list(name: str) -> tuple[str, list[str], str] | None:
    for prefix in LISTS:
        rest = name.removeprefix(prefix)
        if name == prefix[:-1] or (rest != name and rest[:1].isdigit()):
            *path, last = name[len(prefix) :].split(".")
            return prefix, path, last
    return None


def leaves(value: Any) -> list[str]:
    """The data in a value, as texts: no keys, and nothing that only says what type a part is."""
    value = decoded(value)
    if isinstance(value, str):
        return [value] if value and not value.isspace() else []
    if isinstance(value, dict):
        value = [
            part
            for key, part in value.items()
            if key != "isError" and not (key == "type" and part in _WRAPPER_TYPES)
        ]
    if isinstance(value, list):
        return [leaf for part in value for leaf in leaves(part)]
    return [] if value is None else [str(value)]


def checksum(texts: Iterable[str]) -> int:
    """Enough bits to tell a few texts apart, and too few to give one back."""
    return zlib.crc32("".join(texts).encode(errors="replace")) & 0xFFFF


def as_name(value: Any) -> str | None:
    """A value that is fit to be kept as a name: no sentence, URL or error."""
    if isinstance(value, str):
        return _name(value)
    if isinstance(value, list):
        value = "+".join(map(str, value))
    return None if value is None or isinstance(value, dict) else _name(str(value))


@lru_cache(maxsize=1024)
def _name(text: str) -> str | None:
    name = normal_name(text.encode(errors="replace").decode())
    return without_secret(name) if name and has_name_form(name) and not is_redacted(name) else None
