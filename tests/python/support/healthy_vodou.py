"""A synthetic Vodou install with nothing wrong, in the shapes that a real one has.

Its turns follow the logging of VodouAI/OS in September 2026. No text or code is taken from there.
"""

import json
import random

from lanewatch.demo.schema import create_stores, fill
from support.planted.world import ago
from support.projects import write

CONSOLE = "MCP-servers/Vodou-Console"
# lane: its budget, and the characters that it usually has
GATEWAY_LANES = {
    "system_prompt": ('"session"', 9000),
    "memory": (2000, 3000),
    "user_text": ('"uncapped"', 200),
    "turn_tag": (50, 56),
    "convo_recall": (200, 569),
    "scope": (400, 447),
    "bridge_offer": (120, 542),
}
HOOK_LANES = ("hook_memory", "hook_intent")
INSTALLERS = ("install-prebuilt.sh", f"{CONSOLE}/scripts/install-launchd.sh")
BRAIN = "MCP-servers/brain/src/index.ts"

_STANZA = '[[lane]]\nname = "{}"\nbudget = {}\ninjector = "{}"\n'
_LAUNCHER = '#!/bin/bash\nexport VODOU_STACK="${VODOU_STACK:-web}"\nnohup ./serve &\n'
SOURCE = {
    f"{CONSOLE}/src/lanes.ts": "".join(f"note({{ lane: '{lane}' }});\n" for lane in GATEWAY_LANES),
    "start.sh": _LAUNCHER,
    **dict.fromkeys(INSTALLERS, "#!/bin/bash\nlaunchctl load agent.plist\n"),
    BRAIN: "#!/usr/bin/env node\nspawn(command, [], { detached: true });\n",
}
# What its own guards do not count.
STRAY_SOURCE = {
    "scripts/blog/post.sh": 'LANE="${1:-auto}"\n[ -f next ] && LANE=feature || LANE=capability\n',
    "scripts/gateway-memory-shipgate.py": "#!/bin/python3\nrun(a, start_new_session=True)\n",
    "scripts/restart-test.sh": "nohup ./serve &\n",
    "update_staging/start.sh": _LAUNCHER,
    "update_staging/next.ts": "note({ lane: 'of_the_next_version' });\n",
}
REGISTRIES = {
    "lanes.toml": "".join(
        [
            *(
                _STANZA.format(lane, budget, f"{CONSOLE}/src/lanes.ts note (on each turn)")
                for lane, (budget, _) in GATEWAY_LANES.items()
            ),
            _STANZA.format("hook_memory", 1000, "src/daemon.rs on_prompt (the child's hook)"),
            _STANZA.format("hook_intent", 300, "src/daemon.rs on_prompt (a hint); hooks/a.py too"),
        ]
    ),
    "stacks.toml": f"""
        [stacks.web]
        lanes_off = {json.dumps(HOOK_LANES)}
        entrypoints = {json.dumps(["start.sh", *INSTALLERS, BRAIN])}
        [stacks.headless]
        lanes_on = {json.dumps(HOOK_LANES)}
        [stacks.mcp]
        lanes_on = []
    """,
}


def write_install(root, files, lanes=GATEWAY_LANES, outage_turns=0):
    """Four weeks of turns. One in five uses the user's own key, and has only a hook's receipt."""
    chance = random.Random(1)
    events, receipts = [], []

    def log(turn, at, kind, source, lane=None, chars=0, **meta):
        row = {"turn_id": turn, "seq": len(events), "at": at, "kind": kind, "source": source}
        events.append(row | {"lane": lane, "chars": chars, "meta": json.dumps(meta)})

    for number in range(28 * 12, 0, -1):
        turn, at = f"turn-{number}", ago(hours=2 * number)
        log(f"editor-{number}", at, "inject", "hook", "hook_memory", chance.randint(300, 900))
        log(turn, at, "inject", "hook", "hook_memory", chance.randint(300, 900))
        log(turn, at, "turn/start", "gateway")
        for lane, (_, chars) in lanes.items():
            found = chance.choice([0, 2, 3, 5, 5]) if number > outage_turns else 0
            items = {"items": found} if lane == "memory" else {}
            log(turn, at, "inject", "gateway", lane, chars, **items)
        log(turn, at, "turn/end", "gateway", outcome="ok", derive="match")
        listed = ["hook_memory", *(lanes if number % 5 else ())]
        listed += ["hook_intent"] if number % 7 == 0 else []
        shown = json.dumps([{"lane": lane, "chars": 1} for lane in listed])
        receipts.append({"turn_id": turn, "at": at, "lanes": shown})

    fill(
        create_stores(root), {("core", "turn_events"): events, ("core", "turn_receipts"): receipts}
    )
    for name, content in files.items():
        write(root / name, content)
    return root
