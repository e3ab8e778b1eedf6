"""Turns and their receipts. A turn logs `memory` and has a matching receipt unless it says else."""

from support.planted.world import ABSENT, CUT, RECENT, ago

BOTH = ["memory", "tools"]
GRACE, IN_GRACE = ago(minutes=10), ago(minutes=10, seconds=-1)
LATER = ago(seconds=-1)
WIDE = [f"wide_{n:02}" for n in range(70)]


def plant(world):
    for part in (_sets, _wholeness, _absent_receipts, _receipt_key, _unmarked, _young_stores):
        part(world)
    _many_lanes(world)


def _sets(world):
    here = world.install("sets")
    turn = here.turn
    turn("equal", "match", log=BOTH)
    turn("other order", "match", log=BOTH, receipt=BOTH[::-1])
    turn("logged twice", "match", log=["memory", "memory"], receipt=["memory"])
    turn("listed twice", "match", receipt=["memory", "memory"])
    turn("plain names", "match", receipt='["memory"]')
    turn("other sizes", "match", receipt='[{"lane": "memory", "chars": 7, "ms": 3}]')
    turn("no lanes", "match", log=[], receipt="[]")
    turn("two ends", "match", marks=["start", "end", "end"])
    turn("two receipts", "match", log=BOTH, receipt=["memory"])
    here.receipt("two receipts", ["tools"])
    turn("one receipt is null", "match")
    here.receipt("one receipt is null", None)
    turn("unknown kind", "match", receipt=["memory"])
    here.event("tools", turn_id="unknown kind", kind="plan/revised")
    world.expect("kind", "plan/revised", ("other", 1))

    turn("claims more", "gap", receipt=[*BOTH, "skill"])
    turn("claims less", "gap", log=BOTH, receipt=["memory"])
    turn("claims another", "gap", receipt=["tools"])
    turn("claims none", "gap", receipt="[]")
    turn("logs a receipt lane", "gap", log=["memory", "logged_anyway"], receipt=["memory"])
    world.lane("logged_anyway", "live", emits="receipt")
    for key, gap in {
        ("claims more", "memory"): ABSENT,
        ("claims more", "tools"): ("receipt_only", False),
        ("claims more", "skill"): ("receipt_only", True),
        ("claims less", "tools"): ("log_only", False),
        ("claims another", "memory"): ("log_only", False),
        ("claims another", "tools"): ("receipt_only", False),
        ("logs a receipt lane", "logged_anyway"): ("log_only", False),
        ("torn", "memory"): ABSENT,
    }.items():
        here.expect("gap", key, gap)

    world.lane("guest")
    world.stack("host", lanes_off=["guest"])
    world.seed("entry_paths", source="host", stack="host", writes_receipts="true")
    hosted = {"source": "host", "log": ["memory"]}
    turn("a guest's receipt", "cant_tell/other_stacks_receipt", receipt=["guest"], **hosted)
    fresh = {"receipt": ["guest"], "at": IN_GRACE, **hosted}
    turn("a guest's receipt and a new one", "cant_tell/other_stacks_receipt", **fresh)
    here.receipt("a guest's receipt and a new one", None, IN_GRACE)
    turn("a shared receipt", "gap", receipt=["guest", "tools"], **hosted)
    turn("an empty receipt", "gap", receipt="[]", **hosted)
    turn("only a guest's claim", "gap", receipt=["guest"], source="host", log=[])

    for name, lanes in {
        "torn": '[{"lane": "mem',
        "blank": "",
        "an object": '{"lane": "memory"}',
        "a number": 7,
        "a nameless element": '[{"lane": "memory"}, {"chars": 3}]',
        "a null element": '["memory", null]',
        "a numeric name": '[{"lane": 5}]',
        "an empty name": '["memory", ""]',
    }.items():
        turn(name, "cant_tell/unreadable_lanes", receipt=lanes)
    turn("one receipt is torn", "cant_tell/unreadable_lanes")
    here.receipt("one receipt is torn", "[")


def _wholeness(world):
    here = world.install("wholeness")
    turn = here.turn
    oldest = ago(60)
    pruned = {"at": oldest, "seq": 4, "receipt": BOTH}
    turn("first rows pruned", "cant_tell/incomplete_log", **pruned)
    turn("pruned and unfinished", "cant_tell/unfinished", marks=["start"], **pruned)
    turn("oldest and whole", "gap", at=oldest, seq=1, receipt=BOTH)
    turn("gaps in seq", "gap", seq=4, receipt=BOTH)
    turn("no end", "cant_tell/unfinished", marks=["start"], receipt=BOTH)
    turn("no end, no receipt", "cant_tell/unfinished", marks=["start"], receipt=ABSENT)
    turn("no start, no end", "cant_tell/unfinished", marks=[])
    turn("no start", "cant_tell/incomplete_log", marks=["end"], receipt=BOTH)
    turn("inject before start", "match", log=[{"lane": "memory", "at": ago(hours=3)}])
    turn("at the clock", "match", at=ago())
    turn("past the clock", ABSENT, at=LATER)
    turn("ends past the clock", "cant_tell/unfinished", marks=["start"])
    here.event(None, LATER, turn_id="ends past the clock", kind="turn/end")
    turn("lane past the clock", "cant_tell/unfinished", log=[{"lane": "memory", "at": LATER}])
    turn("laneless inject", "cant_tell/unreadable_events", log=[None], receipt=["memory"])
    turn("laneless, no start", "cant_tell/incomplete_log", log=[None], receipt=BOTH, marks=["end"])
    turn("laneless, claims less", "gap", log=[None, "memory"], receipt="[]")

    for name, at, verdict in [
        ("before the log", ago(60, seconds=1), "cant_tell/before_log"),
        ("as old as the log", oldest, "cant_tell/no_events"),
        ("lost its batch", RECENT, "cant_tell/no_events"),
    ]:
        turn(name, verdict, at=at, marks=[], log=[], receipt=BOTH)
    for number, turn_id, at in [(9001, None, RECENT), (9002, "", RECENT), (9003, None, ago(70))]:
        here.receipt(turn_id, BOTH, at, id=number)
        here.expect("turn", str(number), "cant_tell/no_turn_id")


