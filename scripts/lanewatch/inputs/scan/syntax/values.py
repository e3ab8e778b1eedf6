"""The literals and names that an expression can evaluate to."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from lanewatch.inputs.scan.syntax.calls import CALLS, Call
from lanewatch.inputs.scan.syntax.names import fold, word_set, words
from lanewatch.inputs.scan.syntax.tree import is_literal, parts, tokens

_FIRST_PART = word_set("""
    as_expression satisfies_expression non_null_expression type_cast_expression if_modifier
    unless_modifier
""")
_LAST_PART = word_set("""
    parenthesized_expression parenthesized_statements jsx_expression literal_element
    reference_expression type_assertion cast_expression try_expression expression_statement
    block statements body_statement block_body function_body control_structure_body
    arrow_expression_clause computed_property computed_getter annotated_lambda lambda_literal
    then else else_clause when in_clause when_entry match_arm switch_entry switch_rule
    switch_expression_arm switch_block_statement_group yield_statement argument value_argument
""")
_EVERY_PART = word_set("""
    match_block switch_block when_expression elvis_expression nil_coalescing_expression
""")
_AFTER_CONDITION = word_set("""
    ternary_expression conditional_expression conditional if_expression if_statement if unless
    elsif match_expression switch_expression switch_statement case case_match
""")
_BINARY = word_set("binary_expression boolean_operator binary")
_CLOSURES = word_set("closure_expression lambda_expression")

# Calls, by their name in lower case without underscores.
_KEEPS_RECEIVER = word_set("""
    asstr clone dup expect freeze getvalue intern into parse strip toowned tos tostring tosym trim
    trimmingcharacters tryinto unwrap value
""")
_KEEPS_ARGUMENT = word_set("""
    borrowed cast mutablestateof ok owned pointer ptr ref some str string stringptr strptr toptr
    usestate
""")
_CONSTRUCTORS = word_set("from fromstatic new of ofnullable resolve valueof")
_BOXES = word_set("arc box cow lane optional promise rc smolstr string")
_FALLS_BACK = word_set("coalesce or orelse orelseget requirenonnullelse unwrapor unwraporelse")
_LOOKS_UP = word_set("fetch get getattr getenv getordefault getproperty getvalueordefault pop")


def literals(expression: SgNode) -> Iterator[SgNode]:
    return filter(is_literal, outcomes(expression))


def outcomes(expression: SgNode) -> Iterator[SgNode]:
    """Through branches, defaults and wrappers; never a condition, a pattern or a key."""
    pending = [expression]
    while pending:
        node = pending.pop()
        if not is_literal(node) and (results := _results(node)):
            pending += reversed(results)
        else:
            yield node


def _results(node: SgNode) -> list[SgNode]:
    kind = node.kind()
    if kind in CALLS:
        return _through_call(Call.of(node))
    inner = parts(node)
    if kind in _FIRST_PART:
        return inner[:1]
    if kind in _LAST_PART or (kind == "tuple_expression" and len(inner) == 1):
        return inner[-1:]
    if kind in _EVERY_PART:
        return inner
    if kind == "conditional_expression" and tokens(node)[1].kind() == "if":
        return inner[::2]
    if kind in _AFTER_CONDITION:
        return inner[1:]
    if kind in _BINARY:
        operator = tokens(node)[1].text()
        if operator in ("??", "||", "or"):
            return inner
        if operator in ("&&", "and"):
            return inner[-1:]
    return []


def _through_call(call: Call) -> list[SgNode]:
    name = fold(call.name)
    receiver = [call.receiver] if call.receiver else []
    if name in _KEEPS_RECEIVER:
        return receiver
    if name in _FALLS_BACK:
        return receiver + [_body(argument) for argument in call.arguments]
    if name in _LOOKS_UP:
        return call.arguments[2 if name == "getattr" else 1 :][-1:]
    if name == "field":
        return [value for value in call.arguments if _is_default(value)]
    if name in _KEEPS_ARGUMENT or re.fullmatch(r"Lane(Name|Id|ID)?", call.name):
        return call.arguments[-1:] or receiver
    if name in _CONSTRUCTORS and not _BOXES.isdisjoint(words(call.callee)):
        return call.arguments[:1]
    return []


def _body(argument: SgNode) -> SgNode:
    return parts(argument)[-1] if argument.kind() in _CLOSURES else argument


def _is_default(argument: SgNode) -> bool:
    """Whether it is the default in a Python `Field("x")` or `field(default="x")`."""
    holder = argument.parent()
    keyword = holder.field("name") if holder else None
    return keyword is None or keyword.text() == "default"
