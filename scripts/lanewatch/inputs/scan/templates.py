"""Literals from which code builds a name as it runs, such as `f"tool:{name}"` or `"tool:"`."""

import re

SEPARATORS = ":._/-"
# Where a value goes, in the interpolations and format strings of every language that is parsed.
_HOLE = re.compile(r"[$#]?\{[^{}]*\}|[$\\]\([^()]*\)|\$\w+|%(?:\(\w+\))?[sdv@]")


def fixed_parts(literal: str) -> list[str]:
    """The text before, between and after its holes. One that ends in a separator is joined on."""
    parts = _HOLE.split(literal)
    before = [""] if literal.startswith(tuple(SEPARATORS)) else []
    after = [""] if literal.endswith(tuple(SEPARATORS)) else []
    return [*before, *parts, *after]


def has_whole_words(parts: list[str]) -> bool:
    """Whether it fixes whole words: `tool:{x}` does, and `{x}s` and `{a}_{b}` do not."""
    edges = [part[-1:] for part in parts[:-1]] + [part[:1] for part in parts[1:]]
    is_apart = all(edge in SEPARATORS for edge in edges)
    return len(parts) > 1 and is_apart and any(map(str.isalpha, "".join(parts)))


def could_spell(parts: list[str], name: str) -> bool:
    first, *middle, last = parts
    position = len(first)
    for part in middle:
        if (found := name.find(part, position)) < 0:
            return False
        position = found + len(part)
    return name.startswith(first) and name.endswith(last) and position + len(last) <= len(name)
