"""Saves with no count of facts, whose verdict rests on the key; and rows that name no turn."""

from support.planted.world import ABSENT, CUT, FUTURE, RECENT, ago

NOTHING, UNRELIABLE = "nothing/read_no_facts", "cant_tell/key_unreliable"
PRUNED, RESPELLED = "cant_tell/before_memories", "cant_tell/id_respelled"


def plant(world):
    for part in (_key_stopped, _backfills, _pruning, _spellings, _repeats, _unplaced, _misdated):
        part(world)


def read(here, name, verdict, at=RECENT, **save):
    here.save(name, verdict, at=at, facts=None, said=[], **save)


def _key_stopped(world):
    here = world.install("key stopped")
    read(here, "busy", "kept", CUT, live=600)
    here.memory(None, ago(2), times=5)
    here.expect("key", "memory_source", "always_present")
    world.expect("finding", ("provenance_leak", "key stopped/memory_source"), False)
    read(here, "at that time", UNRELIABLE, ago(2))
    read(here, "a day before", UNRELIABLE, ago(3))
    read(here, "a day after", UNRELIABLE, ago(1))
    read(here, "earlier", NOTHING, ago(3, seconds=1))
    read(here, "later", NOTHING, ago(1, seconds=-1))
    read(here, "read late", UNRELIABLE, ago(9), queue=[])
    here.extraction("read late", "done", None, ago(2))

    here = world.install("one key lost")
    read(here, "busy", "kept", ago(3), live=99)
    here.memory(None, ago(2, hours=12))
    read(here, "within minutes", UNRELIABLE, ago(2, hours=12, minutes=15))
    read(here, "1 in 100 that day", NOTHING, ago(2, hours=12, minutes=15, seconds=1))
    world.expect("finding", ("provenance_leak", "one key lost/memory_source"), ABSENT)


def _backfills(world):
    here = world.install("one backfilled key")
    read(here, "backfilled", "kept/at_least", ago(60), live=1)
    for days in range(50, 55):
        here.memory(None, ago(days))
    read(here, "first with the key", "kept", CUT, live=3)
    read(here, "before the key", "cant_tell/before_key", ago(30))
    read(here, "after it", NOTHING)
    here.expect("key_counts", "memory_source", (CUT, 4, 5, 1))
    here.turn("backfilled", "match", at=ago(60))
    for days in range(50, 55):
        here.turn(f"{days} days old", "cant_tell/before_key", at=ago(days), receipt=None)
    for name in "abc":
        here.turn(name, "match", at=CUT)

    here = world.install("partly backfilled")
    for days in range(50, 55):
        read(here, f"{days} days old", None, ago(days), live=2)
        here.memory(None, ago(days))
    read(here, "among the keyless", UNRELIABLE, ago(52))
    read(here, "since", "kept", CUT, live=3)
    read(here, "long after them", NOTHING)
    here.expect("key", "memory_source", "leaky")


def _pruning(world):
    here = world.install("pruned")
    read(here, "older than any memory", PRUNED, ago(20, seconds=1))
    here.save("old and counted", NOTHING, at=ago(30))
    read(here, "the oldest left", "kept", CUT, live=1)
    read(here, "as old", NOTHING, CUT)
    here.memory("purged", ago(25))
    read(here, "old, beside an orphan", UNRELIABLE, ago(25))

    here = world.install("pruned but for one")
    read(here, "pinned", "kept", ago(60), live=1)
    for days in range(50, 56):
        read(here, f"{days} days old", PRUNED, ago(days))
    for name in "abc":
        read(here, name, "kept", CUT, live=1)
    read(here, "since", NOTHING)


def _spellings(world):
    here = world.install("spellings").key_born_at_the_cut()
    uuid = "c74f9d8e-d658-428c-b1be-2377dd858924"
    for stored, pointer in [
        ("0017", 17),
        (18, "018"),
        (uuid, "{" + uuid.upper() + "}"),
        (1234, "1,234"),
        ("a 1", "a  1"),
        (123456789012, "1.23457E+11"),
    ]:
        read(here, stored, None, ago(10))
        here.expect("save", str(stored), RESPELLED)
        here.memory(pointer, ago(5))
    for name, verdict, save in [
        ("Partly", "kept/at_least", {"live": 1}),
        ("Retired", RESPELLED, {"archived": 1}),
        ("Odd", "cant_tell/unreadable_value", {"queue": ["paused"]}),
    ]:
        read(here, name, verdict, ago(10), **save)
        here.memory(name.lower(), ago(5))
    read(here, "twin", "kept", ago(10), live=1)
    read(here, "TWIN", NOTHING, ago(10))
    read(here, "unlike any", NOTHING, ago(10))

    here = world.install("rounded saves").key_born_at_the_cut()
    read(here, "1.23457E+11", RESPELLED, ago(10))
    here.memory(123456789012, ago(5))

    here = world.install("long ids").key_born_at_the_cut()
    read(here, "123456789012", NOTHING, ago(10))
    here.memory(123456789013, ago(5))


