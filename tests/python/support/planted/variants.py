"""Small worlds for what no install can have alone: an input that is absent, or a replaced store."""

from support.planted.disk import default_settings
from support.planted.world import ABSENT, CUT, RECENT, World, ago


def busy():
    world = World.with_basics()
    world.install("a").turn("ordinary")
    return world


def unconfigured(world, *roles):
    inputs = default_settings(world)["inputs"]
    world.settings["inputs"] = {role: inputs[role] for role in inputs if role not in roles}
    return world


def no_scan():
    world = busy()
    world.lane("unknown", "cant_tell/not_scanned", code=None)
    world.lane("vouched_for", "unexercised", code="external")
    world.lane("buried", "dead/declared_none", code=None, emits="none")
    world.expect("producer", "vouched_for", "external")
    world.expect("producer", "unknown", "not_scanned")
    world.expect("lane_counts", "memory", (1, 1, None))
    world.files.clear()
    return world


def no_scan_of_a_rust_lane():
    world = busy()
    world.lane("in_rust", "cant_tell/not_scanned", code=None, injector="hook.rs")
    world.files = {"README.md": "No code."}
    return world


def blind_scan():
    world = busy()
    world.lane("unfound", "live", code=None)
    world.install("a").event("unfound")
    world.lane("suspect", "cant_tell/scan_incomplete", code=None)
    world.lane("rumoured", "cant_tell/only_mentioned", code="mention")
    world.lane("buried", "dead/declared_none", code=None, emits="none")
    world.expect("rule", "lane_without_producer", "not_checked")
    return world


def no_log():
    world = busy().drop("events")
    world.lane("abandoned", "cant_tell/no_log", code=None)
    world.expect("lane", "memory", "cant_tell/no_log")
    world.expect("lane_counts", "memory", (None, 1, 1))
    world.expect("turn", ("a", "ordinary"), "cant_tell/no_events")
    world.expect("health", "events", "missing")
    world.expect("health_counts", "events", (None, None, None))
    world.expect("health", "receipts", "ok")
    world.expect("health", "saves", "empty")
    world.expect("health_counts", "saves", (0, 0, None))
    return world


def no_store():
    world = World.with_basics()
    unconfigured(world, *world.columns)
    world.lane("abandoned", "dead/no_producer", code=None)
    world.expect("lane", "memory", "cant_tell/no_log")
    world.expect("health", "events", "not_configured")
    world.expect("rule", "no_evidence", "passed")
    for subject in ("all stores", "source"):
        world.expect("finding", ("no_evidence", subject), ABSENT)
    world.expect("rule", "lane_without_producer", "failed")
    return world


def nothing_to_look_at():
    world = World.with_basics()
    world.files.clear()
    unconfigured(world, *world.columns)
    world.expect("finding", ("no_evidence", "source"), False)
    return world


def named_and_absent():
    world = busy().drop("saves", "memories.install_id", "receipts.at")
    world.settings = default_settings(world)
    world.settings["scan"] = {"trees": ["../source", "../renamed"]}
    world.settings["registries"] |= {"processes": "../gone.json"}
    world.settings["stores"]["spare"] = {"path": "../store.db", "optional": True}
    world.settings["stores"]["lost"] = {"path": "../lost.db"}
    world.settings["inputs"]["messages"]["store"] = "spare"
    world.settings["inputs"]["watermark"]["store"] = "lost"
    world.drop("messages")
    for subject in ("saves", "memories", "receipts", "source", "../gone.json"):
        world.expect("finding", ("no_evidence", subject), False)
        world.expect("finding", ("input_missing", subject), ABSENT)
    world.expect("finding", ("input_missing", "messages"), False)
    for subject in ("messages", "events", "watermark"):
        world.expect("finding", ("no_evidence", subject), ABSENT)
    world.expect("finding", ("registry_out_of_sync", "../gone.json"), ABSENT)
    return world


def no_source():
    world = busy()
    world.files.clear()
    world.expect("finding", ("no_evidence", "source"), ABSENT)
    return world


def empty_store():
    world = World.with_basics()
    world.expect("lane", "memory", "cant_tell/no_traffic")
    world.expect("rule", "no_evidence", "failed")
    return world


def no_traffic():
    world = World.with_basics().drop("receipts")
    world.install("a").turn("old", at=ago(30))
    world.install("a").turn("laneless", log=[])
    world.expect("lane", "memory", "cant_tell/no_traffic")
    world.expect("lane", "skill", "cant_tell/no_traffic")
    return world


def undated_traffic():
    world = World.with_basics()
    world.install("a").event("memory", "03/04/2026")
    world.expect("lane", "tools", "cant_tell/unknown_time")
    return world


def no_receipts():
    world = busy().drop("receipts")
    world.lane("undated", "cant_tell/no_receipts", emits="receipt")
    world.install("b").event("undated", "never")
    world.lane("abandoned", "cant_tell/no_receipts", code=None)
    world.expect("lane", "skill", "cant_tell/no_receipts")
    world.expect("lane", "tools", "unexercised")
    world.expect("lane_counts", "memory", (1, None, 1))
    world.expect("turn", ("a", "ordinary"), "cant_tell/no_receipts")
    return world


def receipts_list_no_lanes():
    world = World.with_basics()
    world.install("a").turn("ordinary", "cant_tell/before_key", receipt=None)
    world.expect("lane", "skill", "cant_tell/no_receipts")
    world.expect("lane_counts", "skill", (0, None, 1))
    return world


def receipts_name_no_turn():
    world = World.with_basics()
    world.lane("unwritten", "cant_tell/no_receipts", code=None, emits="receipt")
    world.install("a").turn("ordinary", receipt=ABSENT)
    world.install("a").receipt(None, ["memory", "skill", "unwritten"])
    world.expect("lane", "skill", "cant_tell/no_receipts")
    return world