def _absent_receipts(world):
    here = world.install("absent receipts")
    here.turn("the first receipt", "match", at=CUT)
    hook, earlier = {"lane": "tools", "source": "hook"}, ago(20, seconds=1)
    for name, verdict, turn in [
        ("hook", "no_receipt_expected", {"source": "hook"}),
        ("hook with no marks", "no_receipt_expected", {"source": "hook", "marks": []}),
        ("before receipts", "cant_tell/before_receipts", {"at": earlier}),
        ("old and unknown", "cant_tell/before_receipts", {"at": earlier, "source": "mcp"}),
        ("unknown source", "cant_tell/unknown_source", {"source": "mcp"}),
        ("no source", "cant_tell/unknown_source", {"source": None}),
        ("hook and unknown", "cant_tell/unknown_source", {"source": "mcp", "log": [hook]}),
        ("inside the grace", "cant_tell/unfinished", {"at": IN_GRACE}),
        ("at the grace", "receipt_missing", {"at": GRACE}),
        ("as old as receipts", "receipt_missing", {"at": CUT}),
        ("hook and gateway", "receipt_missing", {"log": [hook]}),
        ("equal", "receipt_missing", {}),  # another install has a receipt with this id
    ]:
        here.turn(name, verdict, receipt=ABSENT, **turn)
    here.turn("hook with a receipt", "gap", source="hook", receipt=BOTH)


def _receipt_key(world):
    here = world.install("receipt key")
    turn = here.turn
    turn("just before the cut", "cant_tell/before_key", at=ago(20, seconds=1), receipt=None)
    turn("blank before the cut", "cant_tell/before_key", at=ago(25), receipt="")
    turn("undated", "cant_tell/before_key", at="long ago", receipt=None)
    turn("the first with lanes", "match", at=CUT)
    turn("null at the cut", "gap", at=CUT, receipt=None)
    turn("null with no lanes", "match", log=[], receipt=None)
    turn("null at the grace", "gap", at=GRACE, receipt=None)
    turn("null inside the grace", "cant_tell/unfinished", at=IN_GRACE, receipt=None)
    turn("empty inside the grace", "match", at=IN_GRACE, log=[], receipt=None)
    turn("filled inside the grace", "gap", at=IN_GRACE, receipt=BOTH)
    turn("torn with no lanes", "cant_tell/unreadable_lanes", log=[], receipt="[")
    here.expect("gap", ("null at the cut", "memory"), ("log_only", False))


def _unmarked(world):
    here = world.install("no starts or ends")
    for name, verdict, at in [
        ("at the grace", "gap", GRACE),
        ("inside the grace", "cant_tell/unfinished", IN_GRACE),
        ("undated", "cant_tell/unreadable_events", "yesterday"),
    ]:
        here.turn(name, verdict, at=at, marks=[], receipt=BOTH)
    here.turn("equal", "match", marks=[])


def _young_stores(world):
    here = world.install("no receipts")
    here.turn("equal", "cant_tell/no_receipts", marks=[], receipt=ABSENT)
    here.turn("undated", "cant_tell/unreadable_events", at=None, marks=[], receipt=ABSENT)

    here = world.install("receipts name no turn")
    here.receipt(None, BOTH, CUT)
    here.turn("equal", "cant_tell/before_receipts", receipt=ABSENT)

    world.install("receipts list no lanes").turn("equal", "cant_tell/before_key", receipt=None)
    world.install("no events").turn("equal", "cant_tell/no_events", marks=[], log=[], receipt=BOTH)


def _many_lanes(world):
    """A set of lanes takes one integer for each 62, so every place is lacked by some turn."""
    here = world.install("many lanes")
    here.turn("all", "match", log=WIDE)
    for place, lane in enumerate(WIDE):
        world.lane(lane)
        twin = WIDE[(place + 62) % len(WIDE)]
        here.turn(lane, "gap", at=ago(8), log=[lane], receipt=[twin])
        here.expect("gap", (lane, lane), ("log_only", False))
        here.expect("gap", (lane, twin), ("receipt_only", False))
    states = {"failed": {"meta": {"state": "error"}}, "empty": {"chars": 0}, "present": {}}
    for verdict, columns in states.items():
        here.turn(verdict, log=[{"lane": WIDE[-1], **columns}])
        for lane in WIDE:
            here.expect("turn_lane", (verdict, lane), verdict if lane == WIDE[-1] else "not_used")
    here.turn("all but one", "gap", log=WIDE, receipt=WIDE[:-1])
    here.expect("gap", ("all but one", WIDE[-1]), ("log_only", False))
    here.expect("gap", ("all but one", WIDE[-2]), ABSENT)
