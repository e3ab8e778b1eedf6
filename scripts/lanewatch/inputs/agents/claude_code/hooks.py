"""The runs of Claude Code's hooks, and what each added to the prompt."""

import re
from contextlib import suppress
from datetime import datetime

import msgspec

from lanewatch.files.json_records import parse_json
from lanewatch.inputs.agents.claude_code.records import Attachment, Keys, Record
from lanewatch.inputs.agents.names import UNNAMED, id_of
from lanewatch.inputs.agents.session import Call, Turn, give
from lanewatch.inputs.agents.settings import Settings, hook_lane

PREVIEW = "<persisted-output>"

_STATED_SIZE = re.compile(r"\((\d{1,6}(?:\.\d+)?) ?([KM])B\)")
_PRINT_INTO_PROMPT = ("SessionStart", "UserPromptSubmit")
_ONCE_A_SESSION = ("SessionStart", "SessionEnd", "PreCompact", "PostCompact", "Setup")
_FAILURES = ("hook_non_blocking_error", "hook_error_during_execution")
RUNS = frozenset(
    {"hook_success", "hook_cancelled", "hook_blocking_error", "async_hook_response", *_FAILURES}
)


class _Specific(Keys):
    additional_context: str = ""


class _Output(Keys):
    hook_specific_output: _Specific = msgspec.field(default_factory=_Specific)


def take_run(turn: Turn, key: str, at: datetime, run: Attachment, settings: Settings) -> Call:
    """The record of an async hook names no command, so all those of an event are one lane."""
    command = run.command or getattr(run.blocking_error, "command", None)
    otherwise = "async" if run.type == "async_hook_response" else UNNAMED
    name = settings.name_of_hook(command) if command else otherwise
    call = turn.calls[key] = _run(run.hook_event, name, at)
    if run.type == "hook_success":
        call.chars = _context_chars(run.stdout or "")
        if isinstance(run.content, str) and run.content and run.hook_event in _PRINT_INTO_PROMPT:
            _inject(turn, call, run.content)
    elif run.type == "hook_blocking_error" or run.exit_code == 2:  # A guard is at work.
        call.is_declined = True
    elif run.type == "hook_cancelled":
        call.is_failed, call.is_declined = run.timed_out, not run.timed_out
    else:
        call.is_failed = run.type in _FAILURES or bool(run.exit_code)
    return call


def take_context(turn: Turn, key: str, at: datetime, given: Attachment) -> None:
    """The record names no hook. It is the one that has just printed a text of that size."""
    prefix = hook_lane(given.hook_event, "")
    texts = given.content if isinstance(given.content, list) else [given.content]
    for place, text in enumerate(text for text in texts if isinstance(text, str) and text):
        size = _full_size(text) or len(text)
        waiting = (
            call
            for call in turn.calls.values()
            if call.chars and call.given_after is None and call.lane.startswith(prefix)
        )
        call = min(waiting, key=lambda each: abs((each.chars or 0) - size), default=None)
        if call is None or abs((call.chars or 0) - size) > size / 10:
            call = turn.calls[f"{key}:{place}"] = _run(given.hook_event, UNNAMED, at)
        _inject(turn, call, text)


def take_summary(
    turn: Turn, record: Record, at: datetime, recorded: list[str], settings: Settings
) -> None:
    """It lists the quiet Stop hooks too. `recorded` has the lanes that have their own record."""
    for place, info in enumerate(record.hook_infos):
        call = _run("Stop", settings.name_of_hook(info.command or ""), at)
        if call.lane in recorded:
            recorded.remove(call.lane)
        else:
            turn.calls[id_of(f"{record.uuid}:{place}")] = call


def _run(event: str | None, name: str, at: datetime) -> Call:
    each = "conversation" if event in _ONCE_A_SESSION else "turn"
    return Call(hook_lane(event, name), at, runs_each=each)


def _inject(turn: Turn, call: Call, text: str) -> None:
    if text.startswith(PREVIEW):
        give(turn, call, call.chars or _full_size(text))
        call.is_cut_short, call.delivered_chars = True, len(text)
    else:
        give(turn, call, len(text))


def _full_size(text: str) -> int | None:
    stated = text.startswith(PREVIEW) and _STATED_SIZE.search(text, 0, 100)
    return round(float(stated[1]) * 1024 ** (1 + (stated[2] == "M"))) if stated else None


def _context_chars(stdout: str) -> int:
    if "additionalContext" in stdout:
        with suppress(ValueError, RecursionError):
            output = msgspec.convert(parse_json(stdout.encode(errors="replace")), _Output)
            return len(output.hook_specific_output.additional_context)
    return 0
