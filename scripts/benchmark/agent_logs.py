"""Synthetic logs of Claude Code and Codex, with about the sizes of record that public logs have."""

import json
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any
from uuid import UUID

import msgspec

START = datetime(2026, 10, 20, tzinfo=UTC)
DAYS = 28

_Record = dict[str, Any]
_TEXT = 'def total(rows):\n    """Rows → a sum."""\n    return sum(r.size for r in rows)\n' * 900
_SKILLS = [f"skill-{number}" for number in range(40)]
_SERVED = [f"mcp__server{number % 10}__tool_{number}" for number in range(150)]
_TURNS, _STEPS = 7, 10


def _id(random: Random) -> str:
    return str(UUID(int=random.getrandbits(128)))


def _text(random: Random, mean: int) -> str:
    return _TEXT[: 1 + int(random.expovariate(1 / mean))]


def _claude_code(random: Random, session: str, folder: str) -> Iterator[_Record]:
    def record(kind: str, **keys: Any) -> _Record:
        first = {"parentUuid": _id(random), "isSidechain": False, "type": kind, "uuid": _id(random)}
        last = {"userType": "external", "entrypoint": "cli", "cwd": folder, "sessionId": session}
        return first | keys | last | {"version": "2.1.200", "gitBranch": "main"}

    def attached(kind: str, **keys: Any) -> _Record:
        return record("attachment", attachment={"type": kind, **keys})

    listing = "\n".join(f"- {name}: {'Use it for this. ' * 12}" for name in _SKILLS)
    yield attached("skill_listing", content=listing, names=_SKILLS, isInitial=True)
    yield attached("deferred_tools_delta", addedNames=_SERVED, addedLines=_SERVED)
    counts = {"input_tokens": 5, "cache_read_input_tokens": 60_000, "output_tokens": 300}
    cache = {"cache_creation": {"ephemeral_1h_input_tokens": 900, "ephemeral_5m_input_tokens": 0}}
    usage = counts | cache | {"service_tier": "standard", "iterations": [counts | cache]}
    for _ in range(_TURNS):
        yield record("user", message={"role": "user", "content": _text(random, 300)})
        for _ in range(_STEPS):
            reply = {"model": "model-1", "id": _id(random), "role": "assistant", "usage": usage}
            name = random.choice(["Bash", "Read", "Edit", "Grep", random.choice(_SERVED)])
            call, gave = _id(random), _text(random, 4000)
            for block in (
                {"type": "thinking", "thinking": _text(random, 800), "signature": "QUJD" * 200},
                {"type": "tool_use", "id": call, "name": name, "input": {"a": _text(random, 500)}},
            ):
                yield record("assistant", message=reply | {"content": [block]})
            result = {"type": "tool_result", "tool_use_id": call, "content": gave}
            message = {"role": "user", "content": [result]}
            yield record("user", message=message, toolUseResult={"stdout": gave, "stderr": ""})
            yield attached("hook_success", hookEvent="PostToolUse", command="lint", stdout="{}")


def _codex(random: Random, session: str, folder: str) -> Iterator[_Record]:
    def record(outer: str, kind: str, **keys: Any) -> _Record:
        return {"type": outer, "payload": {"type": kind, **keys}}

    def message(role: str, text: str) -> _Record:
        content = [{"type": "input_text", "text": text}]
        return record("response_item", "message", role=role, content=content)

    meta = {"id": session, "cwd": folder, "cli_version": "0.140.0", "source": "cli"}
    yield {
        "type": "session_meta",
        "payload": meta | {"base_instructions": {"text": _TEXT[:20_000]}},
    }
    lines = (f"- {name}: {'Use it. ' * 25}(file: r0/{name}/SKILL.md)" for name in _SKILLS)
    yield message("developer", "\n".join(["<skills_instructions>", *lines]))
    yield message(
        "user", f"# AGENTS.md instructions\n<INSTRUCTIONS>\n{_TEXT[:8000]}\n</INSTRUCTIONS>"
    )
    usage = {"input_tokens": 60_000, "cached_input_tokens": 50_000, "output_tokens": 300}
    info = {"total_token_usage": usage, "last_token_usage": usage}
    window = {"used_percent": 12.0, "window_minutes": 300, "resets_at": 1_790_000_000}
    limits = {"limit_id": "codex", "primary": window, "secondary": window, "credits": None}
    for _ in range(_TURNS):
        yield record("event_msg", "task_started", turn_id=_id(random))
        yield message("user", _text(random, 300))
        for _ in range(_STEPS):
            call, asked = _id(random), json.dumps({"cmd": _text(random, 300)})
            gave = f"Process exited with code 0\nOutput:\n{_text(random, 4000)}"
            yield record("response_item", "reasoning", encrypted_content="QUJD" * 400)
            yield record("response_item", "function_call", name="sh", call_id=call, arguments=asked)
            yield record("response_item", "function_call_output", call_id=call, output=gave)
            yield record("event_msg", "token_count", info=info, rate_limits=limits)
            if random.random() < 0.5:
                yield record("event_msg", "agent_message", message=_text(random, 300))
                yield record("event_msg", "exec_command_end", call_id=call, output=gave)


AGENTS: dict[str, Callable[[Random, str, str], Iterator[_Record]]] = {
    "Claude Code": _claude_code,
    "Codex": _codex,
}


def write(agent: str, folder: Path, size: float, random: Random) -> None:
    """Add sessions of about `size` bytes in all."""
    folder.mkdir(parents=True, exist_ok=True)
    while size > 0:
        session, at = _id(random), START + timedelta(random.uniform(0, DAYS))
        records = AGENTS[agent](random, session, f"/srv/project-{random.randrange(5)}")
        with (folder / f"{session}.jsonl").open("wb") as file:
            for second, record in enumerate(records):
                time = {"timestamp": (at + timedelta(seconds=second)).isoformat()}
                size -= file.write(msgspec.json.encode(record | time) + b"\n")
