"""Stacks, the lanes of single turns, and launchers. The window is 7 days."""

from support.planted.world import ABSENT, RECENT, ago

EDGE, INSIDE, UNDATED = ago(7), ago(7, seconds=-1), "soon"
OFF, ON, REQUIRED = {"lanes_off": ["tools"]}, {"lanes_on": ["tools"]}, {"required": ["tools"]}
BUSY = [("memory", RECENT)]

# stack, what it declares, its events, the verdict for `tools`
COVERAGE = [
    ("both", ON | OFF, [("tools", RECENT)], "cant_tell/both_lists"),
    ("both empty", {"lanes_on": [], "lanes_off": []}, [], "cant_tell/both_lists"),
    ("trespass", OFF, [("tools", RECENT)], "off_but_seen"),
    ("outside on", {"lanes_on": ["memory"]}, [("tools", RECENT)], "off_but_seen"),
    ("off", OFF, BUSY, "off_by_design"),
    ("off and idle", OFF, [], "off_by_design"),
    ("off on edge", OFF, [("tools", EDGE)], "off_by_design"),
    ("off and required", OFF | REQUIRED, BUSY, "off_by_design"),
    ("none on", {"lanes_on": []}, BUSY, "off_by_design"),
    ("none off", {"lanes_off": []}, [("tools", RECENT)], "present"),
    ("inside edge", REQUIRED, [("tools", INSIDE)], "present"),
    ("at the clock", REQUIRED, [("tools", ago())], "present"),
    ("idle", REQUIRED, [], "cant_tell/no_traffic"),
    ("idle on edge", REQUIRED, [("memory", EDGE)], "cant_tell/no_traffic"),
    ("only undated", REQUIRED, [("tools", UNDATED)], "cant_tell/no_traffic"),
    ("undated", REQUIRED, [*BUSY, ("tools", UNDATED)], "cant_tell/unreadable_events"),
    ("laneless", REQUIRED, [*BUSY, (None, RECENT)], "cant_tell/unreadable_events"),
    ("lacking", REQUIRED, BUSY, "missing"),
    ("lacking and on", REQUIRED | ON, BUSY, "missing"),
    ("lacking on edge", REQUIRED, [*BUSY, ("tools", EDGE)], "missing"),
    ("lacking yet", REQUIRED, [*BUSY, ("tools", ago(seconds=-1))], "missing"),
    ("allowing", ON, BUSY, "allowed_unseen"),
    ("silent", {}, BUSY, "unassigned"),
]

LAUNCH = "nohup agent serve &\n"
EXPORT = 'export AGENT_STACK="${{AGENT_STACK:-{}}}"\n'

# path, whether the stack `launched` lists it, content, status
LAUNCHERS = [
    ("right.sh", True, EXPORT.format("launched") + LAUNCH, "declared"),
    ("calm.sh", True, EXPORT.format("launched"), "declared"),
    ("wrong.sh", True, EXPORT.format("web") + LAUNCH, "wrong_stack"),
    ("silent.sh", True, LAUNCH, "silent"),
    ("rogue.sh", False, LAUNCH, "in_no_stack"),
    ("rogue_export.sh", False, EXPORT.format("web") + LAUNCH, "in_no_stack"),
    ("spawn.ts", False, "spawn('agent', [], { detached: true });\n", "module"),
    ("backend.ts", True, "serve();\n", "module"),
    ("prose.sh", False, "# nohup agent\necho nohup agent\n", ABSENT),
    ("not_shipped.sh", True, None, ABSENT),
]


def plant(world):
    for stack, declared, events, verdict in COVERAGE:
        world.stack(stack, **declared)
        world.expect("coverage", (stack, "tools"), verdict)
        for lane, at in events:
            world.install(f"stack {stack}").event(lane, at, meta={"stack": stack})
    world.stack("lapsed", **REQUIRED)
    for name, lane in (("had it", "tools"), ("lost it", "memory")):
        world.install("stack lapsed").turn(name, log=[lane], meta={"stack": "lapsed"})
    world.expect("coverage", ("lapsed", "tools"), "faulty")
    for stack, rows in [("trespass", 1), ("lacking", 0), ("idle", None)]:
        world.expect("coverage_rows", (stack, "tools"), rows)

    world.stack("launched", entrypoints=[path for path, listed, *_ in LAUNCHERS if listed])
    for path, _, content, status in LAUNCHERS:
        world.expect("launcher", path, status)
        if content:
            world.files[path] = content

    _attribution(world)
    _turn_lanes(world)


