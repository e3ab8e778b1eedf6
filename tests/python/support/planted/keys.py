"""Provenance keys: their cuts, shapes and counts. A key leaks above 1%."""

from support.planted.world import CUT, RECENT, ago

OLD = ago(40)
BORN = [(OLD, 0, 3), (CUT, 2, 0)]

# install, (time, memories with the key, without it), declared cut, shape, cut in force
MEMORY_KEYS = [
    ("always", [(OLD, 2, 0)], None, "always_present", None),
    ("always, declared", [(OLD, 2, 0)], CUT, "always_present", CUT),
    ("clean", BORN, None, "clean_cut", CUT),
    ("declared late", [*BORN, (ago(15), 0, 1), (RECENT, 1, 0)], ago(10), "clean_cut", ago(10)),
    ("declared early", BORN, OLD, "leaky", OLD),
    ("1 in 100", [*BORN, (RECENT, 97, 1)], None, "clean_cut", CUT),
    ("1 in 99", [*BORN, (RECENT, 96, 1)], None, "leaky", CUT),
    ("leaky from birth", [(CUT, 1, 1)], None, "leaky", None),
    ("never", [(OLD, 0, 3)], None, "never_written", None),
    ("never, declared", [(RECENT, 0, 3)], CUT, "never_written", CUT),
]


def plant(world):
    for name, batches, declared, shape, cut in MEMORY_KEYS:
        here = world.install(f"key {name}").scanned()
        for at, with_key, without_key in batches:
            here.memory("a save", at, times=with_key)
            here.memory(None, at, times=without_key)
        here.memory(None, scope="note")
        here.memory(None, ago(seconds=-1))
        if declared:
            world.seed(
                "provenance_cuts", key="memory_source", cut_at=declared, install_id=here.name
            )
        here.expect("key", "memory_source", shape)
        totals = [sum(batch[side] for batch in batches) for side in (1, 2)]
        doubted = {"clean": ago(21), "declared late": ago(15), "declared early": ago(30)}.get(name)
        if doubted:
            here.save("doubted", "cant_tell/before_key", at=doubted)
            here.save("read", "nothing/read_no_facts")
        here.expect("key_counts", "memory_source", (cut, *totals, 1 if doubted else 0))

    here = world.install("key clean")
    here.expect("key_day", ("memory_source", OLD[:10]), (0, 3))
    here.expect("key_day", ("memory_source", CUT[:10]), (2, 0))
    _receipt_keys(world)


def _receipt_keys(world):
    here = world.install("receipt keys")
    here.receipt(None, None, OLD)
    here.turn("named", at=ago(30), receipt=None)
    here.turn("listed", at=CUT)
    here.turn("two receipts are one")
    here.receipt("two receipts are one", None)
    here.turn("unfinished", marks=["start"], receipt=None)
    here.receipt("just begun", None, ago(minutes=1))
    here.expect("key", "receipt_lanes", "clean_cut")
    here.expect("key_counts", "receipt_lanes", (CUT, 2, 2, 1))
    here.expect("key", "receipt_turn", "clean_cut")
    here.expect("key_counts", "receipt_turn", (ago(30), 6, 1, 1))