def no_memories():
    world = World().drop("memories")
    world.install("a").scanned().save("read", "cant_tell/no_key")
    world.expect("key_counts", ("a", "memory_source"), (None, None, None, 1))
    return world


def no_queue():
    world = World().drop("extractions")
    here = world.install("a").key_born_at_the_cut().scanned()
    here.save("scanned", "cant_tell/no_read_marker")
    here.save("bare", "cant_tell/no_read_marker", said=[])
    here.save("unscanned", "not_read_yet/waiting", unscanned=["user"])
    return world


def replaced_store():
    """The mirror outlives a restore that took these turns, and their receipts, from the store."""
    world = World.with_basics()
    world.replaces = World.with_basics()
    for store in (world.replaces, world):
        store.install("a").turn("first", at=CUT)
    for name, source, verdict in [
        ("lost", "gateway", "cant_tell/store_replaced"),
        ("lost and unknown", "mcp", "cant_tell/unknown_source"),
    ]:
        world.replaces.install("a").turn(name, source=source, at=ago(1))
        world.expect("turn", ("a", name), verdict)
    world.install("a").turn("since", "match")
    world.install("a").receipt(b"\xff", [], RECENT)
    return world


def damaged_rows():
    """One good row of each input, and then each way for a row to be unreadable."""
    world = World.with_basics()
    here, bad = world.install("a").scanned(), b"\xff"
    for row in [{}, {"at": "x"}, {"chars": "x"}, {"meta": '{"sta'}, {"meta": "[]"}, {"kind": bad}]:
        here.event("memory", **row)
    here.event(None)
    here.event("memory", ago(seconds=-1))
    for turn_id, lanes, at in [("a", [], RECENT), ("b", "[", CUT), ("c", [], 0), (bad, [], CUT)]:
        here.receipt(turn_id, lanes, at)
    here.save("good", live=1)
    for row in [{"id": None}, {"saved_at": "x"}, {"source": bad}, {"deleted_at": "?"}]:
        here.add("saves", **{"id": "bad", "saved_at": CUT, **row})
    for row in [{"at": "x"}, {"archived": "?"}, {"invalid_at": "x"}, {"scope": bad}]:
        here.memory("bad", **row)
    for state, facts in [("x", 0), ("done", "x"), ("done", -1)]:
        here.extraction("bad", state, facts)
    here.add("messages", id=3, save_id="bad", role=bad)
    here.scanned("x")
    for role, counts in {
        "events": (7, 6, RECENT),
        "receipts": (4, 3, RECENT),
        "saves": (5, 4, RECENT),
        "memories": (5, 4, RECENT),
        "extractions": (4, 3, RECENT),
        "messages": (3, 1, None),
        "watermark": (2, 1, None),
    }.items():
        world.expect("health_counts", role, counts)
        world.expect("finding", ("unreadable_rows", role), False)
    return world


def partly_waived():
    world = busy()
    for lane in ("waived", "not_waived"):
        world.install("a").event(lane)
    world.lane("abandoned", code=None)
    world.seed("waivers", rule="undeclared_lane", subject="waived")
    world.seed("waivers", rule="lane_without_producer", subject="abandoned")
    world.expect("rule", "undeclared_lane", "failed")
    world.expect("rule", "lane_without_producer", "waived")
    world.expect("rule", "dead_lane_is_alive", "passed")
    world.expect("rule", "stack_contradiction", "not_checked")
    return world


def hook_without_its_lane():
    """A hook writes no start or end, so none of its turns is ever whole."""
    world = busy()
    world.lane("hook_memory")
    world.stack("headless", required=["hook_memory"])
    world.install("a").turn("hook", source="hook", marks=[], receipt=ABSENT)
    world.expect("coverage", ("headless", "hook_memory"), "missing")
    world.expect("finding", ("required_lane_missing", "headless/hook_memory"), False)
    return world


def unmapped_kinds():
    """The store has its own word for an injection, and the mapping does not know it."""
    world = World.with_basics()
    world.stack("web", required=["memory"])
    here = world.install("a")
    here.turn("ordinary", "cant_tell/unreadable_events", log=[{"lane": "memory", "kind": "part"}])
    here.expect("turn_lane", ("ordinary", "memory"), "cant_tell/partial_log")
    mixed = ["tools", {"lane": "memory", "kind": "part"}]
    here.turn("mixed", "cant_tell/unreadable_events", log=mixed)
    here.turn("known", "gap", log=[{"lane": "skill", "kind": "tool/call"}])
    world.expect("coverage", ("web", "memory"), "cant_tell/unreadable_events")
    here.turn("claimed", "gap", log=["tools"], receipt=["tools", "memory"], at=ago(10))
    for days in range(1, 9):
        here.turn(f"mended {days}", log=["tools"], at=ago(days))
    here.event("tools", kind="part")
    world.expect("lane", "tools", "live")
    world.expect("lane", "memory", "cant_tell/unmapped_kind")
    world.expect("finding", ("receipt_claim_not_logged", "memory"), ABSENT)
    world.expect("finding", ("unreadable_rows", "events"), False)
    return world


VARIANTS = [
    unmapped_kinds,
    no_scan,
    no_scan_of_a_rust_lane,
    blind_scan,
    no_log,
    no_store,
    nothing_to_look_at,
    named_and_absent,
    no_source,
    empty_store,
    no_traffic,
    undated_traffic,
    no_receipts,
    receipts_list_no_lanes,
    receipts_name_no_turn,
    no_memories,
    no_queue,
    replaced_store,
    damaged_rows,
    partly_waived,
    hook_without_its_lane,
]
