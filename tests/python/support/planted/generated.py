"""A Hypothesis strategy for tidy worlds, each with many installs, lanes and stacks."""

from collections import Counter

from hypothesis import strategies as st

from support.planted.world import ABSENT, World, ago

SHARED = ["memory", "tools"]
STACKS = ["web", "headless", "lab", "idle", "cron"]


def one_of(*values):
    return st.sampled_from(values)


def record(**fields):
    return st.fixed_dictionaries(fields)


def several(elements, most, least=0):
    return st.lists(elements, min_size=least, max_size=most)


PAST = [ago(1), ago(7, seconds=-1), ago(7), ago(30, seconds=-1), ago(30), ago(45)]
past = one_of(*PAST)
any_time = one_of(*PAST, ago(seconds=-1))
lane_lists = one_of(SHARED[:1], SHARED[1:], SHARED, SHARED[::-1], [])
receipt_lanes = lane_lists | one_of(None, None, "[{")

turns = record(
    at=any_time,
    log=lane_lists,
    marks=one_of(*[("start", "end")] * 4, ("start",), ("end",), ()),
    source=one_of("gateway", "gateway", "hook", "mcp"),
    meta=one_of(None, None, {"stack": "lab"}, {"stack": "cron"}),
    receipts=one_of(0, 1, 1, 2).flatmap(lambda n: several(receipt_lanes, n, n)),
    is_joined_by_a_hook=one_of(False, False, True),
)
saves = record(
    at=past,
    queue=one_of(["done"], ["done"], [], [], ["failed"], ["pending"], ["done", "skipped"]),
    facts=one_of(0, None, None, 2),
    said=one_of(["user", "assistant"], ["tool"], []),
    unscanned=one_of([], [], [], ["user"], ["system"]),
    live=one_of(0, 0, 0, 2),
    archived=one_of(0, 0, 0, 1),
)
installs = record(
    turns=several(turns, 5, 1),
    anonymous_receipts=several(st.tuples(receipt_lanes, past), 1),
    saves=several(saves, 5, 1),
    other_memories=several(st.tuples(one_of("elsewhere", None, ""), any_time), 3),
    has_watermark=st.booleans(),
)
lanes = record(
    emits=one_of("log", "log", "receipt", "none", None),
    code=one_of("producer", "mention", "external", None),
    rows=several(st.tuples(any_time, one_of(0, 9)), 2),
    claimed_at=one_of(None, None, None, *PAST[3:5]),
)
stacks = st.fixed_dictionaries(
    {"required": lane_lists}, optional={"lanes_on": lane_lists, "lanes_off": lane_lists}
)


@st.composite
def worlds(draw):
    world = World.with_basics()
    scan = draw(one_of("complete", "complete", "blind", "absent"))
    world.install("lanes").turn("first", at=PAST[-1])
    for number, lane in enumerate(draw(several(lanes, 30, 20))):
        _add_lane(world, f"lane_{number}", scan, **lane)
    for name in STACKS:
        world.stack(name, **draw(stacks))
    for number, install in enumerate(draw(several(installs, 16, 12))):
        _add_install(world.install(f"install {number}"), **install)
    if scan == "absent":
        world.files.clear()

    seen = Counter()
    for event in world.rows["events"]:
        turn = event["install_id"], event.get("turn_id")
        seen[turn] += 1
        event |= {"turn_id": turn[1], "seq": seen[turn]}
    return world


def _add_lane(world, name, scan, *, emits, code, rows, claimed_at):
    if scan == "complete" and not code and any(ago(30) < at <= ago() for at, _ in rows):
        code = "mention"
    world.lane(name, code=code, declared=bool(emits), emits=emits)
    here = world.install("lanes")
    for at, chars in rows:
        here.event(name, at, chars=chars)
    if claimed_at:
        here.turn(name, at=claimed_at, log=[], receipt=[name])


def _add_install(here, *, turns, anonymous_receipts, saves, other_memories, has_watermark):
    for number, drawn in enumerate(turns):
        name, turn = f"turn {number}", dict(drawn)
        for listed in turn.pop("receipts"):
            here.receipt(name, listed, turn["at"])
        if turn.pop("is_joined_by_a_hook"):
            here.event("tools", turn["at"], turn_id=name, source="hook")
        here.turn(name, receipt=ABSENT, **turn)
    for listed, at in anonymous_receipts:
        here.receipt(None, listed, at)
    for number, save in enumerate(saves):
        here.save(f"save {number}", **save)
    for save_id, at in other_memories:
        here.memory(save_id, at)
    if has_watermark:
        here.scanned()
