"""The shapes in which agent frameworks and MCP servers define a tool."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from lanewatch.inputs.scan.syntax import functions
from lanewatch.inputs.scan.syntax.bindings import Binding, bindings, name_given_to
from lanewatch.inputs.scan.syntax.calls import CALLS, Call
from lanewatch.inputs.scan.syntax.names import fold, is_look_up, word_set, words
from lanewatch.inputs.scan.syntax.tree import Syntax, is_literal, line_of, parts, unquote
from lanewatch.inputs.scan.written import Shape, Written, reference, written

# Names are compared folded: in lower case, without underscores.
HINTS = ("tool", "kernelfunction", "aifunction", "inputschema", "parameters")
_DECORATOR = re.compile(r"(?!call)\w*tool|toolplain|(kernel|ai)function")
_MAKER = re.compile(
    r"(add|as|build|create|define|dynamic|function|make|new|register|zod)\w*tool(task)?"
)
_TAKES_TOOLS = word_set("bindtools toolnode functiontoolset")
_NAME_KEYS = word_set("name nameoverride toolname")
_SCHEMA_KEY = re.compile(r"""["']?(input_?schema|parameters\w*)["']?\s*(:|=|,|$)""", re.IGNORECASE)
_TOOL_TYPE = re.compile(r"[^{:\n]*Tool\b")

_DECORATOR_PARTS = re.compile(r"[@#\[]*(?:\w+(?:\.|::))*(\w+)\s*(?:\((.*)\))?\]?", re.DOTALL)
_DECORATOR_NAME = re.compile(
    r"""^\s*["']([\w.-]+)["']|(?:^|[,{])\s*name(?:_override)?\s*[=:]\s*["']([^"']+)""", re.I
)
_LISTS = word_set("list tuple array")
_MAPS = word_set("object dictionary")
_HOLDERS = _MAPS | word_set("""
    arguments argument_list argument value_arguments call_suffix literal_value block class_body
    expression_statement field_initializer_list
""")
_TYPED = word_set("class_definition class_declaration composite_literal struct_expression")


def defined_tools(syntax: Syntax) -> Iterator[Written]:
    for decorator in syntax.nodes(syntax.grammar.decorators):
        yield from _decorated(decorator, syntax)
    named = [binding for binding in bindings(syntax, "name") if fold(binding.name) in _NAME_KEYS]
    for binding in named:
        if _belongs_to_tool(binding):
            yield from written(syntax, [binding.value], Shape.TOOL)
    for call in map(Call.of, syntax.nodes(syntax.grammar.calls, "tool")):
        if fold(call.name) in _TAKES_TOOLS:
            for argument in call.arguments:
                yield from _collected(argument)
        elif _makes_tool(call) and all(_holder(binding) != call.node for binding in named):
            yield from _made(call, syntax)
    for binding in bindings(syntax, "tools"):
        if words(binding.name)[-1:] == ["tools"] and not is_look_up(binding.name):
            yield from _collected(binding.value)


def _decorated(decorator: SgNode, syntax: Syntax) -> Iterator[Written]:
    """`@tool`, `[McpServerTool]` or `#[tool]`: the name that it gives, or else its function's."""
    match = _DECORATOR_PARTS.fullmatch(decorator.text())
    if not match or not _DECORATOR.fullmatch(fold(match[1])):
        return
    if given := _DECORATOR_NAME.search(match[2] or ""):
        yield Written(given[1] or given[2], line_of(decorator), Shape.TOOL)
        return
    kinds = syntax.grammar.functions.split()
    nearby = [*decorator.next_all(), *decorator.ancestors()[:2]]
    if function := next((node for node in nearby if node.kind() in kinds), None):
        yield Written(functions.name_of(function), line_of(decorator), Shape.TOOL)


def _holder(binding: Binding) -> SgNode | None:
    """The call, class or typed literal that this is an argument or a field of."""
    return next((above for above in binding.node.ancestors() if above.kind() not in _HOLDERS), None)


def _belongs_to_tool(binding: Binding) -> bool:
    beside = [*binding.node.prev_all(), *binding.node.next_all()]
    if not binding.is_variable and any(_SCHEMA_KEY.match(node.text()) for node in beside):
        return True
    holder = _holder(binding)
    if holder and holder.kind() in CALLS:
        return _makes_tool(Call.of(holder))
    return bool(holder and holder.kind() in _TYPED and _TOOL_TYPE.match(holder.text()))


def _makes_tool(call: Call) -> bool:
    """`tool(...)`, `FunctionTool(...)` and `registerTool(...)` do, and `callTool(...)` does not."""
    name = fold(call.name)
    is_constructor = call.name[:1].isupper() and name.endswith("tool")
    if is_constructor and words(call.name)[0] not in ("call", "get", "invoke", "remove", "run"):
        return True
    is_factory = name.startswith("from") and "tool" in words(call.callee)
    return name == "tool" or is_factory or bool(_MAKER.fullmatch(name))


def _made(call: Call, syntax: Syntax) -> Iterator[Written]:
    """With no `name`, a tool takes its first argument's, or that of what it is assigned to."""
    first = call.arguments[0] if call.arguments else None
    if first and first.kind() not in _MAPS:
        yield from written(syntax, [first], Shape.TOOL)
        yield from _by_own_name(first)
    elif name := name_given_to(call.node):
        yield Written(name, line_of(call.node), Shape.TOOL)


def _collected(value: SgNode) -> Iterator[Written]:
    """The functions in `tools=[search]`, and the keys of `tools: {search, weather: tool(...)}`."""
    for entry in parts(value) if value.kind() in _LISTS | _MAPS else ():
        if entry.kind() != "pair":
            yield from _by_own_name(entry)
            continue
        key, *_, tool = parts(entry)
        if not is_literal(tool) and tool.text().lower() not in ("true", "false"):
            yield Written(unquote(key), line_of(key), Shape.TOOL)


def _by_own_name(function: SgNode) -> Iterator[Written]:
    if found := reference(function):
        yield Written(found.name, line_of(function), Shape.TOOL)
