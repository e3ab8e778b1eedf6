"""Tell a result that declares a failure, and one that only reads like an error, from any other."""

import re
from typing import Any

from lanewatch.inputs.traces.matching import Texts
from lanewatch.inputs.traces.values import checksum, decoded, leaves

_ERROR_FIELD = re.compile(
    "status$|ok$|success$|error|message|content$|code$|reason|detail|tool_?use_?id", re.IGNORECASE
)
_PRINTED_FLAG = re.compile(r" (?:isError|is_error)=True\b[^\]]{0,80}$")
_ERROR_OPENING = re.compile(
    r"\W*(?:(?:\w+ ){0,2}[\w.]*(?:error|exception)(?: \d+)?\s*[:\](]"
    r"|error \w+ing\b|an? (?:\w+ )?error (?:has )?occurred|traceback \(|failed to |unable to )",
    re.IGNORECASE,
)
_OPENING_CHARS = 200


def declares_error(result: Any) -> bool:
    """As MCP does, or with a status of error and no data. A result about errors has more."""
    if isinstance(result, str):  # An MCP result as Python prints it ends with the flag.
        return "content=[" in result and bool(_PRINTED_FLAG.search(result[-_OPENING_CHARS:]))
    if not isinstance(result, dict):
        return False
    if result.get("isError") is True or result.get("is_error") is True:
        return True
    return result.get("status") == "error" and all(map(_ERROR_FIELD.match, result))


def reads_like_error(result: Any) -> bool:
    """Whether it is one text that opens as errors do, or a field `error` with no data beside it."""
    value = decoded(result)
    if isinstance(value, dict) and value.get("error"):
        return all(map(_ERROR_FIELD.match, value))
    texts = leaves(value)
    return len(texts) == 1 and bool(_ERROR_OPENING.match(texts[0][:_OPENING_CHARS]))


def measure_error_text(result: Any, arguments: Any) -> dict[str, Any]:
    """A broken tool gives one message whatever it is asked, but for numbers and what it echoes."""
    if not reads_like_error(result):
        return {}
    asked = leaves(arguments)
    echoed = {word for part in Texts(asked).parts for word in part.words}
    words = (word for part in Texts(leaves(result)).parts for word in part.words)
    return {
        "error_checksum": checksum(word for word in words if word.isalpha() and word not in echoed),
        "arguments_checksum": None if arguments is None else checksum(asked),
    }
