"""The demo's log and receipts."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from random import Random
from typing import Any
from uuid import UUID

from lanewatch.demo.clock import AS_OF, DAY, MINUTE, SECOND, arrivals, text
from lanewatch.demo.schema import PRIVATE, Row, Tables
from lanewatch.demo.traffic import GATEWAY_LANES, HOOK_LANE, RECEIPT_LANES, Lane

# Receipts came first, then their turn ids, then their lanes, and the log last.
RECEIPTS_BORN = AS_OF - 45 * DAY
TURN_IDS_BORN = AS_OF - 44.5 * DAY
LANES_BORN = AS_OF - 37 * DAY
LOG_BORN = AS_OF - 30 * DAY
PAYLOADS_KEPT_SINCE = AS_OF - 14 * DAY
WEEK_START = AS_OF - 7 * DAY
LAST_START = AS_OF - 2 * MINUTE

GATEWAY_TURNS_A_DAY = 50
CAPTURE_TURNS_A_DAY = 3
HOOK_ROWS_A_WEEK = 270


@dataclass
class Turn:
    rng: Random
    at: datetime
    source: str
    events: list[Row] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.id = str(UUID(int=self.rng.getrandbits(128), version=4))
        self.conversation_id = f"{self.source}-{self.at:%m%d}-{self.at.hour // 6}"

    def log(self, kind: str, meta: dict[str, Any] | None = None, **columns: Any) -> None:
        at = self.at + len(self.events) * SECOND
        self.events.append(
            {
                "turn_id": self.id,
                "conversation_id": self.conversation_id,
                "seq": len(self.events) + (10 if kind == "turn/end" else 0),
                "at": text(at),
                "kind": kind,
                "chars": 0,
                "content_hash": f"{self.rng.getrandbits(64):016x}",
                "payload": f"{PRIVATE} {kind}" if at > PAYLOADS_KEPT_SINCE else None,
                "meta": json.dumps(meta) if meta else None,
                "source": self.source,
                **columns,
            }
        )

    def inject(self, lane: Lane, meta: dict[str, Any] | None = None, **columns: Any) -> None:
        size = {"chars": self.size_of(lane), "ms": self.rng.randrange(90)}
        self.log("inject", meta, lane=lane.name, trust=lane.trust, **(size | columns))

    def size_of(self, lane: Lane) -> int:
        return self.rng.randint(lane.fewest, lane.most)

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def receipt(self, lanes: list[Row] | None) -> Row:
        return {
            "conversation_id": self.conversation_id,
            "turn_id": self.id if self.at >= TURN_IDS_BORN else None,
            "at": text(self.at),
            "memories_used": 1,
            "memory_ids": json.dumps([f"{PRIVATE} recalled fact"]),
            "lanes": json.dumps(lanes) if lanes and self.at >= LANES_BORN else None,
        }


def turn_tables(rng: Random) -> Tables:
    gateway = [
        gateway_turn(rng, at)
        for at in arrivals(rng, RECEIPTS_BORN, LAST_START, 45 * GATEWAY_TURNS_A_DAY)
    ]
    receipts = [receipt for turn in gateway for receipt in receipts_of(turn)]

    # The gateway writes its batch when a turn ends, so this one has only the hook's row so far.
    in_flight = Turn(rng, AS_OF - 20 * SECOND, "gateway")
    in_flight.inject(HOOK_LANE, source="hook")
    receipts.append(in_flight.receipt(None))

    logged = [turn for turn in gateway if turn.at > LOG_BORN] + [in_flight]
    del logged[0].events[:4]  # Pruning goes by row, and cut the oldest turn in half.
    for event in logged[1].events:  # One release wrote its times in RFC 3339.
        event["at"] = event["at"].replace(" ", "T") + "Z"
    others = [*_hook_turns(rng, logged), *_capture_turns(rng)]
    turns = logged + [turn for turn in others if turn.at > logged[1].at]

    # Nothing in this table may reach a verdict: it would bring a dead lane to life.
    stale = Turn(rng, AS_OF - 3 * DAY, "gateway")
    stale.inject(Lane("lenses", "policy", 1.0, 300, 300))

    return {
        ("core", "turn_events"): _in_order_of_writing(turns),
        ("core", "turn_receipts"): receipts,
        ("gateway", "turn_events"): stale.events,
    }


def gateway_turn(rng: Random, at: datetime) -> Turn:
    turn = Turn(rng, at, "gateway")
    if turn.chance(0.06):
        turn.inject(HOOK_LANE, source="hook")
    turn.log("turn/start", {"headless": turn.chance(0.1)})
    turn.log("user/message", chars=turn.rng.randint(12, 900))
    for lane in GATEWAY_LANES:
        if turn.chance(lane.share):
            _inject_with_state(turn, lane)
    turn.log("request", provider="synthetic")
    if turn.chance(0.01):
        turn.log("request/retry", provider="synthetic")  # A kind that lanewatch does not know.
    turn.log("assistant/message", chars=turn.rng.randint(80, 4000), provider="synthetic")
    ending: dict[str, Any] = {"outcome": "ok", "derive": "match"}
    if turn.chance(0.02):
        ending |= {"derive": "unlogged", "unlogged_chars": turn.rng.randint(40, 600)}
    turn.log("turn/end", ending)
    if turn.chance(0.01):
        turn.log("turn/end", {"outcome": "error", "derive": "unknown", "error": f"{PRIVATE} trace"})
    return turn


def _inject_with_state(turn: Turn, lane: Lane) -> None:
    match lane.name:
        case "memory" if turn.chance(0.12):
            turn.inject(lane, {"state": "ran (no match)"}, chars=0)
        case "memory" if turn.chance(0.03):
            turn.inject(lane, {"state": "degraded (timeout)", "error": f"{PRIVATE} trace"}, chars=0)
        case "history" if turn.chance(0.04):
            turn.inject(lane, {"state": "evicted", "evicted_tok": turn.rng.randint(50, 900)})
        case "tool_results":
            for _ in range(turn.rng.randint(1, 2)):
                turn.log("tool/call")
                turn.log("tool/result")
                turn.inject(lane)
        case "turn_tag" | "instruction_riders":
            turn.inject(lane, {"slot": "none"})
        case "bootstrap":
            turn.inject(lane, payload=None, payload_ref="blob:bootstrap")
        case _:
            turn.inject(lane)


def receipts_of(turn: Turn) -> list[Row]:
    sizes = {event["lane"]: event["chars"] for event in turn.events if event["kind"] == "inject"}
    sizes |= {lane.name: turn.size_of(lane) for lane in RECEIPT_LANES if turn.chance(lane.share)}
    if turn.chance(0.015):  # The hook's text reached the turn, and its row did not.
        sizes.setdefault(HOOK_LANE.name, turn.size_of(HOOK_LANE))
    lanes = [{"lane": lane, "chars": chars} for lane, chars in sizes.items()]
    if turn.chance(0.01):
        lanes.append(lanes[0])
    if turn.chance(0.01):
        return [turn.receipt(lanes[:2]), turn.receipt(lanes[2:])]
    return [turn.receipt(lanes)]


def hook_turn(rng: Random, at: datetime) -> Turn:
    turn = Turn(rng, at, "hook")
    turn.log("turn/start")
    turn.inject(HOOK_LANE)
    turn.log("turn/end", {"outcome": "ok", "derive": "partial"})
    return turn


def _hook_turns(rng: Random, gateway: list[Turn]) -> list[Turn]:
    """The hook's own turns: as many as bring its rows in the last week to HOOK_ROWS_A_WEEK."""
    weekly = HOOK_ROWS_A_WEEK - sum(
        event["source"] == "hook" and event["at"] > text(WEEK_START)
        for turn in gateway
        for event in turn.events
    )
    times = arrivals(rng, LOG_BORN, WEEK_START - MINUTE, weekly * 23 // 7)
    times += arrivals(rng, WEEK_START + MINUTE, LAST_START, weekly)
    return [hook_turn(rng, at) for at in times]


def _capture_turns(rng: Random) -> list[Turn]:
    times = arrivals(rng, LOG_BORN, LAST_START, 30 * CAPTURE_TURNS_A_DAY)
    turns = [Turn(rng, at, "capture") for at in times]
    for turn in turns:
        for kind in ("turn/start", "user/message", "assistant/message", "turn/end"):
            turn.log(kind)
    return turns


def _in_order_of_writing(turns: list[Turn]) -> list[Row]:
    """The hook writes each row at once, and the others a whole turn at its end."""
    written = [
        (event["at"] if event["source"] == "hook" else text(turn.at + MINUTE), event)
        for turn in turns
        for event in turn.events
    ]
    return [event for _, event in sorted(written, key=lambda pair: pair[0])]
