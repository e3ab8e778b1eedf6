"""A name that code writes, as a literal or through a constant."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from ast_grep_py import SgNode

from lanewatch.inputs.scan.syntax.tree import Syntax, is_literal, line_of, unquote
from lanewatch.inputs.scan.syntax.values import outcomes
from lanewatch.inputs.scan.templates import fixed_parts, has_whole_words

_REFERENCE = re.compile(
    r"(?:\w+(?:\.|::))*?(?:(\w*)(?:\.|::))??([^\W\d]\w*)(?:\.(?:value|rawValue|Value))?"
)
_COULD_BE_TEXT = re.compile(r"""(?!new\b)[^\W\d]|["']""")
_LISTED = re.compile(r"""\s[(\[]\s*["'`]""")
_ANY_NAME = ["", ""]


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
    made_from: list[str] | None = None  # The fixed parts of a name that is computed.


def written(syntax: Syntax, expressions: Iterable[SgNode], shape: Shape) -> Iterator[Written]:
    """The literals and the references that these expressions can come to."""
    for expression in expressions:
        for node in filter(syntax.is_sound, outcomes(expression)):
            value = unquote(node) if is_literal(node) else reference(node)
            parts = _made_from(node, syntax) if shape is Shape.EXPLICIT else None
            if value or parts:
                yield Written(value or "", line_of(node), shape, parts)


def _made_from(node: SgNode, syntax: Syntax) -> list[str] | None:
    """None if the name is written somewhere else in the source, where it counts as a mention."""
    text = node.text()
    if "lane" in text.lower():  # It is a lane already, as `event.lane` is.
        return None
    if is_literal(node):
        parts = fixed_parts(unquote(node))
        return parts if len(parts) > 1 else None
    if text.isidentifier():
        return _ANY_NAME if _is_loop_variable(node) else None
    literals = node.find_all(any=[{"kind": kind} for kind in syntax.grammar.literals.split()])
    is_narrowed = any(has_whole_words(fixed_parts(unquote(literal))) for literal in literals)
    return _ANY_NAME if _COULD_BE_TEXT.match(text) and not is_narrowed else None


def _is_loop_variable(name: SgNode) -> bool:
    """Of a loop over values that it does not list."""
    binds = re.compile(rf"for(each)?\b.*?\b{name.text()}\b.*?(\bin\b|\bof\b|:)")
    headers = (a.text().partition("\n")[0] for a in name.ancestors() if "for" in a.kind())
    return any(binds.match(header) and not _LISTED.search(header) for header in headers)


def reference(node: SgNode) -> Reference | None:
    """Code from inside a Rust macro has spaces between its tokens."""
    match = _REFERENCE.fullmatch(node.text().replace(" :: ", "::").replace(" . ", "."))
    return Reference(match[1], match[2]) if match else None
