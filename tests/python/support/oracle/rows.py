"""A world's rows as the audit sees them, and small questions about them."""

import json
from collections import defaultdict
from datetime import datetime

from support.planted.world import FUTURE, ago

TIME = {"events": "at", "receipts": "at", "saves": "saved_at", "memories": "created_at"}
UNDATED = "never"


def by_install(world):
    """Rows by table. Those past the clock, and events of no known time, are in tables apart."""
    installs = defaultdict(lambda: defaultdict(list))
    tables = {table: list(world.rows[table]) for table in world.columns}
    if world.replaces:
        tables["events"] += [row | {"is_gone": True} for row in world.replaces.rows["events"]]
    for table, rows in tables.items():
        for row in rows:
            at = row[TIME[table]] if table in TIME else ago()
            if isinstance(row.get("turn_id"), bytes):
                row = row | {"turn_id": None, "is_garbled": True}
            place = table
            if table == "events" and at in (UNDATED, FUTURE):
                place = "undated events"
            elif at != UNDATED and at > ago():
                place = f"later {table}"
            installs[row["install_id"]][place].append(row)
    return installs


def first(*rows):
    return next(verdict for applies, verdict in rows if applies)


def of(rows, value, column="turn_id"):
    return [row for row in rows if row[column] == value]


def since(rows, days):
    return [row for row in rows if row["at"] > ago(days)]


def minutes_apart(one, other):
    return abs(datetime.fromisoformat(one) - datetime.fromisoformat(other)).total_seconds() / 60


def logged(events):
    return {event["lane"] for event in events if event["kind"] == "inject"} - {None}


def hides_a_lane(event):
    return event["kind"] == "part" or (event["kind"] == "inject" and not event["lane"])


def is_torn(text):
    try:
        json.loads(text or "[]")
    except json.JSONDecodeError:
        return True
    return False


def listed(receipts):
    readable = [row["lanes"] or "[]" for row in receipts if not is_torn(row["lanes"])]
    return {entry["lane"] for lanes in readable for entry in json.loads(lanes)}


def lacks(mark, events, log):
    kinds = {event["kind"] for event in events}
    return f"turn/{mark}" not in kinds and any(row["kind"].startswith("turn/") for row in log)


def meta_of(event):
    return {} if is_torn(event["meta"]) else json.loads(event["meta"] or "{}")


def entry_path(world, event):
    return next(iter(of(world.seeds["entry_paths"], event["source"], "source")), {})


def stack_of(world, event):
    return meta_of(event).get("stack") or entry_path(world, event).get("stack")


def is_off(stack, lane):
    if "lanes_on" in stack and "lanes_off" in stack:
        return False
    return lane in stack.get("lanes_off", ()) or lane not in stack.get("lanes_on", [lane])


def is_required(world, stack, lane):
    return {"stack": stack, "lane": lane} in world.seeds["required_lanes"]
