"""The shapes in which code writes a lane's name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ast_grep_py import SgNode

from lanewatch.inputs.scan.options import Pattern
from lanewatch.inputs.scan.syntax import functions, rust, shell
from lanewatch.inputs.scan.syntax.bindings import Binding, bindings, name_given_to
from lanewatch.inputs.scan.syntax.calls import CALLS, Call
from lanewatch.inputs.scan.syntax.names import is_look_up, is_query, word_set, words
from lanewatch.inputs.scan.syntax.tree import Syntax, line_of
from lanewatch.inputs.scan.written import Shape, Written, written

_ARGUMENT_HOLDERS = word_set("""
    arguments argument_list argument call_suffix value_arguments value_argument object dictionary
    hash
""")


def written_names(syntax: Syntax, patterns: Iterable[Pattern]) -> Iterator[Written]:
    for pattern in patterns:
        for match in pattern.matches(syntax.root):
            if lane := match.get_match("LANE"):
                yield from written(syntax, [lane], Shape.EXPLICIT)
    yield from _in_shell(syntax) if syntax.name == "bash" else _in_code(syntax)
    if syntax.name == "rust":
        for lines_above, fragment in rust.macro_fragments(syntax):
            for found in _in_code(fragment):
                yield found._replace(line=found.line + lines_above)


def _is_lane(name: str) -> bool:
    return name.lstrip("_").lower() == "lane"


def _writes_lanes(callee: str) -> bool:
    return "lane" in words(callee) and not is_look_up(callee)


def _in_code(syntax: Syntax) -> Iterator[Written]:
    for binding in bindings(syntax, "lane"):
        if _is_lane(binding.name) and not _is_condition(binding):
            yield from written(syntax, [binding.value], Shape.EXPLICIT)
    for call in map(Call.of, syntax.nodes(syntax.grammar.calls, "lane")):
        if _writes_lanes(call.name) and not call.is_subscript:
            yield from written(syntax, call.arguments, Shape.LIKELY)
    for function in syntax.nodes(syntax.grammar.functions):
        if "lane" in words(functions.name_of(function)):
            yield from written(syntax, functions.returned(function, syntax), Shape.LIKELY)


def _is_condition(binding: Binding) -> bool:
    """Whether it chooses rows or asks about a lane: `filter(lane="x")`, `where: {lane: "x"}`."""
    for above in binding.node.ancestors():
        if above.kind() in CALLS:
            name = Call.of(above).name
            return is_query(name) or ("lane" in words(name) and is_look_up(name))
        if above.kind() not in _ARGUMENT_HOLDERS:
            break
        if above.kind() in ("object", "dictionary") and name_given_to(above) == "where":
            return True
    return False


def _in_shell(syntax: Syntax) -> Iterator[Written]:
    variables = defaultdict(list)
    for name, value, _ in shell.assignments(syntax):
        variables[name].append(value)

    def expanded(value: str, node: SgNode, shape: Shape) -> Iterator[Written]:
        if syntax.is_sound(node) and not shell.is_misread_prose(node, syntax):
            plain = shell.expand(value, {})
            for name in shell.expand(value, variables):
                yield Written(name, line_of(node), shape if name in plain else Shape.LIKELY)

    for name, value, node in shell.assignments(syntax):
        if _is_lane(name):
            yield from expanded(value, node, Shape.EXPLICIT)
    for command in syntax.nodes("command", "lane"):
        nodes, texts = shell.word_nodes(command), shell.command_words(command)
        if not texts or texts[0] in shell.PRINTERS:
            continue
        is_lane_call = _writes_lanes(texts[0].rpartition("/")[2])
        for before, text, node in zip(texts, texts[1:], nodes[1:], strict=False):
            if option := re.fullmatch(r"--lane=(.*)", text):
                yield from expanded(option[1], node, Shape.LIKELY)
            elif is_lane_call or before == "--lane":
                yield from expanded(text, node, Shape.LIKELY)
    for function in syntax.nodes("function_definition", "lane"):
        if "lane" in words(functions.name_of(function)):
            # A shell function returns a text by printing it, and nothing else.
            for command in function.find_all(kind="command"):
                match shell.command_words(command):
                    case ["echo", text] | ["printf", text] | ["printf", "%s" | r"%s\n", text]:
                        yield from expanded(text, command, Shape.LIKELY)
