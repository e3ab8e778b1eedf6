"""The logs of Codex: `sessions/YEAR/MONTH/DAY/rollout-*.jsonl`, and its archived sessions."""

import re
from datetime import datetime
from typing import Any

from msgspec import Struct, field

from lanewatch.inputs.agents.names import (
    UNNAMED,
    id_of,
    lane_of,
    name_of,
    project_of,
    server_lane,
    tool_lane,
)
from lanewatch.inputs.agents.session import SUB_AGENT, Call, Session, Time, Turn, give, tokens
from lanewatch.inputs.agents.settings import Settings

_PASSED_OVER = frozenset(
    """
    world_state inter_agent_communication inter_agent_communication_metadata agent_message
    compaction context_compaction ghost_snapshot tool_search_output
    """.split()
)
_CALLS = ("function_call", "custom_tool_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")
_BUILT_IN_CALLS = (
    "web_search_call",
    "tool_search_call",
    "image_generation_call",
    "local_shell_call",
)
_REPLIES = frozenset({"reasoning", *_CALLS, *_BUILT_IN_CALLS})
_SKILL = re.compile(r"^- (.{1,100}?): (?:.* )?\(file: (.*)\)$", re.MULTILINE)
_SKILL_FILE = re.compile(r"([\w.-]{1,100})[/\\]+SKILL\.md")
_TYPED = re.compile(r"<skill>\s*<name>([^<]+)<")
_DECLINED = re.compile(r"aborted|(\w+ ){0,3}rejected by user|user (rejected|cancelled)")
_ERROR = re.compile(
    r'(?m)^(Process exited with code|Exit code:) -?[1-9]|"exit_code": ?-?[1-9]'
    r"|\A(apply_patch verification|Script) failed"
)
_SEPARATOR = "\n\n--- project-doc ---\n\n"
_JOINING_BYTES = 16
"""Files are joined by a blank line, and a character that the cut splits is replaced."""


class Part(Struct, gc=False):
    text: str | None = None


class Outcome(Struct, gc=False):
    content: list[Part] | str | None = None
    is_error: bool | None = field(default=None, name="isError")
    ok: "Outcome | None" = field(default=None, name="Ok")
    error: str | None = field(default=None, name="Err")
    message: str | None = None


class Usage(Struct, gc=False):
    input_tokens: Any = None
    cached_input_tokens: Any = None
    output_tokens: Any = None


class Info(Struct, gc=False):
    last_token_usage: Usage | None = None


class Payload(Struct, gc=False):
    type: str = ""
    id: str | None = None
    turn_id: str | None = None
    cwd: str | None = None
    cli_version: str | None = None
    source: Any = None
    model: str | None = None
    role: str | None = None
    content: list[Part] | str | None = None
    call_id: str | None = None
    name: str | None = None
    namespace: str | None = None
    arguments: Part | str | None = None
    input: Part | str | None = None
    output: list[Part] | str | Outcome | None = None
    server: str | None = None
    result: Outcome | str | None = None
    error: Outcome | str | None = None
    invocation: "Payload | None" = None
    item: "Payload | None" = None
    info: Info | None = None
    replacement_history: "list[Payload] | None" = None


class Record(Struct, gc=False):
    timestamp: Time
    type: str
    payload: Payload


