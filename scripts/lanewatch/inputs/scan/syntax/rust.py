"""What Rust alone needs: tests that share a file with the code, and code inside macros."""

import re
from collections.abc import Iterator
from itertools import takewhile

from ast_grep_py import SgNode

from lanewatch.inputs.scan.syntax.tree import Syntax, line_of, parts, tokens

_TEST_ATTRIBUTE = re.compile(r"#!?\[(cfg\((all\((\w+,)*)?test\b|(\w+::)*(rs)?test\b)")
_COMPARING_MACRO = re.compile(r"(\w+::)*(matches|(debug_)?assert\w*)!")


def without_tests(syntax: Syntax) -> Syntax:
    """The same file with its `#[cfg(test)]` and `#[test]` items blanked, line numbers kept."""
    kept = syntax.text
    for attribute in syntax.nodes("attribute_item inner_attribute_item", "test"):
        if _TEST_ATTRIBUTE.match("".join(attribute.text().split())) and (item := _item(attribute)):
            start = min(attribute.range().start.index, item.range().start.index)
            end = item.range().end.index
            kept = kept[:start] + re.sub(r"[^\n]", " ", kept[start:end]) + kept[end:]
    return syntax if kept == syntax.text else Syntax(kept, "rust")


def _item(attribute: SgNode) -> SgNode | None:
    if attribute.kind() == "inner_attribute_item":
        return attribute.parent()
    item = attribute.next()
    while item and item.kind().endswith(("attribute_item", "comment")):
        item = item.next()
    return item if item and item.kind().endswith(("_item", "_declaration", "_statement")) else None


def macro_fragments(syntax: Syntax) -> Iterator[tuple[int, Syntax]]:
    """The grammar sees only tokens in a macro, so what concerns lanes is parsed again as code.

    Each fragment comes with the number of lines above it.
    """
    for macro in syntax.nodes("macro_invocation macro_rule", "lane"):
        if _COMPARING_MACRO.match(macro.text()) or not syntax.is_sound(macro):
            continue
        pending = parts(macro)[-1:]
        while pending:
            row = tokens(pending.pop())[1:-1]
            pending += (token for token in row if token.kind().startswith("token_"))
            for at, token in enumerate(row[:-1]):
                if code := _fragment(token, row, at + 1):
                    yield line_of(token) - 1, Syntax(f"fn f() {{ {code}; }}", "rust")


def _fragment(name: SgNode, row: list[SgNode], at: int) -> str | None:
    if name.kind().startswith("token_") or "lane" not in name.text().lower():
        return None
    if name.kind() == "identifier" and row[at].text().startswith("("):
        return name.text() + row[at].text()
    if name.text().strip('"').lower() != "lane" or row[at].text() not in (":", "="):
        return None
    code, line = "lane =", line_of(name)
    for token in takewhile(lambda token: token.text() not in (",", ";"), row[at + 1 :]):
        code += "\n" * (line_of(token) - line) + " " + token.text()
        line = token.range().end.line + 1
    return code
