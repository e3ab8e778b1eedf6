"""Random worlds, each with many installs, lanes and stacks. A seed always gives the same one."""

import random
from collections import Counter

from support.oracle.rows import UNDATED
from support.planted.stacks import EXPORT, LAUNCH
from support.planted.world import ABSENT, FUTURE, World, ago

SHARED = ["memory", "tools"]
STACKS = ["web", "headless", "lab", "idle", "cron"]
PAST = [ago(1), ago(3), ago(7, seconds=-1), ago(7), ago(30, seconds=-1), ago(30), ago(45)]
LATER = ago(seconds=-1)
LANE_LISTS = [SHARED[:1], SHARED[1:], SHARED, SHARED[::-1], []]
RECEIPT_LANES = [*LANE_LISTS, None, None, "[{"]
QUEUES = [["done"]] * 5 + [[], [], ["failed"], ["pending"], ["done", "skipped"], ["paused"]]
# What is true of a whole world, and so cannot be drawn for each install.
KINDS = ["usual", "blind scan", "no scan", "restored", "no log", "no receipts", "no traffic"]


def generated_world(seed):
    return _Generator(random.Random(seed), KINDS[seed % len(KINDS)]).fill()


class _Generator:
    def __init__(self, chance, kind):
        self.chance, self.kind = chance, kind
        self.world = World.with_basics()
        self.past = PAST[-2:] if kind == "no traffic" else PAST

    def pick(self, *values):
        return self.chance.choice(values)

    def up_to(self, most, least=0):
        return range(self.chance.randint(least, most))

    def fill(self):
        world = self.world
        world.install("lanes").turn("first", at=PAST[-1])
        for number in range(30):
            self._lane(f"lane_{number}")
        for name in STACKS:
            self._stack(name)
        world.stack("batch", required=SHARED, entrypoints=[])
        world.install("batch").event(self.pick(*SHARED), self.past[0], meta={"stack": "batch"})
        for number in range(24):
            self._install(world.install(f"install {number}"))
        if self.kind == "blind scan":
            world.lane("unfound", code=None)
            world.lane("unseen", code=None)
            world.install("lanes").event("unfound", PAST[0])
        if self.kind == "restored":
            world.replaces = World.with_basics()
            world.replaces.install("restored").turn("lost", at=PAST[0], seq=1)
            world.install("restored").receipt("older", SHARED, PAST[-1])
        if self.kind == "no scan":
            world.files.clear()
        if table := {"no log": "events", "no receipts": "receipts"}.get(self.kind):
            world.drop(table)

        seen = Counter()
        for event in world.rows["events"]:
            turn = event["install_id"], event.get("turn_id")
            seen[turn] += 1
            event |= {"turn_id": turn[1], "seq": seen[turn]}
        return world

    def _lane(self, name):
        pick, here = self.pick, self.world.install("lanes")
        emits = pick("log", "log", "receipt", "none", None)
        code = pick("producer", "mention", "external", None)
        times = [pick(*self.past, LATER) for _ in self.up_to(2)]
        oddity = self.kind != "no traffic" and pick(*[None] * 8, UNDATED, FUTURE, "kind", "case")
        is_seen = oddity == UNDATED or any(ago(30) < at <= ago() for at in times)
        if self.kind != "blind scan" and is_seen:
            code = code or "mention"
        self.world.lane(name, code=code, declared=bool(emits), emits=emits)
        for at in times:
            here.event(name, at, chars=pick(0, 9))
        if claimed_at := pick(None, None, None, *self.past[-3:]):
            here.turn(name, at=claimed_at, log=[], receipt=[name])
        if oddity in (UNDATED, FUTURE):
            self.world.install("undated").event(name, oddity)
        elif oddity == "kind":
            here.event(name, ago(10), kind="part")
        elif oddity == "case":
            here.event(name.upper(), ago(10))

    def _stack(self, name):
        pick = self.pick
        lanes = [*pick(*LANE_LISTS), "lane_0", "lane_1"]
        lists = {key: lanes for key in ("lanes_on", "lanes_off") if pick(0, 0, 1)}
        path = name + pick(".sh", ".sh", ".sh", ".ts")
        exports = pick("", EXPORT.format(name), EXPORT.format("elsewhere"))
        self.world.files[path] = exports + LAUNCH if path.endswith(".sh") else "serve();\n"
        entrypoints = pick([], [path], [path])
        self.world.stack(name, required=pick(*LANE_LISTS), entrypoints=entrypoints, **lists)

    def _install(self, here):
        pick = self.pick
        for number in self.up_to(6, 1):
            self._turn(here, f"turn {number}")
        if pick(0, 1):
            here.receipt(pick(None, None, b"\xff"), pick(*RECEIPT_LANES), pick(*self.past))
        queues = pick(*[QUEUES] * 5, [[]])
        for number in self.up_to(8, 1):
            self._save(here, f"save {number}", pick(*queues))
        for _ in self.up_to(2):
            here.memory(pick("elsewhere", "SAVE 1", None, ""), pick(*PAST, LATER))
        if pick(0, 1):
            here.scanned()

    def _turn(self, here, name):
        pick = self.pick
        at = pick(*self.past, LATER)
        for _ in range(pick(0, 0, 1, 1, 2)):
            here.receipt(name, pick(*RECEIPT_LANES), pick(*[at] * 7, LATER))
        if pick(0, 0, 1):
            here.event("tools", at, turn_id=pick(name, None), source="hook")
        meta = pick({}, {}, {"stack": "lab"}, {"stack": "cron"})
        states = [{}] * 6 + [{"chars": 0}, {"meta": meta | {"state": "error"}}, {"lane": None}]
        states += [] if meta else [{"meta": '{"sta'}]
        here.turn(
            name,
            at=at,
            log=[{"lane": lane} | pick(*states) for lane in pick(*LANE_LISTS)],
            marks=pick(*[("start", "end")] * 6, ("start",), ("end",), ()),
            source=pick("gateway", "gateway", "gateway", "hook", "mcp"),
            meta=meta or None,
            receipt=ABSENT,
        )

    def _save(self, here, name, queue):
        pick = self.pick
        at = pick(*PAST)
        here.save(
            name,
            at=at,
            saved_at=pick(*[at] * 12, UNDATED),
            queue=queue,
            facts=pick(0, None, None, None, 2),
            said=pick(["user", "assistant"], ["tool"], []),
            unscanned=pick([], [], [], [], ["user"], ["system"]),
            live=pick(0, 0, 2),
            archived=pick(0, 0, 0, 0, 1),
            content_hash=pick(None, "a", "a", "b"),
        )
