"""What a healthy synthetic install's traffic looks like. The demo and the benchmark share it."""

from typing import NamedTuple


class Lane(NamedTuple):
    """A lane's share of turns, and the range of its size in characters, which is within budget."""

    name: str
    trust: str
    share: float
    fewest: int
    most: int


class Site(NamedTuple):
    """Where saves come from: how their ids begin, their source, and their memories' scope."""

    prefix: str
    source: str
    scope: str


GATEWAY_LANES = (
    Lane("system_prompt", "policy", 1.0, 5200, 5600),
    Lane("user_text", "owner", 1.0, 12, 900),
    Lane("turn_tag", "policy", 1.0, 24, 40),
    Lane("memory", "owner", 0.9, 400, 6000),
    Lane("history", "owner", 0.75, 300, 14000),
    Lane("ground_truth", "owner", 0.6, 500, 1400),
    Lane("brainloader", "tool", 0.4, 0, 0),
    Lane("tool_results", "tool", 0.3, 200, 2800),
    Lane("scope", "policy", 0.25, 80, 380),
    Lane("instruction_riders", "policy", 0.2, 100, 380),
    Lane("bootstrap", "policy", 0.15, 21000, 24000),
    Lane("api_user", "owner", 0.12, 20, 1500),
    Lane("api_assistant", "model", 0.1, 100, 4000),
    Lane("convo_recall", "policy", 0.1, 60, 190),
    Lane("workbench", "policy", 0.08, 150, 560),
    Lane("channel_envelope", "child", 0.08, 200, 700),
    Lane("api_late_context", "owner", 0.05, 100, 1200),
)
RECEIPT_LANES = (
    Lane("skill", "policy", 0.12, 1500, 9000),
    Lane("automation", "owner", 0.05, 90, 500),
)
HOOK_LANE = Lane("hook_memory", "child", 1.0, 200, 950)


def _browser(site: str) -> Site:
    return Site(f"webcap:{site}", f"capture:web:{site}", f"capture:web:{site}")


CHATGPT, CLAUDE, ROLEPLAY = _browser("chatgpt"), _browser("claude"), _browser("characterai")
EDITOR = Site("ide:claude-code", "capture:ide:claude-code", "capture:ide:claude-code")
MANUAL = Site("manual:gemini", "capture:manual:gemini", "capture:manual:gemini")
OWN_KEY = Site("byok:cursor", "openai-compat", "capture:byok:cursor")

# Saves take these in turn, which keeps each source's rate steady.
SITES = (CHATGPT, EDITOR, CLAUDE, CHATGPT, MANUAL, EDITOR, CHATGPT, CLAUDE, EDITOR, OWN_KEY)
