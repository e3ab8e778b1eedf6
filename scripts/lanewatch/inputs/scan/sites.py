"""Find the places where a file produces or mentions a lane."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ast_grep_py import SgNode

from lanewatch.inputs.scan import tools
from lanewatch.inputs.scan.declared import Declared
from lanewatch.inputs.scan.languages import Language
from lanewatch.inputs.scan.options import Options, Pattern
from lanewatch.inputs.scan.producers import written_names
from lanewatch.inputs.scan.syntax import shell
from lanewatch.inputs.scan.syntax.definitions import definitions
from lanewatch.inputs.scan.syntax.names import fold, word_set
from lanewatch.inputs.scan.syntax.tree import Syntax, line_of, parent_kind, unquote
from lanewatch.inputs.scan.written import Shape, Written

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
        self._declared = Declared(lanes)
        self._options = options
        self._quoted = re.compile(rf"""["'`]({self._declared.quotable()})(?=\\?["'`])""")

    def could_match(self, text: str, language: Language) -> bool:
        """A cheap test that spares most files the parser."""
        return bool(
            ("lane" in text.lower() and _LANE_WORD.search(text))
            or self._quoted.search(text)
            or self._declared.spellings(text)
            or (language.name in ("shell", "ruby") and any(n in text for n in self._declared.lanes))
            or self._patterns(text, language)
        )

    def written(self, syntax: Syntax, language: Language) -> Iterator[Written]:
        yield from written_names(syntax, self._patterns(syntax.text, language))
        folded = fold(syntax.text)
        if self._declared.lanes and any(hint in folded for hint in tools.HINTS):
            yield from tools.defined_tools(syntax)

    def produced(self, name: str, found: Written) -> list[Site]:
        """The lanes that this name stands for, where it is written in that shape."""
        if found.shape is Shape.TOOL:
            lanes = self._declared.by_tool.get(name, set())
        else:
            is_new = found.shape is Shape.EXPLICIT and self._could_be_lane(name)
            lanes = {name} if is_new or name in self._declared.lanes else set()
        return [Site(lane, found.line, "producer") for lane in lanes]

    def computed(self, found: Written) -> list[Site]:
        """A name that is made as the code runs may be that of any lane that it could spell."""
        lanes = self._declared.spelled_by(found.made_from) if found.made_from else set()
        return [Site(lane, found.line, "mention") for lane in lanes]

    def produced_by_member(self, member: str, found: Written) -> list[Site]:
        """An enum member with no text of its own stands for the lane that it is named after."""
        return [Site(lane, found.line, "producer") for lane in self._declared.named_like(member)]

    def mentions(self, syntax: Syntax) -> Iterator[Site]:
        for literal in syntax.nodes(syntax.grammar.literals):
            value = unquote(literal)
            if (lanes := self._declared.mentioned_by(value)) and not _is_prose(literal, syntax):
                for lane in lanes:
                    yield Site(lane, line_of(literal), "mention")
            elif _DATA.match(value) and not _is_prose(literal, syntax):
                yield from self.in_text(value, line_of(literal))
        if names := self._declared.spellings(syntax.text):
            for definition in definitions(syntax, "|".join(sorted(names))):
                if not definition.local_to:
                    for lane in self._declared.named_like(definition.name):
                        yield Site(lane, definition.line, "mention")

    def in_text(self, text: str, line: int = 1) -> Iterator[Site]:
        """Each declared name in quotes, unless its line is plainly a comment."""
        counted = start = 0
        for match in self._quoted.finditer(text):
            if breaks := text.count("\n", counted, match.start()):
                line += breaks
                start = text.rfind("\n", counted, match.start()) + 1
            counted = match.start()
            if not _COMMENT_LINE.match(text, start):
                for lane in self._declared.mentioned_by(match[1]):
                    yield Site(lane, line, "mention")

    def _patterns(self, text: str, language: Language) -> list[Pattern]:
        own = (pattern for pattern in self._options.patterns if pattern.language == language.name)
        return [pattern for pattern in own if pattern.could_match(text)]

    def _could_be_lane(self, name: str) -> bool:
        return (
            name not in self._options.ignore_lanes
            and name.lower() not in _NOT_NAMES
            and bool(_NAME.fullmatch(name))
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
