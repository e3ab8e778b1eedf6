"""Read messages and tool definitions in the shape of any convention or provider."""

import json
import re
from collections.abc import Mapping
from enum import IntEnum, auto
from functools import lru_cache
from typing import Any

from msgspec import Struct

from lanewatch.inputs.traces.dialects import ROLES, asks_in, definition_in, parts_in, plain_message
from lanewatch.inputs.traces.values import decoded, first, is_redacted, leaves

_CALL_IDS = ("tool_call_id", "toolCallId", "toolUseId", "tool_use_id", "call_id", "id")
_TOOL_NAMES = ("name", "toolName")
_ARGUMENTS = ("arguments", "input", "args")
_PAYLOADS = ("result", "response", "output", "content", "contents")

# A part is known by its `type`, or by the key that it stands under.
_RESULTS = {
    *("tool_call_response", "tool-result", "tool_result", "function_call_output"),
    *("toolResult", "function_response", "functionResponse"),
}
_ASKS = {
    *("tool_call", "tool-call", "tool_use", "function_call"),
    *("tool_calls", "toolUse", "functionCall"),
}
_ATTACHMENTS = {
    *("blob", "uri", "file", "binary", "document", "image", "image_url", "input_file"),
    *("input_image", "inline_data", "inlineData", "file_data", "fileData"),
}
_SYSTEM_KEYS = {"system", "system_instruction", "systemInstruction", "instructions"}
_NO_TEXT = {
    *("role", "type", "id", "name", "finish_reason", "model", "tool_choice", "object"),
    *("signature", "thought_signature", "http_options", "labels", "cache_control"),
    *("response_metadata", "usage_metadata", "generation_info", "llm_output", "response_format"),
    *("system_fingerprint", "service_tier", "stop_reason", "extra_headers", "tools", "functions"),
}
_TEXT_PART = {"type", "text", "value", "content"}
_SPECIAL_KEYS = _RESULTS | _ASKS | _ATTACHMENTS | _SYSTEM_KEYS
_DATA_URL = re.compile(r"data:[\w.+/-]+;base64,")
_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str).encode

Offers = Mapping[str, int | None]
"""The name of each tool, with the size of its definition if more than the name was recorded."""


class Ask(Struct, frozen=True):
    """A model's request that a tool be called."""

    call_id: str | None
    name: str


class Result(Struct, frozen=True):
    """What a message gives as the answer to an `Ask`."""

    call_id: str | None
    name: str | None
    payload: Any
    is_error: bool = False


class Voice(IntEnum):
    USER = auto()
    MODEL = auto()
    ASK = auto()
    RESULT = auto()


class Part(Struct, frozen=True):
    voice: Voice
    text: str


