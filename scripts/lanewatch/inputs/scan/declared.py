"""The declared lanes, and the ways in which code can spell each."""

import re
from collections import defaultdict
from collections.abc import Collection

from lanewatch.inputs.scan.syntax.names import fold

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

    def named_like(self, identifier: str) -> set[str]:
        """`searchDocs`, `SEARCH_DOCS` and `SearchDocsTool` all bear the name `tool:search_docs`."""
        return self._by_folded_name.get(fold(identifier), set())

    def spellings(self, text: str) -> set[str]:
        """The identifiers of the text that bear a lane's name."""
        folded = fold(text)
        if not any(name in folded for name in self._by_folded_name):
            return set()
        return set(filter(self.named_like, set(re.findall(r"\w+", text))))
