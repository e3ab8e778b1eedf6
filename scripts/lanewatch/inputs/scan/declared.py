"""The declared lanes, and the ways in which code can spell each."""

import re
from collections import defaultdict
from collections.abc import Collection

from lanewatch.inputs.scan.syntax.names import fold
from lanewatch.inputs.scan.templates import SEPARATORS, could_spell, fixed_parts, has_whole_words

# What a trace puts before a name. An MCP client may add its server's name too.
_TOOL_PREFIX = re.compile(r"(tool:)?(mcp__.+__)?")
_OTHER_PREFIX = re.compile(r"^(retrieval|memory):")


class Declared:
    def __init__(self, lanes: Collection[str]) -> None:
        self.lanes = frozenset(filter(None, lanes))
        self.by_tool: dict[str, set[str]] = defaultdict(set)
        self.by_literal: dict[str, set[str]] = defaultdict(set)
        self._by_folded_name: dict[str, set[str]] = defaultdict(set)
        for lane in self.lanes:
            tool = _TOOL_PREFIX.sub("", lane, count=1) or lane
            short = _OTHER_PREFIX.sub("", tool) or lane
            self.by_tool[tool].add(lane)
            for literal in (lane, short):
                self.by_literal[literal].add(lane)
            for name in (short, f"{short}_tool"):
                if fold(name):
                    self._by_folded_name[fold(name)].add(lane)

    def quotable(self) -> str:
        """A regular expression for the literals that are a lane's name, or begin or end as one."""
        pieces = [re.split(f"([{SEPARATORS}])", lane) for lane in self.lanes]
        rest = r"""[^"'`\n]{0,128}?"""
        options = {re.escape(literal) for literal in self.by_literal}
        options |= {re.escape("".join(piece[:2])) + rest for piece in pieces if len(piece) > 1}
        if ends := sorted({"".join(piece[-2:]) for piece in pieces if len(piece) > 1}):
            options.add(f"{rest}(?:{'|'.join(map(re.escape, ends))})")
        return "|".join(sorted(options)) or "(?!)"

    def mentioned_by(self, literal: str) -> set[str]:
        """The lanes that it names, or whose names could be built from it."""
        parts = fixed_parts(literal)
        built = self.spelled_by(parts) if has_whole_words(parts) else set()
        return built | self.by_literal.get(literal, set())

    def spelled_by(self, parts: list[str]) -> set[str]:
        return {lane for lane in self.lanes if could_spell(parts, lane)}

    def named_like(self, identifier: str) -> set[str]:
        """`searchDocs`, `SEARCH_DOCS` and `SearchDocsTool` all bear the name `tool:search_docs`."""
        return self._by_folded_name.get(fold(identifier), set())

    def spellings(self, text: str) -> set[str]:
        """The identifiers of the text that bear a lane's name."""
        folded = fold(text)
        if not any(name in folded for name in self._by_folded_name):
            return set()
        return set(filter(self.named_like, set(re.findall(r"\w+", text))))