class Codex(Session):
    AGENT = "codex"
    RECORD = Record

    writer: str = ""
    """The session whose records these are. A fork replays its parent's, under new times."""
    turns: int = 0
    is_replying: bool = False
    skill_folders: dict[str, str] = {}

    def starts_turn(self, record: Record) -> bool:
        if not (self.turn and self.turn.has_prompt):
            return False
        is_unmarked = self.turn.turn_id.startswith("turn:") and bool(self.turn.replies)
        kind = record.payload.type
        return kind == "task_started" or (is_unmarked and kind == "user_message")

    def take(self, record: Record, settings: Settings) -> bool:
        given, at = record.payload, record.timestamp
        if record.type == "session_meta":
            self._meta(given)
            return True
        if (turn := self.turn) is None:
            self.turns, self.is_replying = self.turns + 1, False
            turn = self.turn = Turn(id_of(f"turn:{self.writer}:{self.turns}"), at)
        if record.type == "response_item":
            return self._item(turn, at, given, settings)
        if record.type == "event_msg":
            self._event(turn, at, given)
        elif record.type == "turn_context":
            self.model = name_of(given.model) or self.model
        elif record.type == "compacted":  # The rules and the skills are put back inside it.
            for message in given.replacement_history or ():
                self._context(turn, at, message, settings, is_typed=False)
        else:
            return record.type in _PASSED_OVER
        return True

    def _meta(self, given: Payload) -> None:
        self.writer = id_of(given.id or "")
        if self.conversation_id is None:
            self.conversation_id = self.writer
            self.project = project_of(given.cwd) if given.cwd else None
            if isinstance(given.source, dict):
                self.mode = SUB_AGENT if "subagent" in given.source else None
            elif given.source:
                self.mode = "headless" if given.source in ("exec", "mcp") else "interactive"
        if self.conversation_id == self.writer:
            self.version = name_of(given.cli_version) or self.version

    def _event(self, turn: Turn, at: datetime, given: Payload) -> None:
        """Most events repeat an item for the screen."""
        if given.type in ("task_started", "user_message"):
            if given.turn_id and not (turn.has_prompt or turn.replies):
                turn.turn_id = id_of(given.turn_id)
            turn.has_prompt = True
        elif given.type == "token_count":
            if turn.replies and given.info and (usage := given.info.last_token_usage):
                reply = next(reversed(turn.replies.values()))
                if reply.input_tokens is None:
                    reply.input_tokens = tokens(usage.input_tokens) or None
                    reply.cached_tokens = tokens(usage.cached_input_tokens)
                    reply.output_tokens = tokens(usage.output_tokens)
        elif given.type == "mcp_tool_call_end" and given.invocation:
            self._served(turn, at, given.call_id, given.invocation.server, given)
        elif given.item and given.item.type == "McpToolCall":
            self._served(turn, at, given.item.id, given.item.server, given.item)

    def _served(
        self, turn: Turn, at: datetime, call_id: str | None, server: str | None, given: Payload
    ) -> None:
        """A script's calls of a server have no item, and their results lie inside the script's."""
        lane, is_nested = server_lane(server or ""), id_of(call_id or "") not in turn.calls
        call = self.call(turn, call_id or "", lane, at)
        call.lane, call.is_nested = lane, is_nested or call.is_nested
        result = given.result if isinstance(given.result, Outcome) else Outcome()
        error = given.error.message if isinstance(given.error, Outcome) else given.error
        error, result = error or result.error, result.ok or result
        if call.is_nested:
            call.chars = len(_text(result.content))
        call.is_declined = bool(error and _DECLINED.match(error))
        call.is_failed = bool(error or result.is_error) and not call.is_declined

    def _item(self, turn: Turn, at: datetime, given: Payload, settings: Settings) -> bool:
        if given.type in _REPLIES or given.role == "assistant":
            if not self.is_replying:  # A reply has no id, and runs until the next input.
                self.reply(turn, f"{turn.turn_id}:{len(turn.replies) + 1}", at, None)
                self.is_replying = True
            if given.type in _CALLS:
                self._ask(turn, at, given)
            elif given.type in _BUILT_IN_CALLS:
                call_id = given.call_id or f"{turn.turn_id}:{len(turn.calls)}"
                self.call(turn, call_id, tool_lane(given.type.removesuffix("_call")), at)
            elif given.role:
                next(reversed(turn.replies.values())).reply_chars += len(_text(given.content))
            return True
        self.is_replying = False
        if given.type in _OUTPUTS:
            if call := turn.calls.get(id_of(given.call_id or "")):
                _result(turn, call, given.output)
        elif given.type == "message":
            self._context(turn, at, given, settings, is_typed=True)
        else:
            return given.type in _PASSED_OVER
        return True

    def _ask(self, turn: Turn, at: datetime, given: Payload) -> None:
        """The model uses a skill by reading its file."""
        name, call_id = given.name or "", given.call_id or ""
        if not name.replace("-", "_").isidentifier():  # A model can ask for anything at all.
            name = UNNAMED
        if space := given.namespace:
            name = f"{space}__{name}" if space.startswith("mcp__") else f"{space}/{name}"
        self.call(turn, call_id, tool_lane(name), at)
        asked = given.arguments or given.input
        if isinstance(asked, str) and "SKILL.md" in asked and name != "apply_patch":
            lanes = filter(None, map(self.skill_folders.get, _SKILL_FILE.findall(asked)))
            for place, lane in enumerate(dict.fromkeys(lanes)):
                self.call(turn, f"{call_id}:{place}", lane, at).is_nested = True

    def _context(
        self, turn: Turn, at: datetime, message: Payload, settings: Settings, *, is_typed: bool
    ) -> None:
        for text in (part.text or "" for part in message.content or () if isinstance(part, Part)):
            key = f"{turn.turn_id}:{len(turn.calls)}"
            if message.role == "developer" and text.startswith("<skills_instructions>"):
                self._skills(turn, text)
            elif message.role == "user" and text.startswith("# AGENTS.md instructions"):
                self.shown.add("rules")
                _rules(turn, self.call(turn, key, "rules:AGENTS.md", at), text, settings)
            elif is_typed and message.role == "user" and (typed := _TYPED.match(text)):
                lane = self.checked(lane_of("skill", typed[1]))
                give(turn, self.call(turn, key, lane, at), len(text))

    def _skills(self, turn: Turn, text: str) -> None:
        self.withdraw("skill:")
        for entry in _SKILL.finditer(text):
            self.offers[lane := lane_of("skill", entry[1])] = len(entry[0]) + 1
            if folder := _SKILL_FILE.search(entry[2]):
                self.skill_folders[folder[1]] = lane
            self.shown.add("skill")
        if turn.replies:
            turn.offers |= self.offers


def _text(content: list[Part] | str | None) -> str:
    return "".join(p.text or "" for p in content) if isinstance(content, list) else content or ""


def _result(turn: Turn, call: Call, output: list[Part] | str | Outcome | None) -> None:
    content = output.content if isinstance(output, Outcome) else output
    text = _text(content)
    give(turn, call, len(text) or (None if content else 0))
    if not call.lane.startswith("mcp:"):
        call.is_declined = bool(_DECLINED.match(text))
        header = text[-200:] if text.startswith('{"output"') else text.partition("\nOutput:")[0]
        call.is_caller_error = bool(_ERROR.search(header))


def _rules(turn: Turn, call: Call, text: str, settings: Settings) -> None:
    """Codex cuts the project's files at a budget, and leaves no mark. The user's own come first."""
    rules = text.partition("<INSTRUCTIONS>\n")[2].rpartition("\n</INSTRUCTIONS>")[0] or text
    size = len(rules.rpartition(_SEPARATOR)[2].encode(errors="replace"))
    give(turn, call, len(rules))
    if any(0 <= size - budget <= _JOINING_BYTES for budget in settings.rules_budgets):
        call.is_cut_short, call.delivered_chars, call.chars = True, len(rules), None
