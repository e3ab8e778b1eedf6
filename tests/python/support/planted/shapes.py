"""Faults that other memory systems have reported, in a store with its own names for everything.

Its memories reach their saves through a third table, and it holds the rows of another tenant.
"""

from support.planted.world import ABSENT, CUT, RECENT, World, ago

COLUMNS = {
    "trace": "org tenant run ts step block origin size outcome",
    "notes": "org tenant note_no received channel handled",
    "jobs": "org note_no phase yielded touched",
    "facts": "org fact_no made",
    "fact_notes": "fact_no note_no",
}
FACTS = "select org, made, note_no from facts left join fact_notes using (fact_no)"


def _input(columns, **rest):
    return {"store": "main", "columns": {"install_id": "org", **columns}, **rest}


INPUTS = {
    "events": _input(
        {
            "turn_id": "run",
            "at": "ts",
            "kind": "step",
            "lane": "block",
            "source": "origin",
            "chars": "size",
            "state": "outcome",
        },
        table="trace",
        where="tenant = 'ours'",
        values={
            "kind": {"inject": ["context"], "start": ["begin"], "end": ["finish"]},
            "state": {"failed": ["ko", "5%*"]},
        },
    ),
    "saves": _input(
        {"id": "note_no", "saved_at": "received", "source": "channel", "processed_at": "handled"},
        table="notes",
        where="tenant = 'ours'",
    ),
    "extractions": _input(
        {
            "save_id": "note_no",
            "state": "phase",
            "facts_written": "yielded",
            "updated_at": "touched",
        },
        table="jobs",
        values={"state": {"done": ["completed"], "failed": ["dead"], "waiting": ["queued"]}},
    ),
    "memories": _input({"created_at": "made", "save_id": "note_no"}, query=FACTS),
}


class _Org:
    """One install, whose name is also the source of its saves."""

    def __init__(self, world, name):
        self.world, self.name = world, name

    def add(self, table, **row):
        self.world.rows[table].append({"org": self.name, "tenant": "ours", **row})

    def fact(self, note, at=RECENT):
        number = len(self.world.rows["facts"])
        self.add("facts", fact_no=number, made=at)
        if note is not None:
            self.add("fact_notes", fact_no=number, note_no=note)

    def note(self, name, verdict, at=RECENT, *, job=None, yielded=None, facts=0, **columns):
        usual = {"received": at, "channel": self.name, "handled": at}
        self.add("notes", note_no=name, **usual | columns)
        if job:
            self.add("jobs", note_no=name, phase=job, yielded=yielded, touched=at)
        for _ in range(facts):
            self.fact(name, at)
        self.world.expect("save", (self.name, name), verdict)

    def run(self, name, origin, blocks, **columns):
        steps = [("begin", None), *(("context", block) for block in blocks), ("finish", None)]
        for step, block in steps:
            row = {"run": name, "ts": RECENT, "origin": origin, "size": 50, **columns}
            self.add("trace", step=step, block=block, **row)


def shapes_world():
    world = World()
    world.columns = {table: names.split() for table, names in COLUMNS.items()}
    world.settings["inputs"] = INPUTS
    for part in (_keyless, _backlogs, _falling_yield, _processed_at, _lanes):
        part(world)
    return world


def _keyless(world):
    org = _Org(world, "completed with no count")
    org.note("note", "cant_tell/no_key", job="completed")
    org.fact(None)
    world.expect("save_label", (org.name, "note"), (None, "can't tell"))

    org = _Org(world, "null key")
    org.note("read", "cant_tell/no_key", job="completed", yielded=0)
    org.note("unread", "cant_tell/no_key", handled=None)
    org.fact(None)
    world.expect("key", (org.name, "memory_source"), "never_written")


def _backlogs(world):
    org = _Org(world, "failing")
    org.note("first", "kept", CUT, facts=1)
    for n in range(2000):
        at = ago(minutes=2 * n)
        org.note(f"n{n}", "not_read_yet/extraction_failed", at, job="DEAD", handled=None)

    org = _Org(world, "stalled")
    for days in (9, 5, 3):
        org.note(f"old {days}", "not_read_yet/waiting", ago(days), job="queued", handled=None)
    org.note("new", "kept", job="completed", facts=1)
    org.note("newest", "not_read_yet/waiting", job="queued", handled=None)

    org = _Org(world, "abandoned queue")
    org.note("old", "kept", CUT, job="completed", facts=1)
    org.note("unread", "not_read_yet/waiting", handled=None)
    org.note("read again", "not_read_yet/waiting", job="completed", yielded=0, handled=None)


def _falling_yield(world):
    org = _Org(world, "falling yield")
    empty_of_24 = [19, 16, 12, 8, 4, 0]  # by days ago, so 79% on the last day
    for day in range(40):
        for n in range(24):
            facts = 0 if day < len(empty_of_24) and n < empty_of_24[day] else 1
            verdict, at = "kept" if facts else "nothing/read_no_facts", ago(day, hours=n)
            org.note(f"{day}-{n}", verdict, at, job="completed", yielded=facts, facts=facts)


def _processed_at(world):
    org = _Org(world, "processed")
    org.fact(None, ago(40))
    org.note("first", "kept", CUT, facts=2)
    org.note("at the clock", "nothing/read_no_facts", handled=ago())
    org.note("past the clock", "not_read_yet/waiting", handled=ago(seconds=-1))
    org.note("null", "not_read_yet/waiting", handled=None)
    org.note("blank", "not_read_yet/waiting", handled="")
    org.note("unreadable", "cant_tell/unknown_time", handled="yes")
    org.note("unreadable and old", "cant_tell/unknown_time", ago(25), handled="yes")
    org.note("at the zero time", "cant_tell/unknown_time", handled="0001-01-01T00:00:00Z")
    org.note("unmapped state", "cant_tell/unreadable_value", job="done")
    org.note("of another tenant", ABSENT, tenant="theirs")
    world.expect("save_label", (org.name, "first"), (2, "2 memories kept"))


def _lanes(world):
    org = _Org(world, "agent")
    world.lane("recall", "live", code=None)
    world.lane("profile", "live/always_empty", code=None)
    for stack in ("chat", "cron"):
        world.seed("entry_paths", source=stack, stack=stack)
        world.seed("required_lanes", stack=stack, lane="recall")
        for n in range(5):
            org.run(f"{stack} {n}", stack, ["recall"] if stack == "chat" else [])
            row = {"run": f"{stack} {n}", "ts": RECENT, "origin": stack, "size": 0}
            org.add("trace", step="context", block="profile", **row)
    world.expect("coverage", ("chat", "recall"), "present")
    world.expect("coverage", ("cron", "recall"), "missing")

    for outcome, verdict in [("KO", "failed"), ("5%1", "failed"), ("501", "present")]:
        org.run(outcome, "chat", ["recall"], outcome=outcome)
        world.expect("turn_lane", (org.name, outcome, "recall"), verdict)
    org.run("theirs", "cron", ["recall", "foreign"], tenant="theirs")
    world.expect("lane", "foreign", ABSENT)
