"""Times, ids and names in every form, and values that cannot be read."""

from support.planted.world import ABSENT, CUT, RECENT, ago

TEN, EPOCH = "2026-08-29 10:00:00", 1787997600

# as stored, in UTC
TIMES = [
    (TEN, TEN),
    ("2026-08-29T10:00:00", TEN),
    ("2026-08-29T10:00:00Z", TEN),
    ("2026-08-29T10:00:00.250Z", f"{TEN}.25"),
    ("2026-08-29 10:00:00.123456", f"{TEN}.123456"),
    ("2026-08-29T10:00:00.000000000Z", TEN),
    ("2026-08-29T12:00:00+02:00", TEN),
    ("2026-08-29T15:30:00+0530", TEN),
    ("2026-08-29 03:00:00-07", TEN),
    ("2026-08-28T23:30:00.5-10:30", f"{TEN}.5"),
    ("2026-08-29 10:00:00 UTC", TEN),
    ("2026-08-29T10:00Z", TEN),
    ("2026-08-29 10:00", TEN),
    (f" {TEN} ", TEN),
    ("2026/08/29 10:00:00", TEN),
    ("2026-08-29", "2026-08-29 00:00:00"),
    (EPOCH, TEN),
    (str(EPOCH), TEN),
    (EPOCH + 0.5, f"{TEN}.5"),
    (EPOCH * 10**3, TEN),
    (EPOCH * 10**6, TEN),
    (EPOCH * 10**9, TEN),
    (EPOCH * 1e9, TEN),
    ("29/08/2026 10:00", TEN),
    ("08/29/2026 10:00:00", TEN),
    ("29.08.2026", "2026-08-29 00:00:00"),
    ("04/04/2026", "2026-04-04 00:00:00"),
    ("2024-02-29 10:00:00", "2024-02-29 10:00:00"),
    ("03/04/2026", None),
    ("31/02/2026", None),
    ("13/13/2026", None),
    ("2026-02-29 10:00:00", None),
    ("2026-02-30T10:00:00+01:00", None),
    ("2026-08-29 25:00:00", None),
    ("0000-00-00 00:00:00", None),
    (20260829, "2026-08-29 00:00:00"),
    (202608291000, TEN),
    ("20260829100000", TEN),
    (2026082910, TEN),
    ("1.788E+12", None),
    (20261329, None),
    (0, None),
    (-1, None),
    (1e300, None),
    ("infinity", None),
    ("epoch", None),
    ("", None),
]

NAMES = [
    "it's",
    'a "quoted", name',
    "two\nlines",
    "{{ 1 / 0 }}",
    "{% raw %}",
    "back\\slash\\",
    "100%_sure",
    "'); select 1; --",
    "a/b|c",
    "mémoire 記憶",
]


def plant(world):
    here = world.install("times")
    for stored, read in TIMES:
        name = repr(stored)
        here.save(name, at=stored)
        here.expect("saved_at", name, read)
        here.turn(name, at=stored, receipt=ABSENT)
        here.expect("turn_at", name, read)
    _ids(world)
    _names(world)


def _ids(world):
    here = world.install("ids").key_born_at_the_cut().scanned(1000.0)
    for stored, pointer, name in [(2, "2", "2"), ("3", 3.0, "3"), (4.0, 4, "4"), (5, " 5.0", "5")]:
        here.save(stored)
        here.memory(pointer)
        here.expect("save", name, "kept")
        here.turn(stored, receipt=ABSENT)
        here.receipt(pointer, ["memory"])
        here.expect("turn", name, "match")
    for stored, pointer in [("8.5", 8), ("90", 9.0), ("1.0.1", 1)]:
        here.save(stored, "nothing/read_no_facts")
        here.memory(pointer)
    for stored, pointer in [("007", 7), ("Ab", "ab")]:
        here.save(stored, "cant_tell/id_respelled")
        here.memory(pointer)
    big = 2**53
    here.save(big + 1)
    here.memory(big)
    here.expect("save", str(big + 1), "nothing/read_no_facts")

    world.install(6).save("split", said=[])
    world.install(6.0).memory("split")
    world.install("6").expect("save", "split", "kept")


def _names(world):
    for name in NAMES:
        here = world.install(name).scanned()
        world.lane(name, "live", code="external")
        world.stack(name, lanes_off=[name])
        world.expect("coverage", (name, name), "off_but_seen")
        world.expect("finding", ("lane_off_but_seen", f"{name}/{name}"), False)
        here.turn(name, "match", log=[name], meta={"stack": name})
        here.save(name, "kept", live=1, source=name)
        here.expect("source_label", name, name)


def plant_garbled(world):
    for kind, bad in [("invalid UTF-8", b"caf\xe9"), ("NUL", "memory\0x")]:
        here = world.install(f"{kind} in a turn")
        unreadable = "cant_tell/unreadable_events"
        here.turn("first", "match", at=CUT)
        here.turn("its lane", unreadable, log=[bad], receipt=["memory"])
        here.turn("its id", unreadable, log=[{"lane": "memory", "turn_id": bad}, "tools"])
        here.turn("its receipt's lanes", "cant_tell/unreadable_lanes", receipt=bad)
        here.turn("its meta", "match", log=[{"lane": "memory", "meta": bad}])
        here.expect("turn_lane", ("its meta", "memory"), "cant_tell/unreadable_state")
        here.turn("its receipt's turn", "cant_tell/unreadable_receipts", receipt=ABSENT)
        here.receipt(bad, ["memory"], RECENT)
        here.turn("after that receipt", "receipt_missing", at=ago(hours=1), receipt=ABSENT)

        here = world.install(f"{kind} in flight")
        here.turn("first", "match", at=CUT)
        here.turn("fresh", "cant_tell/unreadable_receipts", at=ago(minutes=1), receipt=ABSENT)
        here.receipt(bad, ["memory"], ago())

        here = world.install(f"{kind} in a save").scanned()
        here.memory("another", CUT, times=200)
        here.memory(bad)
        here.save("uncounted", "cant_tell/key_unreliable", facts=None)
        here.save("its time", "cant_tell/unknown_time", at=bad)
        here.save("its state", "cant_tell/unreadable_value", queue=[bad])
        here.save("its message's save", "cant_tell/no_read_record", queue=[], said=[])
        here.add("messages", id=900, save_id=bad, role="user")
