"""Lanes, under a complete scan and a busy log. The window is 30 days."""

from support.planted.world import ABSENT, RECENT, ago

OLD, EDGE, INSIDE = ago(45), ago(30), ago(30, seconds=-1)
NOW, LATER, UNDATED = ago(), ago(seconds=-1), "2026-02-30 10:00:00"

# lane, emits (None if undeclared), what the source holds, times of its rows, verdict
LOGGED = [
    ("stray", None, None, [RECENT], "undeclared"),
    ("stray_in_code", None, "producer", [], "undeclared"),
    ("stray_undated", None, None, [UNDATED], "undeclared"),
    ("stray_inside_edge", None, None, [INSIDE], "undeclared"),
    ("stray_on_edge", None, None, [EDGE], "retired"),
    ("stray_later", None, None, [LATER], ABSENT),
    ("stray_mention", None, "mention", [], ABSENT),
    ("busy", "log", "producer", [OLD, RECENT, RECENT], "live"),
    ("inside_edge", "log", "producer", [INSIDE], "live"),
    ("at_the_clock", "log", "producer", [NOW], "live"),
    ("live_mention", "log", "mention", [RECENT], "live"),
    ("live_external", "log", "external", [RECENT], "live"),
    ("risen", "none", "mention", [RECENT], "live"),
    ("buried", "none", None, [], "dead/declared_none"),
    ("buried_mention", "none", "mention", [OLD], "dead/declared_none"),
    ("buried_producer", "none", "producer", [], "unexercised"),
    ("buried_external", "none", "external", [], "unexercised"),
    ("buried_undated", "none", "mention", [UNDATED], "cant_tell/unknown_time"),
    ("abandoned", "log", None, [], "dead/no_producer"),
    ("abandoned_old", "log", None, [OLD], "dead/no_producer"),
    ("undated", "log", "producer", [OLD, UNDATED], "cant_tell/unknown_time"),
    ("undated_then_old", "log", "producer", [UNDATED, OLD], "quiet"),
    ("on_edge", "log", "producer", [EDGE], "quiet"),
    ("quiet_mention", "log", "mention", [OLD], "quiet"),
    ("idle", "log", "producer", [], "unexercised"),
    ("idle_external", "log", "external", [], "unexercised"),
    ("past_the_clock", "log", "producer", [LATER], "unexercised"),
    ("rumoured", "log", "mention", [], "cant_tell/only_mentioned"),
]

# lane, emits, what the source holds, the turn whose receipt alone has it, verdict
RECEIPTED = [
    ("stray_claim", None, None, {}, "undeclared"),
    ("stray_claim_undated", None, None, {"at": UNDATED}, "undeclared"),
    ("claimed", "receipt", "producer", {}, "receipt_only"),
    ("claimed_log", "log", "producer", {}, "receipt_only"),
    ("claimed_dead", "none", None, {}, "receipt_only"),
    ("claimed_unwritten", "receipt", None, {}, "receipt_only"),
    ("claimed_inside_edge", "receipt", "producer", {"at": INSIDE}, "receipt_only"),
    ("claimed_on_edge", "receipt", "producer", {"at": EDGE}, "unexercised"),
    ("claimed_in_flight", "log", "producer", {"marks": ["start"]}, "unexercised"),
    ("claimed_eventless", "log", "producer", {"marks": [], "log": []}, "unexercised"),
]


def plant(world):
    for lane, emits, code, times, verdict in LOGGED:
        world.lane(lane, verdict, code=code, declared=bool(emits), emits=emits)
        for at in times:
            world.install(f"lane {lane}").event(lane, at)

    here = world.install("lanes")
    for lane, emits, code, turn, verdict in RECEIPTED:
        world.lane(lane, verdict, code=code, declared=bool(emits), emits=emits)
        here.turn(lane, receipt=["memory", lane], **turn)
    here.turn("a live lane is claimed", receipt=["memory", "inside_edge"])

    _sizes(world, here)
    _doubtful_claims(world, here)
    _retirements(world, here)
    _sources(world)
    world.expect("lane_counts", "busy", (2, 0, 1))
    world.expect("lane_counts", "claimed", (0, 1, 1))
    world.expect("lane_counts", "abandoned", (0, 0, 0))
    world.expect("lane_counts", "undated", (None, 0, 1))
    world.expect("last_seen", "busy", RECENT)
    world.expect("last_seen", "on_edge", EDGE)
    world.expect("last_seen", "past_the_clock", None)


def _sizes(world, here):
    for lane, rows, verdict in [
        ("hollow", [(OLD, 5), (RECENT, 0), (RECENT, 0)], "live/always_empty"),
        ("once_filled", [(RECENT, 0), (RECENT, 1)], "live"),
        ("unsized", [(RECENT, 0), (RECENT, None)], "live"),
        ("missized", [(RECENT, "many")], "live"),
        ("filled_undated", [(RECENT, 0), (UNDATED, 5)], "live"),
    ]:
        world.lane(lane, verdict)
        for at, chars in rows:
            here.event(lane, at, chars=chars)

    world.lane("on_other_kinds", "unexercised")
    here.event("on_other_kinds", kind="tool/call")


def _doubtful_claims(world, here):
    """Neither an undated nor a waived claim shows that a lane is alive. A log row still does."""
    world.seed("waivers", rule="receipt_claim_not_logged", subject="excused_*", reason="Known.")
    for lane, emits, at in [
        ("dead_undated", "none", UNDATED),
        ("risen_undated", "none", UNDATED),
        ("excused_dead", "none", RECENT),
        ("excused_risen", "none", RECENT),
        ("excused_log", "log", RECENT),
    ]:
        world.lane(lane, code="mention", emits=emits)
        here.turn(lane, receipt=["memory", lane], at=at)
        if "risen" in lane:
            here.event(lane)


def _retirements(world, here):
    for lane, at, code, verdict in [
        ("gone_that_day", "2026-08-25 23:59:59", None, "retired"),
        ("back_next_day", "2026-08-26 00:00:00", None, "undeclared"),
        ("gone_but_in_code", "2026-08-25 10:00:00", "producer", "undeclared"),
    ]:
        world.lane(lane, verdict, code=code, declared=False)
        world.seed("retired_lanes", lane=lane, retired_on="2026-08-25")
        here.event(lane, at, chars=0)


def _sources(world):
    world.lane("in_rust", "cant_tell/scan_incomplete", code=None, injector="src/hook.rs")
    world.lane("in_rust_mention", code="mention", injector="src/hook.rs")
    world.lane("in_typescript", "dead/no_producer", code=None, injector="src/gone.ts")
    world.lane("found_and_external")
    world.seed("external_producers", lane="found_and_external")
    for lane, status in [
        ("busy", "found"),
        ("found_and_external", "found"),
        ("live_external", "external"),
        ("live_mention", "only_mentioned"),
        ("in_rust_mention", "only_mentioned"),
        ("in_rust", "scan_incomplete"),
        ("abandoned", "none"),
        ("buried", "none"),
    ]:
        world.expect("producer", lane, status)
