"""Describe a store, its declarations and its source, each case beside the verdict it must get."""

import json
from collections import defaultdict
from datetime import datetime, timedelta

NOW = datetime(2026, 8, 30, 12)
COLUMNS = {
    "events": "id turn_id seq at kind lane source chars meta",
    "receipts": "id turn_id at lanes",
    "saves": "id saved_at source deleted_at content_hash state error",
    "memories": "created_at save_id scope archived invalid_at",
    "messages": "id save_id role",
    "extractions": "save_id state facts_written span_end updated_at error",
    "watermark": "last_id",
}
SCANNED = 1000  # the usual watermark
SAME, ABSENT = "a receipt that lists what was logged", "no such row"


def ago(days=0, **rest):
    return str(NOW - timedelta(days=days, **rest))


RECENT = ago(hours=2)
CUT = ago(20)
FUTURE = "2099-01-01 00:00:00"


class World:
    def __init__(self):
        self.columns = {table: ["install_id", *names.split()] for table, names in COLUMNS.items()}
        self.rows = defaultdict(list)
        self.registries = {"lanes": [], "stacks": [], "processes": []}
        self.seeds = defaultdict(list)
        self.files = defaultdict(str)
        self.settings = {}  # vars without their prefix, over those of `disk.default_settings`
        self.replaces = None  # a world whose store was loaded before this one
        self.expected = defaultdict(dict)  # by topic of `answers.TOPICS`, then by key

    @classmethod
    def with_basics(cls):
        """Three lanes, a source that writes receipts, and one that does not."""
        world = cls()
        world.lane("memory")
        world.lane("tools")
        world.lane("skill", emits="receipt")
        world.seed("entry_paths", source="gateway", stack="web", writes_receipts="true")
        world.seed("entry_paths", source="hook", stack="headless", writes_receipts="false")
        return world

    def expect(self, topic, key, answer):
        assert key not in self.expected[topic], f"{key} is planted twice"
        self.expected[topic][key] = answer

    def install(self, name):
        return Install(self, name)

    def seed(self, name, /, **row):
        self.seeds[name].append(row)

    def lane(self, name, verdict=None, *, code="producer", declared=True, **fields):
        """`code` is what the source holds: a producer, a mention, an external producer or None."""
        if declared:
            self.registries["lanes"].append({"name": name, **fields})
        if code == "external":
            self.seed("external_producers", lane=name)
        elif code:
            line = {"producer": "log({{ lane: '{}' }});\n", "mention": "show('{}');\n"}[code]
            self.files["agent.ts"] += line.format(name)
        if verdict:
            self.expect("lane", name, verdict)

    def stack(self, name, *, required=(), **fields):
        self.registries["stacks"].append({"name": name, **fields})
        for lane in required:
            self.seed("required_lanes", stack=name, lane=lane)

    def drop(self, *names):
        """Take away tables, or columns given as `table.column`."""
        for name in names:
            table, _, column = name.partition(".")
            if column:
                self.columns[table].remove(column)
            else:
                del self.columns[table]
        return self


class Install:
    def __init__(self, world, name):
        self.world, self.name = world, name
        self.message_count = 0

    def add(self, table, **row):
        rows = self.world.rows[table]
        number = {"id": len(rows) + 1} if table in ("events", "receipts") else {}
        rows.append({"install_id": self.name, **number, **row})

    def expect(self, topic, key, answer):
        self.world.expect(topic, (self.name, *(key if type(key) is tuple else [key])), answer)

    def event(self, lane=None, at=RECENT, *, meta=None, **columns):
        meta = json.dumps(meta) if isinstance(meta, dict) else meta
        usual = {"kind": "inject", "source": "gateway", "chars": 100}
        self.add("events", lane=lane, at=at, meta=meta, **usual | columns)

    def receipt(self, turn_id, lanes, at=RECENT, **columns):
        """A list of names is written as an array of objects, anything else as it is."""
        if isinstance(lanes, list):
            lanes = json.dumps([{"lane": lane, "chars": 100} for lane in lanes])
        self.add("receipts", turn_id=turn_id, lanes=lanes, at=at, **columns)

    def turn(
        self, turn_id, verdict=None, *, log=("memory",), receipt=SAME, at=RECENT,
        marks=("start", "end"), **columns,
    ):  # fmt: skip
        """`log` holds names of lanes, or the arguments of `event` for each row."""
        rows = [row if isinstance(row, dict) else {"lane": row} for row in log]
        for row in [*({"kind": f"turn/{mark}", "chars": None} for mark in marks), *rows]:
            self.event(**{"turn_id": turn_id, "at": at, **columns, **row})
        if receipt != ABSENT:
            self.receipt(turn_id, [row["lane"] for row in rows] if receipt == SAME else receipt, at)
        if verdict:
            self.expect("turn", turn_id, verdict)

    def memory(self, save_id, at=RECENT, *, times=1, **columns):
        for _ in range(times):
            usual = {"scope": "capture", "archived": 0}
            self.add("memories", save_id=save_id, created_at=at, **usual | columns)

    def key_born_at_the_cut(self):
        self.memory(None, ago(40))
        self.save("first with the key", at=CUT, live=1)
        return self

    def scanned(self, last_id=SCANNED):
        self.add("watermark", last_id=last_id)
        return self

    def save(
        self, save_id, verdict=None, *, at=RECENT, queue=("done",), facts=0, span_end=None,
        said=("user", "assistant"), unscanned=(), live=0, archived=0, **columns,
    ):  # fmt: skip
        """`said` and `unscanned` hold the roles of messages before and past the usual watermark."""
        self.add("saves", **{"id": save_id, "saved_at": at, "source": "browser", **columns})
        for offset, roles in ((0, said), (SCANNED, unscanned)):
            for role in roles:
                self.message_count += 1
                self.add("messages", id=offset + self.message_count, save_id=save_id, role=role)
        for state in queue:
            self.extraction(save_id, state, facts, at, span_end=span_end)
        self.memory(save_id, at, times=live)
        self.memory(save_id, at, times=archived, archived=1)
        if verdict:
            self.expect("save", save_id, verdict)

    def extraction(self, save_id, state, facts=0, at=RECENT, **columns):
        columns |= {"state": state, "facts_written": facts, "updated_at": at}
        self.add("extractions", save_id=save_id, **columns)
