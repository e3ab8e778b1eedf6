"""The facts behind a verdict, each as a name and some words. What is not known says so."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from lanewatch.present import costs, delivery
from lanewatch.present.findings.listing import level, message
from lanewatch.present.marts import Marts, Row
from lanewatch.present.words import UNKNOWN, counted, listed, moment, number

Facts = Iterator[tuple[str, str]]

_MOST_CALLS = 50
_OF_INSTALL = "install_id is not distinct from $install"
_SOURCE_SAYS = {
    "found": "the scan found code that writes it",
    "external": "external_producers names a producer that the scan cannot see",
    "offered": "the traces show that it is offered to the model",
    "not_scanned": "no source was scanned",
    "only_mentioned": "its name occurs, in no shape that proves a producer",
    "scan_incomplete": "no producer was found, and the scan may have missed one",
    "none": "no code writes or mentions it",
}


def of_lane(marts: Marts, lane: Row) -> Facts:
    name = lane["lane"]
    yield "Registry", f"declared, with emits = {lane['emits']}" if lane["emits"] else "not declared"
    yield "Log", _in_window(lane["log_rows"], "row")
    if "receipts" in marts.inputs:
        yield "Receipts", _in_window(lane["receipt_rows"], "receipt")
    yield "Last seen", moment(lane["last_seen_at"]) if lane["last_seen_at"] else "no dated sighting"
    yield "Source", _SOURCE_SAYS.get(lane["producer_status"], UNKNOWN)

    yield from code_of(marts, name)

    stacks = marts.rows("from stack_lane_coverage where lane = $lane order by stack", lane=name)
    yield from _by_verdict(marts, "Stacks", "coverage", stacks, "stack")
    yield from _deliveries(marts, name)
    yield from _costs(marts, name)

    for finding in marts.rows(
        """
        from findings
        where not is_in_outage
            and (lane = $lane or (rule = 'invalid_declaration' and subject = $lane))
        order by rule, subject
        """,
        lane=name,
    ):
        yield "Finding", f"{finding['rule']} ({level(finding)}): {message(finding)}"


def of_undeclared_part(marts: Marts, lane: str) -> Facts:
    """The history in traces has a cost and no verdict, since it is neither declared nor logged."""
    if lane.isprintable() and not marts.rows("from lane_liveness where lane = $lane", lane=lane):
        yield from _costs(marts, lane)


def _costs(marts: Marts, lane: str) -> Facts:
    for at, cost in enumerate(costs.by_stack_and_lane(marts, lane)):
        yield "" if at else "Cost", f"{cost['stack'] or 'no stack'}: {costs.sentence(cost)}"


def code_of(marts: Marts, lane: str) -> Facts:
    sites = marts.rows("from lane_producers where lane = $lane order by path, line", lane=lane)
    for kind, title in (("producer", "Written at"), ("mention", "Mentioned at")):
        if places := [f"{site['path']}:{site['line']}" for site in sites if site["kind"] == kind]:
            yield title, listed(places, 5)


def of_turn(marts: Marts, turn: Row) -> Facts:
    yield "Time", moment(turn["turn_at"])
    yield "Source", turn["source"] or UNKNOWN
    yield "Stack", turn["stack"] or UNKNOWN
    if turn["receipt_id"] is not None:
        yield "Receipt", turn["receipt_id"]
    if key := {"before_key": "receipt_lanes", "no_turn_id": "receipt_turn"}.get(turn["reason"]):
        yield from _key(marts, key, turn["install_id"])

    def rows_of(mart: str) -> list[Row]:
        query = f"from {mart} where turn_id = $turn and {_OF_INSTALL} order by all"
        return marts.rows(query, turn=turn["turn_id"], install=turn["install_id"])

    for gap in rows_of("receipt_log_gaps"):
        side = "on the receipt, not in the log"
        if gap["direction"] == "log_only":
            side = "in the log, not on the receipt"
        yield "Gap", f"{gap['lane']} is {side}{', as declared' if gap['is_declared'] else ''}"
    for unlogged in rows_of("unlogged_turns"):
        size = unlogged["unlogged_chars"]
        amount = "text" if size is None else counted(size, "character")
        yield "Unlogged", f"{amount} reached the model with no lane"
    calls = delivery.calls_of_turn(marts, turn["turn_id"])
    yield from _calls(marts, calls)
    called = {call["lane"] for call in calls}
    others = [row for row in rows_of("turn_lanes") if row["lane"] not in called]
    yield from _by_verdict(marts, "Other lanes" if calls else "Lanes", "turn_lane", others, "lane")


def of_save(marts: Marts, save: Row) -> Facts:
    yield "Saved", moment(save["saved_at"])
    yield "Source", save["source_label"] or UNKNOWN
    yield "Messages", number(save["message_count"])
    yield "Exchanges", number(save["exchange_count"])
    unread = {True: "a part of it", False: "nothing", None: UNKNOWN}[save["has_unread"]]
    yield "Left to read", unread
    if save["waiting_since"]:
        yield "Waiting since", moment(save["waiting_since"])
    if save["facts_written"] is not None:
        yield "Extractor", f"says that it wrote {counted(save['facts_written'], 'fact')}"
    least = "at least " if save["reason"] == "at_least" else ""
    yield "Live memories", least + number(save["memory_count"])
    yield from _key(marts, "memory_source", save["install_id"])


def _deliveries(marts: Marts, lane: str) -> Facts:
    rows = delivery.by_stack_and_lane(marts, lane)
    for at, row in enumerate(rows):
        offers = row["turns_offered"]
        offered = None if offers is None else f"offered on {counted(offers, 'turn')}"
        outcomes = [f"{row[c]:,} {word}" for c, word in delivery.OUTCOMES.values() if row[c]]
        calls = "calls unknown" if row["calls"] is None else counted(row["calls"], "call")
        counts = f"{calls}: {', '.join(outcomes)}" if outcomes else calls
        said = filter(None, [offered, delivery.OFFER_NOTES.get(row["offer_status"]), counts])
        yield "" if at else "Calls", f"{row['stack'] or 'no stack'}: {'; '.join(said)}"
    if rows and (turn := delivery.telling_turn(marts, lane)) and turn["has_dropped"]:
        yield "Last dropped", f"turn {turn['turn_id']}, at {moment(turn['called_at'])}"


def _calls(marts: Marts, calls: list[Row]) -> Facts:
    for at, call in enumerate(calls[:_MOST_CALLS]):
        yield "" if at else "Calls", f"{call['lane']}: {delivery.outcome(marts, call)}"
    if left_out := len(calls[_MOST_CALLS:]):
        yield "", f"and {counted(left_out, 'more call')}, in the lane_calls mart"


def _in_window(count: int | None, noun: str) -> str:
    return UNKNOWN if count is None else f"{counted(count, noun)} in the window"


def _key(marts: Marts, key: str, install: str | None) -> Facts:
    query = f"from provenance_keys where key = $key and {_OF_INSTALL}"
    for row in marts.rows(query, key=key, install=install):
        how = "declared" if row["declared_cut_at"] else "detected"
        cut = f", {how} at {moment(row['cut_at'])}" if row["cut_at"] else ""
        yield "Key", f"{key}: {row['label']}{cut}"


def _by_verdict(marts: Marts, title: str, topic: str, rows: Iterable[Row], column: str) -> Facts:
    names = defaultdict(list)
    for row in rows:
        names[marts.verdict(topic, row["status"], row["reason"])].append(row[column])
    unsure = marts.verdict(topic, "cant_tell").label
    for verdict in sorted(names, key=lambda verdict: verdict.table_row or 0):
        why = f". {verdict.meaning}" if verdict.label == unsure else ""
        yield title, f"{verdict.label}: {listed(names[verdict], 30)}{why}"
        title = ""
