"""Where a function, a type, an enum member or a variable gets its name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ast_grep_py import SgNode

from lanewatch.inputs.scan.syntax.bindings import bindings_at
from lanewatch.inputs.scan.syntax.tree import Syntax, is_literal, line_of, parts, unquote
from lanewatch.inputs.scan.syntax.values import literals

_PASSES_A_VALUE = re.compile(r"argument|parameter|attribute|value_pair")


class Definition(NamedTuple):
    name: str
    line: int
    owner: str | None  # The type, enum or object that it is a member of.
    texts: frozenset[str]  # The literals that it can stand for.
    local_to: range | None  # The lines of the function that it lies in.
    is_key: bool = False  # Of an object, so that it is never in scope by itself.


def definitions(syntax: Syntax, pattern: str) -> Iterator[Definition]:
    """The definitions whose whole name matches the regular expression."""
    grammar = syntax.grammar
    named_kinds = f"{grammar.functions} {grammar.types}".split()
    for name in syntax.root.find_all(regex=f"^(?:{pattern})$"):
        if not name.is_named_leaf() or not (above := name.ancestors()):
            continue
        parent = above[0]
        if parent.kind() in named_kinds and _name_node(parent) == name:
            yield Definition(name.text(), line_of(name), None, frozenset(), None)
        elif parent.kind() in grammar.members.split():
            yield _definition(name, parent, _member_values(parent), syntax)
        for holder in above[:2]:
            if _is_definition(holder, syntax):
                for binding in bindings_at(holder):
                    if binding.name == name.text() and binding.target in (name, parent):
                        yield _definition(name, holder, list(literals(binding.value)), syntax)


def _is_definition(node: SgNode, syntax: Syntax) -> bool:
    is_assignment = node.kind() in syntax.grammar.assignments.split()
    return node.kind() == "pair" or (is_assignment and not _PASSES_A_VALUE.search(node.kind()))


def _member_values(member: SgNode) -> list[SgNode]:
    """The text in `Hook = "hook"` or `HOOK("hook")`."""
    for part in parts(member)[1:2]:
        while not is_literal(part) and parts(part):
            part = parts(part)[0]
        if is_literal(part):
            return [part]
    return []


def _definition(name: SgNode, node: SgNode, values: list[SgNode], syntax: Syntax) -> Definition:
    grammar = syntax.grammar
    owner, local_to = None, None
    for above in node.ancestors():
        if above.kind() in grammar.functions.split():
            local_to = range(line_of(above), above.range().end.line + 2)
            break
        if above.kind() in grammar.types.split():
            type_name = _name_node(above)
            owner = owner or (type_name.text() if type_name else None)
            break
        if node.kind() == "pair" and (above.kind() == "pair" or _is_definition(above, syntax)):
            owner = owner or next((binding.name for binding in bindings_at(above)), None)
    texts = frozenset(map(unquote, values))
    return Definition(name.text(), line_of(name), owner, texts, local_to, node.kind() == "pair")


def _name_node(node: SgNode) -> SgNode | None:
    """Kotlin's grammar has no fields, and Rust's `impl` has a type in place of a name."""
    unmarked = (p for p in parts(node) if p.kind() in ("simple_identifier", "type_identifier"))
    return node.field("name") or next(unmarked, None)
