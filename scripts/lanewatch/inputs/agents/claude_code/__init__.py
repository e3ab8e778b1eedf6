"""The logs of Claude Code: `projects/FOLDER/SESSION.jsonl`, and those of its sub-agents."""

import re
from datetime import datetime

from lanewatch.inputs.agents.claude_code import hooks
from lanewatch.inputs.agents.claude_code.offers import Offering
from lanewatch.inputs.agents.claude_code.records import (
    PASSED_OVER,
    PASSED_OVER_ATTACHMENTS,
    Attachment,
    Block,
    Input,
    Message,
    Record,
)
from lanewatch.inputs.agents.names import id_of, lane_of, name_of, project_of, tool_lane
from lanewatch.inputs.agents.session import SUB_AGENT, Call, Turn, give, tokens
from lanewatch.inputs.agents.settings import Settings

_TYPED = re.compile(r"(?:<command-message>.*?</command-message>\s*)?<command-name>/?([^<]+)<")
_DECLINED = re.compile(
    r"The user doesn't want to|\[Request interrupted|Permission (to use|for this)"
    r"|Claude requested permissions"
)
_NO_SUCH = re.compile(
    r"(<tool_use_error>)?(Error: )?"
    r"(Unknown skill:|No such tool available:|Agent type '.*' not found)"
)
_BLOCKED = re.compile(r"PreToolUse:|<tool_use_error>(Sibling tool call|Cancelled)")
_NOT_THE_SERVER = re.compile(r"Exit code|MCP error -32602|<tool_use_error>InputValidationError")
_CUT_NOTICE = re.compile(r"^> WARNING: .* Only part of it was loaded", re.MULTILINE)
_OPENINGS = ("SessionStart:startup", "SessionStart:resume", "SessionStart:clear")


class ClaudeCode(Offering):
    AGENT = "claude-code"
    RECORD = Record

    typed: str | None = None
    """The command that the user has just typed. It is a skill if its text follows."""
    stop_hooks: list[str] = []
    """The Stop hooks that have left a record since their last summary."""

    def starts_turn(self, record: Record) -> bool:
        if not (self.turn and self.turn.replies):
            return False
        given = record.attachment or record.data
        return given.hook_name in _OPENINGS if given else _is_prompt(record)

    def may_be_reply(self, record: Record) -> bool:
        return record.uuid is not None and record.attachment is None

    def take(self, record: Record, settings: Settings) -> bool:
        if record.uuid is None or (at := record.timestamp) is None:
            if record.session_id and not self.conversation_id:
                self.conversation_id = id_of(record.session_id)
            return record.type in PASSED_OVER
        if (turn := self.turn) is None:
            turn = self.turn = Turn(id_of(record.uuid), at)
        if not turn.replies:
            self._place(turn, record)
        if record.type == "assistant" and record.message:
            self._answer(turn, record, record.message, at)
        elif record.type == "user" and record.message:
            self._user(turn, record, record.message, at)
        elif given := record.attachment or record.data:
            is_known = self._attached(turn, id_of(record.uuid), at, given, settings)
            return is_known or record.type == "progress"
        elif record.subtype == "stop_hook_summary":
            hooks.take_summary(turn, record, at, self.stop_hooks, settings)
            self.stop_hooks = []
        else:
            return record.type == "system" or record.type in PASSED_OVER
        return True

    def _place(self, turn: Turn, record: Record) -> None:
        """A session may be resumed by another version, or in another mode."""
        self.version = name_of(record.version) or self.version
        self.project = self.project or (project_of(record.cwd) if record.cwd else None)
        if record.session_id:
            own = record.agent_id if record.is_sidechain else None
            self.conversation_id = id_of(":".join(filter(None, [record.session_id, own])))
        if record.is_sidechain:
            self.mode = SUB_AGENT
        elif record.entrypoint:
            self.mode = "headless" if record.entrypoint.startswith("sdk") else "interactive"
        turn.is_copy = record.forked_from is not None
        if not turn.has_prompt and _is_prompt(record):  # A copy may lack what came before it.
            turn.turn_id, turn.has_prompt = id_of(record.uuid or ""), True

    def _answer(self, turn: Turn, record: Record, message: Message, at: datetime) -> None:
        is_own = message.model == "<synthetic>"  # The program wrote it, and not the model.
        if is_own and not record.is_api_error_message:
            return
        count, self.typed = len(turn.replies), None
        reply = self.reply(turn, message.id or record.uuid or "", at, message.model)
        if len(turn.replies) > count:
            self.count_reply()
        reply.is_failed = bool(record.is_api_error_message)
        if (usage := message.usage) and not is_own:
            cached = tokens(usage.cache_creation_input_tokens) or 0
            cached += tokens(usage.cache_read_input_tokens) or 0
            reply.input_tokens = (tokens(usage.input_tokens) or 0) + cached or None
            reply.cached_tokens, reply.output_tokens = cached, tokens(usage.output_tokens)
        for block in _blocks(message):
            if block.type == "tool_use":
                self.call(turn, block.id, self.checked(_lane(block)), at)
            elif not is_own:
                reply.reply_chars += len(block.text)

    def _user(self, turn: Turn, record: Record, message: Message, at: datetime) -> None:
        blocks, typed, self.typed = _blocks(message), self.typed, None
        if record.is_meta:
            chars = sum(len(block.text) for block in blocks)
            if call := turn.calls.get(record.source_call or ""):
                give(turn, call, (call.chars or 0) + chars)
            elif typed and not isinstance(message.content, str):
                give(turn, self.call(turn, record.uuid or "", typed, at), chars)
            return
        for block in blocks:
            if block.type == "tool_result":
                if call := turn.calls.get(id_of(block.tool_use_id)):
                    _result(turn, call, block, record.tool_denial_kind)
            elif command := _TYPED.match(block.text, 0, 1000):
                self.typed = self.checked(lane_of("skill", command[1]))

    def _attached(
        self, turn: Turn, key: str, at: datetime, given: Attachment, settings: Settings
    ) -> bool:
        if given.type in hooks.RUNS or given.type == "hook_progress":
            call = hooks.take_run(turn, key, at, given, settings)
            if given.hook_event == "Stop":
                self.stop_hooks.append(call.lane)
        elif given.type == "hook_additional_context":
            hooks.take_context(turn, key, at, given)
        elif given.type == "instructions":
            self.shown.add("rules")
            for place, file in enumerate(given.files):
                name = re.split(r"[/\\]", file.path)[-1]
                lane = lane_of("rules", f"user:{name}" if file.type == "User" else name)
                give(turn, call := self.call(turn, f"{key}:{place}", lane, at), len(file.content))
                if _CUT_NOTICE.search(file.content[-1000:]):
                    call.is_cut_short, call.delivered_chars, call.chars = True, call.chars, None
        else:
            return given.type in PASSED_OVER_ATTACHMENTS or self.take_offers(given)
        return True


