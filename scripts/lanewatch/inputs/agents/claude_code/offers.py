"""The skills, agents, tools and servers that Claude Code tells its model of."""

import re
from collections import Counter
from itertools import zip_longest

from lanewatch.inputs.agents.claude_code.records import Attachment, Named
from lanewatch.inputs.agents.names import lane_of, name_of, server_lane, tool_lane
from lanewatch.inputs.agents.session import Session

_ENTRY = re.compile(r"^- ([\w.:@/-]+?)(: |$)", re.MULTILINE)
_SIGN_IN = ("__authenticate", "__complete_authentication")


class Offering(Session):
    tools: dict[str, dict[str, int]] = {}
    """Each list's tools, with their sizes. A server's instructions count as one of its tools."""
    troubled: dict[str, list[str]] = {}
    """The servers that are pending, have failed or need a sign-in."""
    replies_since_list: int = 0

    def take_offers(self, given: Attachment) -> bool:
        match given.type:
            case "skill_listing":
                self._skills(given)
            case "agent_listing_delta":
                self._agents(given)
            case "deferred_tools_delta" | "mcp_instructions_delta" | "prompt_snapshot":
                self._tools(given)
            case _:
                return False
        if self.turn and self.turn.replies:
            self.turn.offers |= self.offers
        return True

    def count_reply(self) -> None:
        """Servers connect late, so a first list is whole only if it says that none is pending."""
        if "deferred" in self.tools:
            self.replies_since_list += 1
            if self.replies_since_list > 1 or self.troubled.get("pending") == []:
                self.shown.add("mcp")

    def _skills(self, given: Attachment) -> None:
        text = given.content if isinstance(given.content, str) else ""
        entries = list(_ENTRY.finditer(text))
        if given.names is not None:
            entries = [entry for entry in entries if entry[1] in given.names]
        elif len(entries) != given.skill_count:  # A description has a list of its own.
            entries = [entry for entry in entries if entry[2] and entry[1].islower()]
        starts = [entry.start() for entry in entries]
        sizes = {
            entry[1]: end - entry.start()
            for entry, end in zip(entries, [*starts[1:], len(text)], strict=False)
        }
        names = given.names or list(sizes)
        if given.is_initial:
            self.withdraw("skill:")
            self.shown.add("skill")
        if given.skill_count not in (None, len(entries), len(names)):
            self.shown.discard("skill")
        self.offers |= {lane_of("skill", name): sizes.get(name) for name in names}

    def _agents(self, given: Attachment) -> None:
        if given.is_initial:
            self.withdraw("agent:")
            self.shown.add("agent")
        for name, line in zip_longest(given.added_types, given.added_lines):
            if name:
                self.offers[lane_of("agent", name)] = len(line) if line else None
        for name in given.removed_types:
            self.offers.pop(lane_of("agent", name), None)

    def _tools(self, given: Attachment) -> None:
        if given.type == "prompt_snapshot":
            tools = (Named(tool) if isinstance(tool, str) else tool for tool in given.tools)
            if sizes := {_key(t.name): len(t.name) + len(t.description) for t in tools}:
                self.tools["resident"] = sizes
        elif given.type == "mcp_instructions_delta":
            sizes = self.tools.setdefault("instructions", {})
            for name, block in zip(given.added_names, given.added_blocks, strict=False):
                sizes[server_lane(name)] = len(block)
            for name in given.removed_names:
                sizes.pop(server_lane(name), None)
        else:
            sizes = self.tools.setdefault("deferred", {})
            sizes |= {_key(name): len(name) + 1 for name in given.added_names + given.readded_names}
            for name in given.removed_names:
                sizes.pop(_key(name), None)
            self._trouble("pending", given.pending_mcp_servers)
            self._trouble("failed", given.failed_mcp_servers)
            self._trouble("signed_out", given.needs_auth_mcp_servers)
        self._sum_tools()

    def _trouble(self, state: str, servers: list[str | Named] | None) -> None:
        """Each of these lists is the whole state, and not a change."""
        if servers is not None:
            self.troubled[state] = [
                server_lane(s if isinstance(s, str) else s.name) for s in servers
            ]

    def _sum_tools(self) -> None:
        sizes: Counter[str] = Counter()
        self.unavailable = {lane for lanes in self.troubled.values() for lane in lanes}
        for source, tools in self.tools.items():
            for key, size in tools.items():
                lane = key if source == "instructions" else tool_lane(key)
                if key.endswith(_SIGN_IN):
                    self.unavailable.add(lane)
                else:
                    sizes[lane] += size
        self.withdraw("mcp:")
        self.withdraw("tool:")
        self.offers |= sizes


def _key(tool: str) -> str:
    """A tool's name is kept until the next build, so it is checked like any other."""
    return name_of(tool) or "__".join([*(name_of(part) or "" for part in tool.split("__")[:2]), ""])
