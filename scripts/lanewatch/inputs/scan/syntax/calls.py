"""A call: its name, its receiver and its arguments."""

import re
from dataclasses import dataclass

from ast_grep_py import SgNode

from lanewatch.inputs.scan.syntax.grammars import GRAMMARS
from lanewatch.inputs.scan.syntax.names import word_set
from lanewatch.inputs.scan.syntax.tree import parts

CALLS = {kind for grammar in GRAMMARS.values() for kind in grammar.calls.split()} - {"command"}
_LISTS = word_set("arguments argument_list call_suffix value_arguments")
_LAST_NAME = re.compile(r"([\w$]+[?!]?)(?:(?:::)?<[^()]*>)?[\s?.]*$")


@dataclass(frozen=True)
class Call:
    node: SgNode
    callee: str
    receiver: SgNode | None
    arguments: list[SgNode]

    @classmethod
    def of(cls, node: SgNode) -> "Call":
        head: list[SgNode] = []
        arguments: list[SgNode] = []
        for part in parts(node):
            if part.kind() in _LISTS:
                arguments = _arguments(part)
                break
            if head and part.kind() == "template_string":
                arguments = [part]
                break
            if part.kind() not in ("type_arguments", "block", "do_block", "initializer_expression"):
                head.append(part)
        path = parts(head[0]) if len(head) == 1 else head
        callee = ".".join(part.text()[-80:] for part in head)
        return cls(node, callee, path[0] if len(path) > 1 else None, arguments)

    @property
    def name(self) -> str:
        """The last name of `a.b.c`."""
        match = _LAST_NAME.search(self.callee)
        return match[1] if match else ""

    @property
    def is_subscript(self) -> bool:
        """Swift's grammar reads `a["b"]` as a call."""
        return self.node.text().endswith("]") and parts(self.node)[-1].kind() == "call_suffix"


def _arguments(node: SgNode) -> list[SgNode]:
    found = []
    for part in parts(node):
        if part.kind() == "value_arguments":
            found += _arguments(part)
        elif part.kind() in ("argument", "value_argument", "keyword_argument"):
            found += parts(part)[-1:]
        else:
            found.append(part)
    return found