class Messages(Struct):
    system: list[str] = []
    texts: list[str] = []
    """All that is neither the system prompt nor a tool's call or result."""
    results: list[Result] = []
    asks: list[Ask] = []
    parts: list[Part] = []
    """The texts, asks and results, in their order."""
    definitions: list[Any] = []
    """Those of the tools, where they stand among the messages."""
    has_unseen_part: bool = False
    _speakers: list[tuple[Any, int]] = []
    _all_texts: list[str] | None = None
    _by_id: dict[str | None, list[Result]] = {}

    @property
    def has_speaker(self) -> bool:
        """Whether anyone but a tool speaks. If not, this is only a part of a conversation."""
        return bool(self._speakers)

    @property
    def is_visible(self) -> bool:
        """Whether it shows the text of a conversation, with nothing withheld."""
        return bool(self._speakers and (self.texts or self.system)) and not self.has_unseen_part

    def history(self) -> list[str]:
        """The earlier exchanges: all up to the last answer that a user's text follows.

        The first text is not among them, since an application may put its context there.
        """
        end, is_followed = len(self.texts), False
        for role, start in reversed(self._speakers):
            if start < end and role not in ("assistant", "model"):
                is_followed = True
            elif start < end and is_followed:
                return self.texts[1:end]
            end = start
        return []

    def all_texts(self) -> list[str]:
        if self._all_texts is None:
            results = [text for result in self.results for text in leaves(result.payload)]
            self._all_texts = [*self.system, *self.texts, *results]
        return self._all_texts

    def results_of(self, ids: frozenset[str], name: str) -> list[Any]:
        """What it gives as the results of a tool: by these ids, or by name where there are none."""
        if not ids:
            return [result.payload for result in self.results if result.name == name]
        found = [result for each in (*ids, None) for result in self._by_id.get(each, ())]
        return [r.payload for r in found if r.name == name or (r.call_id and not r.name)]

    def add(self, node: Any, texts: list[str]) -> None:
        """Take in a message, a part of one, or a list of either. Plain text goes to `texts`."""
        if isinstance(node, dict):
            self._add_object(plain_message(node), texts)
        elif isinstance(node, list):
            for element in node:
                self.add(element, texts)
        elif not node or not isinstance(node, str):
            return
        elif is_redacted(node) or (node[0] == "d" and _DATA_URL.match(node)):
            self.has_unseen_part = True
        elif node[0] == "[" and (parts := parts_in(node)):
            self.add(parts, texts)
        else:
            texts.append(node)
            if texts is self.texts:
                is_model = self._speakers and self._speakers[-1][0] in ("assistant", "model")
                self.parts.append(Part(Voice.MODEL if is_model else Voice.USER, node))

    def _add_object(self, node: dict[str, Any], texts: list[str]) -> None:
        kind = str(node.get("type"))
        if kind == "text" and len(node) == 2 and "content" in node:  # By far the commonest part.
            return self.add(node["content"], texts)
        if kind in _RESULTS or node.get("tool_call_id"):
            return self._add_result(node)
        if kind in _ASKS or "toolName" in node:
            return self._add_asks(node)
        if kind in _ATTACHMENTS or (kind == "text" and len(node) == 1):
            self.has_unseen_part = True
        if (role := node.get("role")) == "tool" and (definition := definition_in(node)):
            return self.definitions.append(definition)
        if role in ("assistant", "tool") and (asks := asks_in(node)):
            return self._add_asks(asks)
        if role and role != "tool":
            role = ROLES.get(str(role), role)
            self._speakers.append((role, len(self.texts)))
            if role in ("system", "developer"):
                texts = self.system
            if role != "assistant" and len(node) - (node.get("content", "") is None) == 1:
                self.has_unseen_part = True
        for key, value in node.items():
            if key in _NO_TEXT or not value:
                continue
            if key not in _SPECIAL_KEYS:
                self.add(value, texts)
            elif key in _RESULTS and isinstance(value, dict):
                self._add_result(value)
            elif key in _ASKS:
                self._add_asks(value)
            else:
                self.has_unseen_part |= key in _ATTACHMENTS
                self.add(value, self.system if key in _SYSTEM_KEYS else texts)
        return None

    def _add_result(self, node: dict[str, Any]) -> None:
        call_id, payload = _text(node, _CALL_IDS), first(node, _PAYLOADS)
        self.has_unseen_part |= is_redacted(payload)
        is_error = node.get("status") == "error" or node.get("is_error") is True
        self.results.append(Result(call_id, _text(node, _TOOL_NAMES), payload, is_error))
        self.parts.append(Part(Voice.RESULT, as_sent(payload)))
        self._by_id.setdefault(call_id, []).append(self.results[-1])

    def _add_asks(self, node: Any) -> None:
        if isinstance(node, dict):
            function = inner if isinstance(inner := node.get("function"), dict) else node
            if name := _text(function, _TOOL_NAMES):
                self.asks.append(Ask(_text(node, _CALL_IDS), name))
                self.parts.append(Part(Voice.ASK, name + str(first(function, _ARGUMENTS) or "")))
                return
            node = list(node.values())
        if isinstance(node, list):
            for element in node:
                self._add_asks(element)


def read_messages(value: Any, system: Any = None) -> Messages:
    messages = Messages()
    messages.add(decoded(value), messages.texts)
    if system is not None and not messages.system:
        messages.add(decoded(system), messages.system)
    return messages


def as_sent(payload: Any) -> str:
    """A tool's result as the model reads it, which for JSON is with its keys and punctuation."""
    if payload is None or isinstance(payload, str):
        return payload or ""
    parts = payload if isinstance(payload, list) else [payload]
    if all(isinstance(part, dict) and part.keys() <= _TEXT_PART for part in parts):
        return "".join(as_sent(first(part, ("text", "value", "content"))) for part in parts)
    return _compact(payload)


def offered_tools(value: Any) -> Offers:
    """The tools in a list of definitions, or in a request that holds one."""
    if isinstance(value, str):
        return _offered_in_text(value)
    if isinstance(value, list):
        return {name: size for each in value for name, size in _defined(each).items()}
    if isinstance(value, dict):
        return offered_tools(first(value, ("tools", "functions", "config", "toolConfig")))
    return {}


@lru_cache(maxsize=64)
def _offered_in_text(text: str) -> Offers:
    """An agent sends the same definitions with every call, so each is parsed once."""
    value = decoded(text)
    return {} if isinstance(value, str) else offered_tools(value)


def _defined(definition: Any) -> Offers:
    if isinstance(definition, str):
        return _defined_in_text(definition)
    if isinstance(definition, list):
        return offered_tools(definition)
    if not isinstance(definition, dict):
        return {}
    if name := _text(definition, ("name",)):
        # As compact JSON, however the recorder spaced it or packed its schema.
        parts = {key: decoded(part) for key, part in definition.items() if key != "type"}
        is_shown = len(parts) > 1 and not any(map(is_redacted, parts.values()))
        return {name: len(_compact(parts)) if is_shown else None}
    inner = ("function", "tool", "json_schema", "toolSpec", "function_declarations")
    return _defined(first(definition, inner))


@lru_cache(maxsize=1024)
def _defined_in_text(text: str) -> Offers:
    value = decoded(text)
    if not isinstance(value, str):
        return _defined(value)
    return {} if is_redacted(value) or value[:1] in "{[" else {value: None}


def _text(node: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    for key in keys:
        if (value := node.get(key)) and isinstance(value, str):
            return str(value)
    return None
