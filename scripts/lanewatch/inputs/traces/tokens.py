"""Read the tokens of a model call, in whichever way its provider counts the cached ones."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from lanewatch.inputs.traces.conventions import ANY, Keys
from lanewatch.inputs.traces.values import decoded, first

_COUNT = re.compile(r"([0-9]{1,9})(?:\.0)?")


class Tokens(NamedTuple):
    input_tokens: int | None = None
    """All that the model read, from a cache or not."""
    cached_tokens: int | None = None
    """The part of them that was read from a cache or written to one."""
    output_tokens: int | None = None


def read_tokens(attributes: Mapping[str, Any]) -> Tokens:
    if (usage := first(attributes, ANY.usage)) and isinstance(usage := decoded(usage), dict):
        attributes = {f"gen_ai.usage.{key}": count for key, count in usage.items()} | {**attributes}
    read, written = _count(attributes, ANY.input_tokens), _count(attributes, ANY.output_tokens)
    caches = _count(attributes, ANY.cache_reads), _count(attributes, ANY.cache_writes)
    cached = None if caches == (None, None) else sum(filter(None, caches))
    # Anthropic and Bedrock count cached tokens apart, and only some recorders add them back.
    if read is not None and cached:
        total = _count(attributes, ANY.total_tokens)
        is_apart = "gen_ai.usage.input" in attributes  # Langfuse takes them out.
        if is_apart or cached > read or total == read + cached + (written or 0):
            read += cached
    # No prompt has no tokens. That is how a stream without usage is recorded.
    return Tokens(read or None, cached if read else None, written)


def _count(attributes: Mapping[str, Any], keys: Keys) -> int | None:
    match = (count := first(attributes, keys)) is not None and _COUNT.fullmatch(str(count))
    return int(match[1]) if match else None
