"""Lanes, stacks and launchers, which all installs share."""

import re

from support.oracle import rows as read
from support.oracle.rows import UNDATED, first, listed, logged, of, since


def liveness(world, rows, claimed):
    events, receipts = rows["events"], rows["receipts"]
    declared = {lane["name"]: lane.get("emits", "log") for lane in world.registries["lanes"]}
    external = {row["lane"] for row in world.seeds["external_producers"]}
    code = world.files.get("agent.ts", "")
    produced = {line.split("'")[1] for line in code.splitlines() if "lane:" in line}
    recent = [row for row in since(events, 30) if row["kind"] == "inject"]
    undated_rows = of(rows["undated events"], UNDATED, "at")
    undated = logged(undated_rows)
    live, on_receipts = logged(recent), listed(since(receipts, 30))
    is_blind = any(f"'{lane}'" not in code for lane in ((live | undated) & {*declared}) - external)
    has_log, has_lists = "events" in world.columns, any(row["lanes"] for row in receipts)

    def verdict(lane):
        source = first(
            (lane in produced | external, "found"),
            (not code, "not_scanned"),
            (f"'{lane}'" in code, "only_mentioned"),
            (is_blind, "scan_incomplete"),
            (True, "none"),
        )
        own = of(recent, lane, "lane")
        sizes = {row["chars"] for row in own + of(undated_rows, lane, "lane")}
        is_timed = lane not in logged(rows["undated events"])
        may_be_on_receipts = not has_lists or lane in on_receipts
        emits = declared.get(lane)
        is_unwritten = source == "none" and not may_be_on_receipts
        may_need_receipts = emits == "receipt" or source == "none"
        return first(
            (not emits and lane in live | undated | produced | on_receipts, "undeclared"),
            (not emits, "retired"),
            (own and sizes == {0}, "live/always_empty"),
            (own, "live"),
            (of(of(since(events, 30), lane, "lane"), "part", "kind"), "cant_tell/unmapped_kind"),
            (lane.upper() in live, "cant_tell/other_letter_case"),
            (lane in claimed and is_timed, "receipt_only"),
            (emits == "none" and source != "found" and is_timed, "dead/declared_none"),
            (is_unwritten and has_log and is_timed, "dead/no_producer"),
            (not has_log, "cant_tell/no_log"),
            (not live | undated, "cant_tell/no_traffic"),
            (may_be_on_receipts and may_need_receipts, "cant_tell/no_receipts"),
            (not is_timed or not live, "cant_tell/unknown_time"),
            (lane in logged(events), "quiet"),
            (source == "found", "unexercised"),
            (True, f"cant_tell/{source}"),
        )

    names = {*declared, *produced, *undated, *logged(events), *listed(receipts)}
    return {lane: verdict(lane) for lane in names}


def coverage(world, rows, lacking):
    def within(events):
        names = [stack["name"] for stack in world.registries["stacks"]]
        return {name: [e for e in events if read.stack_of(world, e) == name] for name in names}

    dated, undated = within(since(rows["events"], 7)), within(rows["undated events"])

    def verdict(stack, lane):
        own = dated[stack["name"]]
        is_required = read.is_required(world, stack["name"], lane)
        may_be_hidden = lane in logged(undated[stack["name"]]) or (
            is_required and any(map(read.hides_a_lane, own))
        )
        return first(
            ("lanes_on" in stack and "lanes_off" in stack, "cant_tell/both_lists"),
            (read.is_off(stack, lane) and lane in logged(own), "off_but_seen"),
            (read.is_off(stack, lane), "off_by_design"),
            (lane in logged(own) and (stack["name"], lane) in lacking, "faulty"),
            (lane in logged(own), "present"),
            (not own, "cant_tell/no_traffic"),
            (may_be_hidden, "cant_tell/unreadable_events"),
            (is_required, "missing"),
            ("lanes_on" in stack, "allowed_unseen"),
            (True, "unassigned"),
        )

    return {
        (stack["name"], lane["name"]): verdict(stack, lane["name"])
        for stack in world.registries["stacks"]
        for lane in world.registries["lanes"]
    }


def launchers(world):
    lists = {
        path: stack["name"] for stack in world.registries["stacks"] for path in stack["entrypoints"]
    }
    return {
        path: first(
            (path.endswith(".ts"), "module"),
            (path not in lists, "in_no_stack"),
            ("export" not in text, "silent"),
            (re.findall(r":-(\w+)", text) != [lists.get(path)], "wrong_stack"),
            (True, "declared"),
        )
        for path, text in world.files.items()
        if path in lists or "nohup" in text
    }
