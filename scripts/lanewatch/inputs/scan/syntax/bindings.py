"""Where a key, keyword argument, field or variable is given a value."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ast_grep_py import SgNode

from lanewatch.inputs.scan.syntax.calls import Call
from lanewatch.inputs.scan.syntax.names import fold, word_set
from lanewatch.inputs.scan.syntax.tree import (
    Syntax,
    is_literal,
    parent_kind,
    parts,
    tokens,
    unquote,
)

_ASSIGNS = word_set("= := ||= ??=")
_PAIRS = word_set(": => to")
# These hold many bindings side by side, with no node for each.
_FLAT = word_set("""
    anonymous_object_creation_expression dictionary_literal function_declaration
    function_value_parameters init_declaration
""")
_TUPLES = word_set("""
    expression_list pattern_list tuple tuple_pattern tuple_expression array array_pattern
    left_assignment_list right_assignment_list
""")
_MEMBERS = word_set("""
    attribute member_expression field_expression selector_expression field_access
    member_access_expression navigation_expression navigation_suffix directly_assignable_expression
    literal_element value_argument_label unary_expression call
""")
_SUBSCRIPTS = word_set("""
    subscript subscript_expression index_expression element_reference element_access_expression
    element_binding_expression indexing_suffix computed_property_name call_expression
""")
_DECLARATORS = word_set("variable_declaration parameter pattern")
_NAME = re.compile(r"[@$#]*(\w+)")
# Calls whose arguments are keys and values, by their name in lower case without underscores.
_SETTERS = word_set("""
    add addproperty append entry env hset insert of pair put putenv putextra putifabsent putstring
    set setattr setattribute setdefault setenv setenvironmentvariable setproperty settag setvar
    store str string tryadd with
""")


@dataclass(frozen=True)
class Binding:
    name: str
    target: SgNode
    value: SgNode
    node: SgNode

    @property
    def is_variable(self) -> bool:
        """A bare name that is assigned, as against a key, a member or a keyword argument."""
        is_keyed = self.node.kind() in ("pair", "keyword_argument") or is_literal(self.target)
        return not is_keyed and not parts(self.target)


def bindings(syntax: Syntax, containing: str) -> Iterator[Binding]:
    grammar = syntax.grammar
    for kinds, split in (
        (grammar.assignments, _assigned),
        (grammar.pairs, _paired),
        (grammar.calls, _set_by_call),
    ):
        for node in syntax.nodes(kinds, containing):
            yield from _named(node, split(node))


def bindings_at(node: SgNode) -> Iterator[Binding]:
    """The bindings of one assignment or pair."""
    return _named(node, _paired(node) if node.kind() == "pair" else _assigned(node))


def _named(node: SgNode, found: Iterator[tuple[SgNode, SgNode]]) -> Iterator[Binding]:
    for target, value in found:
        if name := _name(target):
            yield Binding(name, target, value, node)


def name_given_to(value: SgNode) -> str | None:
    """The name that this value is bound to, as in `const name = () => {}`."""
    holder = value.parent()
    if holder and holder.kind() == "expression_list":
        holder = holder.parent()
    found = [*_assigned(holder), *_paired(holder)] if holder else []
    return _name(found[0][0]) if found else None


def _assigned(node: SgNode) -> Iterator[tuple[SgNode, SgNode]]:
    row = tokens(node)
    for at in range(1, len(row) - 1):
        if row[at].is_named() or row[at].text() not in _ASSIGNS:
            continue
        targets = [row[at - 1]] if node.kind() in _FLAT else _targets(node, row[:at])
        value = row[at + 1]
        if len(targets) == 1 and targets[0].kind() in _TUPLES:
            targets = parts(targets[0])
        elif len(targets) == 1 and value.kind() != "expression_list":
            yield targets[0], value
            continue
        if value.kind() in _TUPLES:
            yield from zip(targets, parts(value), strict=False)


def _targets(node: SgNode, before: list[SgNode]) -> list[SgNode]:
    """What stands left of `=`, without its modifiers and its type."""
    if node.kind() in ("var_spec", "const_spec"):
        return [token for token in before if token.kind() == "identifier"]
    if node.kind() == "property_declaration" and before[-1].kind() == "pattern":
        return before[-1:]
    for field in ("left", "pattern", "name"):
        if target := node.field(field):
            return [target]
    decorations = ("modifiers", "binding_pattern_kind", "decorator", "annotation")
    return [token for token in before if token.is_named() and token.kind() not in decorations][:1]


def _paired(node: SgNode) -> Iterator[tuple[SgNode, SgNode]]:
    if node.kind() in ("tuple_expression", "initializer_expression"):
        # ("lane", "x") among a map's entries, but not a list of two column names.
        inner = parts(node)
        is_entry = parent_kind(node) in ("array_expression", "initializer_expression")
        if is_entry and len(inner) == 2 and is_literal(inner[0]):
            yield inner[0], inner[1]
        return
    row = tokens(node)
    for key, operator, value in zip(row, row[1:], row[2:], strict=False):
        if operator.text() in _PAIRS and (is_literal(key) or not _has_computed_keys(node, key)):
            yield key, value


def _has_computed_keys(node: SgNode, key: SgNode) -> bool:
    """Whether a bare `lane` as this key is a variable's value, as in Python's `{lane: "x"}`."""
    if node.kind() == "keyed_element":
        literal = node.ancestors()[1].field("type")
        is_map = bool(literal and literal.kind() == "map_type")
        return is_map and not any(map(is_literal, parts(key)))
    if node.kind() == "pair":
        return key.kind() in ("identifier", "attribute", "call", "instance_variable", "constant")
    return node.kind() in ("dictionary_literal", "infix_expression")


def _set_by_call(node: SgNode) -> Iterator[tuple[SgNode, SgNode]]:
    call = Call.of(node)
    name = fold(call.name)
    if name not in _SETTERS:
        return
    arguments = call.arguments[1:] if name in ("setattr", "hset") else call.arguments
    is_map = name == "of" and "Map" in call.callee
    if is_map or (len(arguments) == 2 and not re.search(r"(List|Set|Stream)\.of$", call.callee)):
        for key, value in zip(arguments[::2], arguments[1::2], strict=False):
            while key.kind() == "call_expression" and (inner := Call.of(key).receiver):
                key = inner  # Rust's "lane".to_string()
            if is_literal(key):
                yield key, value


def _name(target: SgNode) -> str | None:
    """`lane` for `a.lane` and `a["lane"]`, but nothing for `a[lane]`."""
    while target.kind() in _MEMBERS | _DECLARATORS and (inner := parts(target)):
        if target.kind() in _DECLARATORS:
            names = [part for part in inner if part.kind() == "simple_identifier"]
            target = (names or inner)[-1]
        else:
            target = inner[-1]
    if target.kind() in _SUBSCRIPTS:
        while not is_literal(target) and (inner := parts(target)):
            target = inner[-1]
        return unquote(target) if is_literal(target) else None
    if is_literal(target):
        return unquote(target)
    match = _NAME.fullmatch(target.text())
    return match[1] if match else None
