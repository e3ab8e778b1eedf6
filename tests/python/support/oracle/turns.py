"""A turn against its receipts, and each lane on it. All of a turn's events share one time."""

from support.oracle import rows as read
from support.oracle.rows import first, lacks, listed, logged, of


class Turn:
    def __init__(self, turn_id, rows, world):
        self.id, self.rows, self.world = turn_id, rows, world
        self.events, self.receipts = of(rows["events"], turn_id), of(rows["receipts"], turn_id)
        self.at = min(row["at"] for row in self.events or self.receipts)
        self.unplaced_lanes = logged(self._unplaced("events"))
        self.hides_a_lane = any(map(read.hides_a_lane, self.events))

    def _unplaced(self, table):
        turnless = of(self.rows[table], None)
        return [row for row in turnless if read.minutes_apart(row["at"], self.at) <= 10]

    def _lacks(self, mark):
        return lacks(mark, self.events, self.rows["events"])

    def stack(self):
        opener = min(self.events, key=lambda row: (row["kind"] != "turn/start", row["seq"]))
        name = read.stack_of(self.world, opener)
        return name, next(iter(of(self.world.registries["stacks"], name, "name")), {})

    def _lists_only_lanes_that_are_off(self):
        declared = {lane["name"] for lane in self.world.registries["lanes"]}
        off = {lane for lane in declared if read.is_off(self.stack()[1], lane)}
        return listed(self.receipts) and listed(self.receipts) <= off

    def status(self, shape, cut):
        log, receipts, all_receipts = self.rows["events"], self.receipts, self.rows["receipts"]
        if not self.events:
            is_older = log and self.at < min(row["at"] for row in log)
            return "cant_tell/before_log" if is_older else "cant_tell/no_events"
        writes = {read.entry_path(self.world, row).get("writes_receipts") for row in self.events}
        more, less = listed(receipts) - logged(self.events), logged(self.events) - listed(receipts)
        has_later = of(self.rows["later receipts"], self.id)
        any_as_old = any(row["turn_id"] and row["at"] <= self.at for row in all_receipts)
        is_gone = any(event.get("is_gone") for event in self.events)
        garbled_since = any(row.get("is_garbled") and row["at"] >= self.at for row in all_receipts)
        before_key = shape == "never_written" or any(cut and row["at"] < cut for row in receipts)
        return first(
            (not receipts and writes == {"false"}, "no_receipt_expected"),
            (self._lacks("end"), "cant_tell/unfinished"),
            (self._lacks("start"), "cant_tell/incomplete_log"),
            (more and self.hides_a_lane, "cant_tell/unreadable_events"),
            (has_later and (not receipts or less), "cant_tell/later_receipt"),
            (not all_receipts, "cant_tell/no_receipts"),
            (not receipts and not any_as_old, "cant_tell/before_receipts"),
            (not receipts and "true" not in writes, "cant_tell/unknown_source"),
            (not receipts and is_gone, "cant_tell/store_replaced"),
            (not receipts and garbled_since, "cant_tell/unreadable_receipts"),
            (not receipts and self._unplaced("receipts"), "cant_tell/unplaced_receipt"),
            (not receipts, "receipt_missing"),
            (not any(row["lanes"] for row in receipts) and before_key, "cant_tell/before_key"),
            (any(read.is_torn(row["lanes"]) for row in receipts), "cant_tell/unreadable_lanes"),
            (not more and not less, "match"),
            (not less and more <= self.unplaced_lanes, "cant_tell/unplaced_lane"),
            (less and self._lists_only_lanes_that_are_off(), "cant_tell/other_stacks_receipt"),
            (True, "gap"),
        )

    def lane(self, lane):
        own = [row for row in of(self.events, lane, "lane") if row["kind"] == "inject"]
        name, stack = self.stack()
        is_partial = self._lacks("start") or self._lacks("end") or self.hides_a_lane
        return first(
            (any(read.meta_of(row).get("state") == "error" for row in own), "failed"),
            (any(read.is_torn(row["meta"]) for row in own), "cant_tell/unreadable_state"),
            (any(row["chars"] for row in own), "present"),
            (own, "empty"),
            (read.is_off(stack, lane), "off_by_design"),
            (not name, "cant_tell/no_stack"),
            (is_partial, "cant_tell/partial_log"),
            (lane in self.unplaced_lanes, "cant_tell/unplaced_lane"),
            (read.is_required(self.world, name, lane), "missing"),
            (True, "not_used"),
        )
