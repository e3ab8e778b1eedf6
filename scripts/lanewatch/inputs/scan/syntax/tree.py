"""A parsed file, and what can be asked of any node in it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ast_grep_py import SgNode, SgRoot

from lanewatch.inputs.scan.syntax.grammars import GRAMMARS

_LITERALS = {kind for grammar in GRAMMARS.values() for kind in grammar.literals.split()}
_QUOTED = re.compile(r"""[\w@$#:]*("{3}|'{3}|["'`])(.*)\1#*|%[qQ]?\W(.*)\W""", re.DOTALL)


class Syntax:
    """The tree is walked once, in native code; every later question reads that index."""

    def __init__(self, text: str, grammar: str) -> None:
        self.text = text
        self.name = grammar
        self.grammar = GRAMMARS[grammar]
        self.root = SgRoot(text, grammar).root()
        self._by_kind: dict[str, list[SgNode]] = defaultdict(list)
        for node in self.root.find_all(any=[{"kind": kind} for kind in self.grammar.kinds]):
            self._by_kind[node.kind()].append(node)
        self.has_errors = "ERROR" in self._by_kind

    def nodes(self, kinds: str, containing: str = "") -> Iterator[SgNode]:
        """The nodes of these kinds whose text contains this, in any letter case."""
        needle = containing.lower()
        for kind in kinds.split():
            for node in self._by_kind.get(kind, ()):
                if not needle or needle in node.text().lower():
                    yield node

    def is_sound(self, node: SgNode) -> bool:
        """Whether the parser understood what surrounds the node."""
        return not self.has_errors or all(above.kind() != "ERROR" for above in node.ancestors())


def line_of(node: SgNode) -> int:
    return node.range().start.line + 1


def tokens(node: SgNode) -> list[SgNode]:
    """Every child but the comments."""
    return [child for child in node.children() if not child.kind().endswith("comment")]


def parts(node: SgNode) -> list[SgNode]:
    """The children that are neither punctuation nor comments."""
    return [child for child in tokens(node) if child.is_named()]


def parent_kind(node: SgNode) -> str:
    parent = node.parent()
    return parent.kind() if parent else ""


def is_literal(node: SgNode) -> bool:
    return node.kind() in _LITERALS


def unquote(node: SgNode) -> str:
    """A literal without its quotes. Interpolations stay as written, and so equal no name."""
    text = node.text()
    if quoted := _QUOTED.fullmatch(text):
        return quoted[2] if quoted[1] else quoted[3]
    return text[1:] if node.kind() == "simple_symbol" else text
