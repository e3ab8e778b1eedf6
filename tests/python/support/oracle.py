"""The decision tables, read plainly in Python. It knows only tidy worlds: no unreadable time,
nothing in flight, and no declared cut. It shares no logic with the SQL that it checks."""

import json
from collections import defaultdict

from support.planted.world import ago

TIME = {"events": "at", "receipts": "at", "saves": "saved_at", "memories": "created_at"}


def verdicts(world):
    """`{topic: {key: verdict}}`, keyed as in `answers.TOPICS`."""
    installs = defaultdict(lambda: defaultdict(list))
    for table, rows in world.rows.items():
        for row in rows:
            if table not in TIME or row[TIME[table]] <= ago():
                installs[row["install_id"]][table].append(row)
    paths = {row["source"]: row for row in world.seeds["entry_paths"]}

    found = {"turn": {}, "save": {}, "key": {}}
    claimed = set()
    for name, rows in installs.items():
        keys = _keys(rows)
        if rows["events"] or rows["receipts"] or rows["saves"] or rows["memories"]:
            found["key"] |= {(name, key): shape for key, (shape, _) in keys.items()}
        for save in rows["saves"]:
            found["save"][name, save["id"]] = _save(save, rows, *keys["memory_source"])
        for receipt in rows["receipts"]:
            if receipt["turn_id"] is None:
                found["turn"][name, str(receipt["id"])] = "cant_tell/no_turn_id"
        for turn in {row["turn_id"] for row in rows["events"] + rows["receipts"]} - {None}:
            events, receipts = _of(rows["events"], turn), _of(rows["receipts"], turn)
            verdict = _turn(events, receipts, rows, paths, *keys["receipt_lanes"])
            found["turn"][name, turn] = verdict
            if verdict == "gap" and min(event["at"] for event in events) > ago(30):
                claimed |= _listed(receipts) - _logged(events)

    events = [row for rows in installs.values() for row in rows["events"]]
    receipts = [row for rows in installs.values() for row in rows["receipts"]]
    found["lane"] = _lanes(world, events, receipts, claimed)
    found["coverage"] = _coverage(world, events, paths)
    return found


def _first(*rows):
    return next(verdict for applies, verdict in rows if applies)


def _of(rows, value, column="turn_id"):
    return [row for row in rows if row[column] == value]


def _since(rows, days):
    return [row for row in rows if row["at"] > ago(days)]


def _logged(events):
    return {event["lane"] for event in events if event["kind"] == "inject"}


def _listed(receipts):
    """None if any of them cannot be parsed."""
    try:
        return {entry["lane"] for row in receipts for entry in json.loads(row["lanes"] or "[]")}
    except json.JSONDecodeError:
        return None


def _lacks(mark, events, log):
    kinds = {event["kind"] for event in events}
    return f"turn/{mark}" not in kinds and any(row["kind"].startswith("turn/") for row in log)


def _key(rows):
    """The shape and the cut, from `(time, has the key)` for each row that should have it."""
    born = min((at for at, has_key in rows if has_key), default=None)
    if born is None:
        return "never_written", None
    cut = born if any(at < born for at, _ in rows) else None
    since = [has_key for at, has_key in rows if at >= born]
    if since.count(False) / len(since) > 0.01:
        return "leaky", cut
    return ("clean_cut" if cut else "always_present"), cut


def _keys(rows):
    lanes = []
    for receipt in rows["receipts"]:
        turn = receipt["turn_id"]
        group = _of(rows["receipts"], turn) if turn else [receipt]
        events = _of(rows["events"], turn) if turn else []
        has_key = any(row["lanes"] for row in group)
        in_flight = events and _lacks("end", events, rows["events"])
        if receipt is group[0] and (has_key or not in_flight):
            lanes.append((min(row["at"] for row in group), has_key))
    captured = _of(rows["memories"], "capture", "scope")
    return {
        "memory_source": _key([(row["created_at"], bool(row["save_id"])) for row in captured]),
        "receipt_turn": _key([(row["at"], bool(row["turn_id"])) for row in rows["receipts"]]),
        "receipt_lanes": _key(lanes),
    }


def _turn(events, receipts, rows, paths, shape, cut):
    log = rows["events"]
    if not events:
        is_older = log and min(row["at"] for row in receipts) < min(row["at"] for row in log)
        return "cant_tell/before_log" if is_older else "cant_tell/no_events"
    writes = {paths.get(event["source"], {}).get("writes_receipts") for event in events}
    ended = max(event["at"] for event in events)
    any_as_old = any(row["turn_id"] and row["at"] <= ended for row in rows["receipts"])
    before_key = shape == "never_written" or any(cut and row["at"] < cut for row in receipts)
    return _first(
        (not receipts and writes == {"false"}, "no_receipt_expected"),
        (_lacks("end", events, log), "cant_tell/unfinished"),
        (_lacks("start", events, log), "cant_tell/incomplete_log"),
        (not rows["receipts"], "cant_tell/no_receipts"),
        (not receipts and not any_as_old, "cant_tell/before_receipts"),
        (not receipts and "true" not in writes, "cant_tell/unknown_source"),
        (not receipts, "receipt_missing"),
        (not any(row["lanes"] for row in receipts) and before_key, "cant_tell/before_key"),
        (_listed(receipts) is None, "cant_tell/unreadable_lanes"),
        (_listed(receipts) == _logged(events), "match"),
        (True, "gap"),
    )


