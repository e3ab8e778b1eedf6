"""A few synthetic stacks in which each rule about traces fires, for comparing the engines."""

import gzip
import random
from datetime import UTC, timedelta
from pathlib import Path

from support.coding_agents import ClaudeLog
from support.tracing import Turn, ask, moved, result, text

CHATS, CHANGE = 14, 10
"""One chat of three turns a day. A release breaks each stack before the chat CHANGE."""
PAGE = " ".join(f"Line {n} of the handbook is about shelf {n * 7}." for n in range(20))
RULES = {
    *("system_prompt_lost", "history_lost", "history_repeated", "prompt_cut"),
    *("model_calls_failing", "lane_vanished", "lane_garbled", "lane_truncated", "lane_failing"),
    *("lane_not_delivered", "traces_not_understood", "fault_ended"),
}
STACKS = ("forgets", "repeats", "overflows", "fails", "garbles", "vanishes", "mended", "unread")


def troubled_traces(ending_at):
    chance, lines = random.Random(1), []
    for stack in STACKS:
        for chat in range(CHATS):
            history, customer = [], f"c{chat % 2}" if stack != "mended" else None
            for number in range(3):
                is_new = chat >= CHANGE
                turn = Turn(stack, 24 * (CHATS - chat) - number / 30, "2" if is_new else "1")
                turn.resource |= {"session.id": f"chat-{chat}", "app.customer": customer}
                said = [
                    text(role, PAGE[: chance.randint(40, 90)]) for role in ("user", "assistant")
                ]
                is_broken = 5 <= chat < 9 if stack == "mended" else is_new
                _converse(turn, stack if is_broken else None, history, *said)
                history += said
                lines.append(turn.line())
    runs = sorted((Path(__file__).parents[1] / "changes" / "data").glob("*.gz"))
    changes = b"".join(gzip.decompress(file.read_bytes()) for file in runs)
    return moved(b"".join(lines), ending_at) + moved(changes, ending_at)


def _converse(turn, fault, history, request, answer):
    history = {"forgets": [], "repeats": history * 2}.get(fault, history)
    system = PAGE * (12 + len(history)) if fault == "overflows" else PAGE[:200]

    def call(*steps, **given):
        messages = [*history, request, *steps]
        tokens = min((len(system) + len(str(messages)) // 2) // 4, 1024)
        more = {"gen_ai.input.messages": messages, "gen_ai.usage.input_tokens": tokens}
        more |= {"gen_ai.output.messages": given.pop("reply", [answer])}
        turn.model(**{"system": system, "offers": ["track", "spare"], "more": more} | given)

    if fault == "unread":
        return turn.tool(PAGE)
    if fault == "vanishes":
        return call(offers=["spare"])
    call(reply=[ask("track")])
    turn.tool({"page": PAGE})
    sent = {"garbles": "[object Object]", "overflows": PAGE[:333]}.get(fault, PAGE)
    failure = {"status": {"code": 2}, "reply": None}
    after = {"fails": failure, "forgets": {"system": ""}, "mended": {"system": ""}}
    return call(ask("track"), result(sent), **after.get(fault, {}))


def save_troubled_logs(home, ending_at):
    """Claude Code with a cut injection, a failing hook and a server that one mode lacks."""
    for day in range(1, 15):
        logs = ClaudeLog(), ClaudeLog(entrypoint="sdk-cli")
        for log in logs:
            log.clock = ending_at.replace(tzinfo=UTC) - timedelta(days=day)
        logs[0].inject(12_000, preview=True)
        for _ in range(2):
            logs[0].prompt().servers("db", "idle").skills("ship", "unused")
            logs[0].attach("async_hook_response", hookEvent="UserPromptSubmit", exitCode=127)
            logs[0].tool("mcp__db__find").tool("Bash", "Exit code 1", error=True).reply()
            logs[1].prompt().servers("idle").reply()
        for log in logs:
            log.save(home)
