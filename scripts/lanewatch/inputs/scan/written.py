"""A name that code writes, as a literal or through a constant."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from ast_grep_py import SgNode

from lanewatch.inputs.scan.syntax.tree import Syntax, is_literal, line_of, unquote
from lanewatch.inputs.scan.syntax.values import outcomes

_REFERENCE = re.compile(
    r"(?:\w+(?:\.|::))*?(?:(\w*)(?:\.|::))??([^\W\d]\w*)(?:\.(?:value|rawValue|Value))?"
)


class Shape(Enum):
    EXPLICIT = auto()  # It can only be a lane, and so vouches for one that is not declared.
    LIKELY = auto()  # It is a lane if one of that name is declared.
    TOOL = auto()  # It names a tool, which counts if it is declared.


class Reference(NamedTuple):
    """`HOOK` or `Lane.HOOK`. The owner of Swift's `.hook` is empty."""

    owner: str | None
    name: str


class Written(NamedTuple):
    value: str | Reference
    line: int
    shape: Shape


def written(syntax: Syntax, expressions: Iterable[SgNode], shape: Shape) -> Iterator[Written]:
    """The literals and the references that these expressions can come to."""
    for expression in expressions:
        for node in filter(syntax.is_sound, outcomes(expression)):
            if is_literal(node):
                yield Written(unquote(node), line_of(node), shape)
            elif found := reference(node):
                yield Written(found, line_of(node), shape)


def reference(node: SgNode) -> Reference | None:
    """Code from inside a Rust macro has spaces between its tokens."""
    match = _REFERENCE.fullmatch(node.text().replace(" :: ", "::").replace(" . ", "."))
    return Reference(match[1], match[2]) if match else None
