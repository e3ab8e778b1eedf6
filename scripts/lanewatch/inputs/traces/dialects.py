"""Take off what a framework puts around a message, a result or a document."""

import re
from typing import Any

from lanewatch.inputs.traces.values import decoded, first, leaves

Json = dict[str, Any]

ROLES = {"human": "user", "ai": "assistant", "system": "system", "tool": "tool"}
"""LangChain's types of message, and the role that each stands for."""

_MESSAGE_CLASS = re.compile(r"(Human|AI|System|Tool)Message(?:Chunk)?")
_PART_TYPES = (
    *("text", "input_text", "output_text", "image", "image_url", "input_image"),
    *("tool_use", "tool_result"),
)
_OUTPUTS = ("output", "outputs")
_LISTS = ("documents", "docs", "results", "nodes", "memories")
_TEXTS = ("content", "page_content", "pageContent", "text", "memory", "snippet", "body")
_NOTE = re.compile(
    r"(?is)(?=.{,120}$).*\b(retriev|fetch|found|search|chunk|doc|result|match|hit|memor|record).*"
)
"""What is said about a search, such as "Retrieved three chunks", is not what it found."""
_PRINTED = re.compile(r"[\[{<(]|[\w.]+\(")


def plain_message(node: Json) -> Json:
    """LangChain gives a message no role: it has a type, or it is a serialised class."""
    kind = node.get("type")
    if kind == "constructor" and isinstance(fields := node.get("kwargs"), dict):
        path = node.get("id")
        found = _MESSAGE_CLASS.fullmatch(str(path[-1])) if path and isinstance(path, list) else None
        return fields | {"role": ROLES[found[1].lower()]} if found else fields
    if "text" in node and isinstance(message := node.get("message"), dict):
        return plain_message(message)  # A generation has its text twice.
    if isinstance(kind, str) and kind in ROLES and "role" not in node:
        fields = data if isinstance(data := node.get("data"), dict) else node
        return fields | {"role": ROLES[kind]} if "content" in fields else node
    return node


def definition_in(message: Json) -> Json | None:
    """Langfuse's handler for LangChain adds each tool's definition to the input as a message."""
    content = message.get("content")
    if not isinstance(content, dict) or message.get("tool_call_id"):
        return None
    is_schema = "name" in content and ("input_schema" in content or "parameters" in content)
    return content if is_schema or content.get("type") == "function" else None


def asks_in(message: Json) -> list[Json] | None:
    """Koog writes a model's calls of tools as JSON in the text of a message."""
    content = message.get("content")
    if not isinstance(content, str) or not content.startswith('[{"function":'):
        return None
    calls = decoded(content)
    is_asks = isinstance(calls, list) and all(type(c) is dict and "id" in c for c in calls)
    return calls if is_asks else None


def parts_in(text: str) -> list[Json] | None:
    """OpenLLMetry writes the parts of a message as JSON in its text."""
    parts = decoded(text)
    is_parts = isinstance(parts, list) and all(
        isinstance(part, dict) and part.get("type") in _PART_TYPES for part in parts
    )
    return parts if is_parts else None


def returned(recorded: Any) -> Any:
    """What a function gave, without the envelope of its tracer or its framework."""
    if isinstance(recorded, str) and "output" not in recorded:
        return recorded
    if not isinstance(value := decoded(recorded), dict):
        return recorded
    if "raw_output" in value and "tool_name" in value:  # LlamaIndex sends only its text.
        raw = value["raw_output"]
        flags = (value, raw) if isinstance(raw, dict) else (value,)
        is_error = any(
            each.get("is_error") is True or each.get("isError") is True for each in flags
        )
        return {"isError": True} if is_error else first(value, ("blocks", "content"))
    if len(keys := value.keys() - {"kwargs"}) == 1 and keys.issubset(_OUTPUTS):
        return "null" if (output := first(value, _OUTPUTS)) is None else output
    return recorded


def documents_in(recorded: Any) -> Any:
    """The list of what a search found. Text that was joined for a prompt is one document."""
    found = decoded(returned(recorded))
    if isinstance(found, dict):
        lists = [part for part in found.values() if isinstance(part, list)]
        is_of_records = len(lists) == 1 and lists[0] and isinstance(lists[0][0], dict)
        return (
            lists[0] if is_of_records and found.keys().isdisjoint(_TEXTS) else first(found, _LISTS)
        )
    if not isinstance(found, str) or not _is_prose(found) or _PRINTED.match(found):
        return found  # It may be a list that was cut.
    return [None if _NOTE.fullmatch(found) else found]


def document(record: Any) -> tuple[list[str], Json | None]:
    """Its text, and all of it if it has an id or metadata too."""
    record = decoded(record)
    if isinstance(record, list) and len(record) == 2 and isinstance(record[1], float):
        record = record[0]  # It has its score beside it.
    if not isinstance(record, dict):
        return [record] if isinstance(record, str) and _is_prose(record) else [], None
    if isinstance(inner := first(record, ("document", "node", "kwargs")), dict):
        record = inner
    return leaves(first(record, _TEXTS)), record


def _is_prose(text: str) -> bool:
    """A bare word is more likely an id than a text, and a printed object is not what is sent."""
    return " " in text and not (_PRINTED.match(text) and text[-1] in "]}>)")