def _save(save, rows, shape, cut):
    memories, queue, messages = (
        _of(rows[table], save["id"], "save_id") for table in ("memories", "extractions", "messages")
    )
    states = {row["state"] for row in queue}
    facts = [row["facts_written"] for row in queue]
    readable = [row["id"] for row in messages if row["role"] not in ("system", "tool")]
    unscanned = any(n > mark["last_id"] for n in readable for mark in rows["watermark"])
    waiting = unscanned or states & {"pending", "extracting", "skipped"}
    early = cut and save["saved_at"] < cut
    live = any(not row["archived"] for row in memories)
    saves = {row["id"] for row in rows["saves"]}
    unsound = shape == "leaky" or not any(row["save_id"] in saves for row in rows["memories"])
    return _first(
        (live and (early or waiting or "failed" in states), "kept/at_least"),
        (live, "kept"),
        (shape == "never_written", "cant_tell/no_key"),
        (early, "cant_tell/before_key"),
        (not rows["extractions"] and not rows["watermark"], "cant_tell/no_read_marker"),
        ("failed" in states, "not_read_yet/extraction_failed"),
        (waiting, "not_read_yet/waiting"),
        (memories, "nothing/all_retired"),
        (any(facts), "cant_tell/unlinked_facts"),
        (None in facts and unsound, "cant_tell/key_unreliable"),
        (queue, "nothing/read_no_facts"),
        (rows["messages"] and not readable, "nothing/no_readable_messages"),
        (True, "cant_tell/no_read_record"),
    )


def _lanes(world, events, receipts, claimed):
    declared = {lane["name"]: lane.get("emits", "log") for lane in world.registries["lanes"]}
    external = {row["lane"] for row in world.seeds["external_producers"]}
    code = world.files.get("agent.ts", "")
    produced = {line.split("'")[1] for line in code.splitlines() if "lane:" in line}
    live = _logged(_since(events, 30))
    is_blind = any(f"'{lane}'" not in code for lane in (live & declared.keys()) - external)

    def listed(rows):
        return {lane for row in rows for lane in _listed([row]) or ()}

    def verdict(lane):
        source = _first(
            (lane in produced | external, "found"),
            (not code, "not_scanned"),
            (f"'{lane}'" in code, "only_mentioned"),
            (is_blind, "scan_incomplete"),
            (True, "none"),
        )
        is_current = lane in live | produced | listed(_since(receipts, 30))
        sizes = {event["chars"] for event in _of(_since(events, 30), lane, "lane")}
        return _first(
            (lane not in declared and is_current, "undeclared"),
            (lane not in declared, "retired"),
            (sizes == {0}, "live/always_empty"),
            (sizes, "live"),
            (lane in claimed, "receipt_only"),
            (declared.get(lane) == "none" and source != "found", "dead/declared_none"),
            (source == "none", "dead/no_producer"),
            (not live, "cant_tell/no_traffic"),
            (lane in _logged(events), "quiet"),
            (source == "found", "unexercised"),
            (True, f"cant_tell/{source}"),
        )

    return {
        lane: verdict(lane) for lane in {*declared, *produced, *_logged(events), *listed(receipts)}
    }


def _coverage(world, events, paths):
    required = {(row["stack"], row["lane"]) for row in world.seeds["required_lanes"]}
    by_stack = defaultdict(list)
    for event in _since(events, 7):
        recorded = json.loads(event["meta"] or "{}").get("stack")
        by_stack[recorded or paths.get(event["source"], {}).get("stack")].append(event)

    def verdict(stack, lane):
        own = by_stack[stack["name"]]
        off = lane in stack.get("lanes_off", ()) or lane not in stack.get("lanes_on", [lane])
        return _first(
            ("lanes_on" in stack and "lanes_off" in stack, "cant_tell/both_lists"),
            (off and lane in _logged(own), "off_but_seen"),
            (off, "off_by_design"),
            (lane in _logged(own), "present"),
            (not own, "cant_tell/no_traffic"),
            ((stack["name"], lane) in required, "missing"),
            ("lanes_on" in stack, "allowed_unseen"),
            (True, "unassigned"),
        )

    return {
        (stack["name"], lane["name"]): verdict(stack, lane["name"])
        for stack in world.registries["stacks"]
        for lane in world.registries["lanes"]
    }
