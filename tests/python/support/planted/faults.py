"""A healthy system that only just passes every rule, and the same one failing each."""

from support.planted.stacks import EXPORT, LAUNCH
from support.planted.world import ABSENT, CUT, FUTURE, World, ago

# These need traces or weeks of history, and have tests of their own.
TESTED_APART = {
    "lane_not_delivered",
    "traces_not_understood",
    "lane_garbled",
    "lane_vanished",
    "system_prompt_lost",
    "history_lost",
    "history_repeated",
    "prompt_cut",
    "model_calls_failing",
    "lane_went_quiet",
    "capture_went_quiet",
    "yield_dropped",
    "lane_may_have_stopped",
    "lane_went_empty",
    "lane_size_shifted",
    "lane_truncated",
    "lane_differs_by_stack",
    "log_lossy",
    "memories_stopped",
    "never_yielded",
    "yield_jumped",
    "facts_not_stored",
    "store_went_quiet",
    "outage",
    "fault_ended",
}
FAILED = {"state": "degraded (timeout)"}


def healthy():
    """Its faults have only just ended or left the window, and its figures lie on thresholds."""
    return _system(faults_at=ago(7), good_days=8, failures=3, waiting_since=ago(hours=24))


def broken():
    """One second, one day and one row worse, with a fault for each rule that has no threshold."""
    world = _system(ago(7, seconds=-1), 7, failures=4, waiting_since=ago(hours=24, seconds=1))
    for part in (_break_lanes, _break_stacks, _break_captures):
        part(world)
    world.seed("waivers", rule="emits_mismatch", subject="logged", expires_on="2026-08-29")
    world.seed("waivers", rule="undeclared_lane", subject="nobody")
    return world


def _system(faults_at, good_days, failures, waiting_since):
    world = World.with_basics()
    world.lane("buried", code=None, emits="none")
    world.seed("known_dead_lanes", lane="buried")
    for lane in ("hook_memory", "flaky", "was_flaky"):
        world.lane(lane)
    world.lane("capped", budget=100)
    world.registries["processes"].append({"name": "daemon"})
    world.stack(
        "web",
        required=["memory"],
        lanes_off=["hook_memory"],
        processes=["daemon"],
        entrypoints=["start.sh"],
    )
    world.stack("headless", lanes_on=["hook_memory", "skill", "was_flaky"])
    world.files["start.sh"] = EXPORT.format("web") + LAUNCH
    world.seed("provenance_cuts", key="memory_source", cut_at=CUT, install_id="a")

    here = world.install("a").key_born_at_the_cut().scanned()
    here.turn("first", at=CUT)
    here.turn("busy", log=["memory", "tools", "capped"])
    here.turn("with a skill", receipt=["memory", "skill"])
    here.turn("hook", log=["hook_memory"], source="hook", marks=[], receipt=ABSENT)
    here.turn("in flight", log=[], marks=["start"], receipt=None, at=ago(seconds=5))
    here.turn("flaky", log=["memory", *[{"lane": "flaky", "meta": FAILED}] * failures])
    here.save("kept", live=1, facts=1)
    here.save("waiting", at=waiting_since, queue=["pending"])
    here.save("nothing to read", at=ago(9), queue=[], said=[], unscanned=["tool"])
    here.save("deferred", at=ago(9), queue=["skipped"])

    for name, turn in {
        "claims more": {"receipt": ["memory", "tools"]},
        "claims less": {"log": ["memory", "capped"], "receipt": ["memory"]},
        "no receipt": {"receipt": ABSENT},
        "trespass": {"log": ["memory", "hook_memory"]},
        "lacking": {"log": ["tools"]},
        "too long": {"log": ["memory", {"lane": "capped", "chars": 101}]},
    }.items():
        here.turn(name, at=ago(9), **turn)
    for days in range(1, good_days - 1):  # Today is one more, and so is the day of `faults_at`.
        here.turn(f"good {days}", at=ago(8 if days == 6 else days), log=["memory", "capped"])
    here.turn("good on the edge", at=faults_at, log=["memory", "capped"])
    for name, turn in {
        "failing": {"log": ["memory", {"lane": "was_flaky", "meta": FAILED}]},
        "unreadable": {"log": [{"lane": "memory", "chars": "many"}]},
    }.items():
        here.turn(name, at=faults_at, **turn)
    here.memory(None, faults_at)
    return world


def _break_lanes(world):
    here = world.install("a")
    here.event("stray")
    world.lane("abandoned", code=None)
    world.lane("risen", emits="none")
    world.seed("known_dead_lanes", lane="risen")
    world.lane("newly_dead", code=None, emits="none")
    world.seed("known_dead_lanes", lane="tools")
    world.lane("logged", emits="receipt")
    here.event("logged")
    world.lane("unlogged")
    here.turn("old claim", at=ago(10), receipt=["memory", "unlogged"])
    world.lane("hollow")
    here.event("hollow", chars=0)
    world.lane("memory")
    world.lane("misspelt", emits="logs")
    here.event("misspelt")


def _break_stacks(world):
    world.stack("torn", lanes_on=["ghost"], lanes_off=[], processes=["phantom"])
    world.stack("lab", entrypoints=["start.sh", "wrong.sh", "silent.sh"])
    world.seed("required_lanes", stack="corn", lane="memory")
    world.seed("required_lanes", stack="lab")
    world.install("a").event("memory", meta={"stack": "wbe"})
    world.files |= {
        "wrong.sh": EXPORT.format("web") + LAUNCH,
        "silent.sh": LAUNCH,
        "rogue.sh": LAUNCH,
    }
    world.registries["processes"] += [{"name": "loner"}, {"name": "not_synced"}]
    for process in ("daemon", "loner"):
        world.seed("processes", process=process)


def _break_captures(world):
    here = world.install("a")
    here.memory("no such save")
    here.memory("kept", FUTURE)
    here.extraction("nor this one", "pending")
    here.save("failed", queue=["failed"], source="ide:editor")
    here.save("ambiguous", at="03/04/2026", queue=[])
    world.install("b").key_born_at_the_cut()
    world.seed("provenance_cuts", key="memory_source", cut_at=ago(40), install_id="b")