def _blocks(message: Message) -> list[Block]:
    content = message.content
    return [Block("text", content)] if isinstance(content, str) else content


def _is_prompt(record: Record) -> bool:
    if record.type != "user" or not record.message or record.is_meta or record.is_compact_summary:
        return False
    for block in _blocks(record.message):
        if block.type == "tool_result" or block.text.startswith("[Request interrupted"):
            return False
    return True


def _lane(block: Block) -> str:
    given = block.input if isinstance(block.input, Input) else Input()
    if block.name == "Skill" and isinstance(given.skill, str):
        return lane_of("skill", given.skill.removeprefix("/"))
    if block.name in ("Agent", "Task"):
        kind = given.subagent_type
        return lane_of("agent", kind if kind and isinstance(kind, str) else "default")
    return tool_lane(block.name)


def _result(turn: Turn, call: Call, block: Block, denial: str | None) -> None:
    """The error of a built-in tool is that of its caller, such as a failed test or a wrong path."""
    if isinstance(parts := block.content, list):
        text = "".join(part.text or "" for part in parts)
        give(turn, call, len(text) or (None if parts else 0))
    else:
        text = parts if isinstance(parts, str) else ""
        give(turn, call, len(text))
    if not block.is_error:
        if turn.asked_in_vain:  # The model may have found it under its plugin's name.
            kind, _, name = call.lane.partition(":")
            turn.asked_in_vain.discard(f"{kind}:{name.rpartition(':')[2]}")
        if text.startswith(hooks.PREVIEW):  # The model is told where to read on.
            call.is_cut_short = call.is_cut_by_design = True
            call.delivered_chars, call.chars = call.chars, None
    elif _BLOCKED.match(text):
        call.is_declined = call.is_caller_error = True
    elif denial or _DECLINED.match(text):
        call.is_declined = True
    elif _NO_SUCH.match(text, 0, 300):
        call.is_caller_error = True
        turn.asked_in_vain.add(call.lane)
    elif call.lane.startswith("mcp:") and not _NOT_THE_SERVER.match(text):
        call.is_failed = True
    else:
        call.is_caller_error = True
