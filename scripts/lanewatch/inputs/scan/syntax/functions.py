"""A function's name, and the expressions that it returns."""

from collections.abc import Iterator

from ast_grep_py import SgNode

from lanewatch.inputs.scan.syntax.bindings import name_given_to
from lanewatch.inputs.scan.syntax.names import word_set
from lanewatch.inputs.scan.syntax.tree import Syntax, parts

_RETURNS = word_set("""
    return_statement return_expression return jump_expression control_transfer_statement
""")
_SEVERAL = word_set("expression_list argument_list tuple")
_BLOCKS = word_set("block statement_block")


def name_of(function: SgNode) -> str:
    if function.kind() in ("getter", "computed_property"):
        return _property_name(function)
    if name := function.field("name"):
        return name.text()
    if function.kind() == "function_declaration":
        return next((p.text() for p in parts(function) if p.kind() == "simple_identifier"), "")
    return name_given_to(function) or ""


def returned(function: SgNode, syntax: Syntax) -> Iterator[SgNode]:
    """What a function nested in it returns is that function's own."""
    nested = syntax.grammar.functions.split()
    pending = parts(function)
    body = function.field("body") or (pending[-1] if pending else function)
    if syntax.grammar.returns_last_value or not _is_block(body):
        yield body
    while pending:
        node = pending.pop()
        inner = parts(node)
        if node.kind() == "arrow_expression_clause":
            yield node
        elif node.kind() in _RETURNS and inner and node.text().startswith("return"):
            yield from parts(inner[-1]) if inner[-1].kind() in _SEVERAL else inner[-1:]
        if node.kind() not in nested:
            pending += inner


def _is_block(body: SgNode) -> bool:
    return body.kind() in _BLOCKS or body.text().startswith("{")


def _property_name(accessor: SgNode) -> str:
    """Kotlin puts a getter inside its property or, on a line of its own, after it."""
    for holder in (accessor.parent(), accessor.prev()):
        if holder and holder.kind() == "property_declaration":
            for part in parts(holder):
                if part.kind() in ("pattern", "variable_declaration"):
                    return part.text().partition(":")[0].strip()
    return ""
