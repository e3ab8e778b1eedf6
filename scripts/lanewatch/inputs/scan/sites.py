"""Find the places where a file produces or mentions a lane."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ast_grep_py import SgNode

from lanewatch.inputs.scan.languages import Language
from lanewatch.inputs.scan.options import Options, Pattern
from lanewatch.inputs.scan.producers import Written, written_names
from lanewatch.inputs.scan.syntax import shell
from lanewatch.inputs.scan.syntax.names import word_set
from lanewatch.inputs.scan.syntax.tree import Syntax, line_of, parent_kind, unquote

_NAME = re.compile(r"[^\W\d](?:[\w.:-]{0,62}\w)?")
# `{"lane": "TEXT"}` describes a column, and `LANE = "lane"` names one.
_NOT_NAMES = word_set("lane category none null object str string text undefined varchar")
_LANE_WORD = re.compile(r"(?<![a-z])lane(?![a-z])|Lane(?![a-z])|(?<![A-Z])LANE(?![A-Z])")
_DATA = re.compile(
    r"""\s*(\[?\s*\{.*"lane\\?"\s*:|insert\s.*\binto\b|update\s.*\bset\b)""", re.I | re.S
)
_COMMENT_LINE = re.compile(r"\s*(//|/\*|\*\s|#(?!\s*define|\[)|--\s|<!--|;|rem\s)", re.IGNORECASE)


class Site(NamedTuple):
    lane: str
    line: int
    kind: str


class SiteFinder:
    def __init__(self, lanes: Collection[str], options: Options) -> None:
        self._lanes = frozenset(filter(None, lanes))
        self._options = options
        names = "|".join(map(re.escape, sorted(self._lanes))) or "(?!)"
        self._quoted = re.compile(rf"""["'`]({names})(?=\\?["'`])""")
        self._bare = re.compile(rf"\b(?:{names})\b")

    def could_match(self, text: str, language: Language) -> bool:
        """A cheap test that spares most files the parser."""
        return bool(
            ("lane" in text.lower() and _LANE_WORD.search(text))
            or self._quoted.search(text)
            or (language.name in ("shell", "ruby") and self._bare.search(text))
            or self._patterns(text, language)
        )

    def in_syntax(self, syntax: Syntax, language: Language) -> Iterator[Site]:
        for found in written_names(syntax, self._patterns(syntax.text, language)):
            if self._counts(found):
                yield Site(found.name, found.line, "producer")
        for literal in syntax.nodes(syntax.grammar.literals):
            value = unquote(literal)
            if value in self._lanes and not _is_prose(literal, syntax):
                yield Site(value, line_of(literal), "mention")
            elif _DATA.match(value) and not _is_prose(literal, syntax):
                yield from self.in_text(value, line_of(literal))

    def in_text(self, text: str, line: int = 1) -> Iterator[Site]:
        """Each declared name in quotes, unless its line is plainly a comment."""
        counted = start = 0
        for match in self._quoted.finditer(text):
            if breaks := text.count("\n", counted, match.start()):
                line += breaks
                start = text.rfind("\n", counted, match.start()) + 1
            counted = match.start()
            if not _COMMENT_LINE.match(text, start):
                yield Site(match[1], line, "mention")

    def _patterns(self, text: str, language: Language) -> list[Pattern]:
        own = (pattern for pattern in self._options.patterns if pattern.language == language.name)
        return [pattern for pattern in own if pattern.could_match(text)]

    def _counts(self, found: Written) -> bool:
        if found.name in self._lanes:
            return True
        return (
            found.is_explicit
            and found.name not in self._options.ignore_lanes
            and found.name.lower() not in _NOT_NAMES
            and bool(_NAME.fullmatch(found.name))
        )


def _is_prose(literal: SgNode, syntax: Syntax) -> bool:
    if syntax.name == "python":
        return parent_kind(literal) == "expression_statement"
    if syntax.name != "bash":
        return False
    if parent_kind(literal) in ("command_name", "function_definition"):
        return True
    printer = shell.printer_of(literal)
    return bool(printer and not shell.is_captured(printer))