def _repeats(world):
    here = world.install("repeats").key_born_at_the_cut()
    here.save("first", "kept", at=ago(9), live=1, content_hash="a")
    here.save("again", "nothing/duplicate", content_hash="a")
    here.save("again, with more", "kept", live=1, content_hash="a")
    here.save("again, unread", "cant_tell/no_read_record", queue=[], content_hash="a")
    here.save("before the kept one", NOTHING, at=ago(10), content_hash="a")
    here.save("empty", NOTHING, at=ago(9), content_hash="b")
    here.save("empty again", NOTHING, content_hash="b")
    here.expect("save_label", "again", (0, "already kept"))

    here = world.install("repeats of a pinned save")
    read(here, "pinned", "kept", ago(60), live=1, content_hash="a")
    for days in range(50, 56):
        read(here, f"{days} days old", PRUNED, ago(days), content_hash="a")
    for name in "abc":
        read(here, name, "kept", CUT, live=1)


def _unplaced(world):
    here = world.install("unplaced")
    at, edge, past = ago(1), ago(1, minutes=-10), ago(1, minutes=10, seconds=1)
    both = ["memory", "tools"]
    here.turn("first", "match", at=CUT)
    here.event("tools", at)
    here.receipt(None, both, at)
    here.turn("its lane", "cant_tell/unplaced_lane", at=edge, receipt=both)
    here.turn("too long before", "gap", at=past, receipt=both)
    here.turn("another lane too", "gap", at=at, receipt=[*both, "skill"])
    here.turn("claims no more", "match", at=at)
    here.turn("its receipt", "cant_tell/unplaced_receipt", at=edge, receipt=ABSENT)
    here.turn("no receipt near", "receipt_missing", at=past, receipt=ABSENT)
    here.turn("unmarked", "cant_tell/unfinished", at=at, marks=["start"])
    here.expect("gap", ("another lane too", "tools"), ABSENT)
    here.expect("gap", ("another lane too", "skill"), ("receipt_only", True))
    here.expect("turn_lane", ("its lane", "tools"), "cant_tell/unplaced_lane")
    here.expect("turn_lane", ("too long before", "tools"), "not_used")
    here.expect("turn_lane", ("unmarked", "tools"), "cant_tell/partial_log")
    here.event("memory", ago(3))
    here.turn("its required lane", at=ago(3), log=[], meta={"stack": "unplaced"})
    here.expect("turn_lane", ("its required lane", "memory"), "cant_tell/unplaced_lane")
    world.stack("unplaced", required=["memory"])

    here.event("tools", ago(minutes=1))
    here.receipt(None, both, ago(minutes=1))
    here.turn("fresh", "cant_tell/unplaced_receipt", at=ago(minutes=1), receipt=ABSENT)
    here.turn("being filled", "cant_tell/unplaced_lane", at=ago(minutes=1), receipt=both)
    here.receipt("being filled", None, ago(minutes=1))


def _misdated(world):
    here = world.install("later receipts")
    later = ago(hours=-9)
    here.turn("its only one", "cant_tell/later_receipt", receipt=ABSENT)
    here.receipt("its only one", ["memory"], later)

    here = world.install("later second receipts")
    here.turn("claims less", "cant_tell/later_receipt", log=["memory", "tools"], receipt=["memory"])
    here.turn("agrees", "match")
    here.turn(
        "unreadable too", "cant_tell/unreadable_events", log=[None, "tools"], receipt=["memory"]
    )
    for name in ("claims less", "agrees", "unreadable too"):
        here.receipt(name, ["tools"], later)

    here = world.install("the future")
    world.lane("ahead", "cant_tell/unknown_time")
    world.lane("ahead and unwritten", "cant_tell/unknown_time", code=None)
    world.lane("after the clock", "unexercised")
    world.stack("ahead", required=["ahead"])
    for lane, at in [("ahead", FUTURE), ("ahead and unwritten", FUTURE), ("memory", RECENT)]:
        here.event(lane, at, meta={"stack": "ahead"})
    here.event("after the clock", later)
    world.expect("coverage", ("ahead", "ahead"), "cant_tell/unreadable_events")
    read(here, "kept", "kept", CUT, live=1)
    read(here, "its memory may be ahead", UNRELIABLE)
    here.memory(None, FUTURE)

    world.lane("Profile", "cant_tell/other_letter_case")
    world.lane("profile", "undeclared", declared=False, code=None)
    world.lane("Recall", "cant_tell/unmapped_kind")
    world.lane("Boasted", "cant_tell/other_letter_case")
    here = world.install("letter case")
    for lane in ("profile", "recall", "boasted"):
        here.event(lane, ago(1))
    here.event("Recall", ago(1), kind="part")
    here.turn("claims it", "gap", receipt=["memory", "Boasted"])