def _attribution(world):
    """The hook logs its lane under a gateway turn's id, and that is no trespass of `web`."""
    world.lane("hook_memory")
    world.stack("web", lanes_off=["hook_memory"])
    world.stack("headless", lanes_on=["hook_memory"])
    here = world.install("attribution")
    here.turn("mixed", "match", log=[{"lane": "hook_memory", "source": "hook", "at": ago(1)}])
    here.event("hook_memory", source="capture")
    here.event("hook_memory", meta={"stack": "silent", "headless": True})
    for stack, verdict in [
        ("web", "off_by_design"),
        ("headless", "present"),
        ("silent", "present"),
    ]:
        world.expect("coverage", (stack, "hook_memory"), verdict)
    world.expect("coverage_rows", ("headless", "hook_memory"), 1)
    here.expect("turn_stack", "mixed", "web")
    here.expect("turn_lane", ("mixed", "hook_memory"), "present")

    first = {"lane": "memory", "source": "hook", "at": ago(1)}
    here.turn("no start", log=["tools", first], marks=["end"])
    here.expect("turn_stack", "no start", "headless")


def _turn_lanes(world):
    world.stack("strict", required=["memory", "hook_memory"], lanes_off=["hook_memory"])
    world.seed("entry_paths", source="strict", stack="strict", writes_receipts="true")
    here = world.install("turn lanes")

    def row(state=None, **columns):
        return {"lane": "memory", "meta": state and {"state": state}, **columns}

    for name, lane, verdict, turn in [
        ("degraded", "memory", "failed", {"log": [row("degraded (timeout)", chars=0)]}),
        ("failed once", "memory", "failed", {"log": [row(), row("Failed")]}),
        ("error", "memory", "failed", {"log": [row("error: refused"), row(meta="{")]}),
        ("timeout", "memory", "failed", {"log": [row("timeout")]}),
        ("torn meta", "memory", "cant_tell/unreadable_state", {"log": [row(meta="{", chars=0)]}),
        ("no match", "memory", "empty", {"log": [row("ran (no match)", chars=0)]}),
        ("not needed", "memory", "empty", {"log": [row("not run (not needed)", chars=0)]}),
        ("partly empty", "memory", "present", {"log": [row(chars=0), row()]}),
        ("unsized", "memory", "present", {"log": [row(chars=0), row(chars=None)]}),
        ("evicted", "memory", "present", {"log": [row("evicted")]}),
        ("no error", "memory", "present", {"log": [row("no error")]}),
        ("in flight", "memory", "present", {"marks": ["start"]}),
        ("off but there", "hook_memory", "present", {"log": ["hook_memory"]}),
        ("off but empty", "hook_memory", "empty", {"log": [row(lane="hook_memory", chars=0)]}),
        ("off", "hook_memory", "off_by_design", {}),
        ("off in flight", "hook_memory", "off_by_design", {"marks": ["start"]}),
        ("stackless", "tools", "cant_tell/no_stack", {"source": "capture", "marks": []}),
        ("no end", "memory", "cant_tell/partial_log", {"log": [], "marks": ["start"]}),
        ("no start", "memory", "cant_tell/partial_log", {"log": [], "marks": ["end"]}),
        ("laneless", "memory", "cant_tell/partial_log", {"log": [None], "receipt": ABSENT}),
        ("undated", "memory", "present", {"log": [row(at=UNDATED)]}),
        ("lacking", "memory", "missing", {"log": ["tools"]}),
        ("inside edge", "memory", "missing", {"log": [], "at": INSIDE}),
        ("on edge", "memory", ABSENT, {"log": [], "at": EDGE}),
        ("optional", "tools", "not_used", {}),
    ]:
        here.turn(name, **{"source": "strict", **turn})
        here.expect("turn_lane", (name, lane), verdict)
