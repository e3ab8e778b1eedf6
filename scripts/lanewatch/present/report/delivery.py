"""The calls of each stack and lane by what became of them, and one turn as an example."""

from typing import NamedTuple

from lanewatch.present import delivery
from lanewatch.present.marts import Marts, Row
from lanewatch.present.report import limits

_FILLS = {
    "dropped": "strong",
    "partly": "banded",
    "failed": "barred",
    "empty": "dotted",
    "reached": "solid",
    "cant_tell": "hatched",
}


class Outcome(NamedTuple):
    column: str
    word: str
    fill: str


class Delivery(NamedTuple):
    lanes: list[Row]
    left_out: int
    outcomes: dict[str, Outcome]
    turn: Row | None
    has_system_prompt: bool
    calls: list[Row]


def read(marts: Marts) -> Delivery | None:
    lanes = delivery.by_stack_and_lane(marts)
    if not lanes:
        return None
    gravest = sorted(
        range(len(lanes)),
        key=lambda at: [-(lanes[at][c] or 0) for c in ("dropped_calls", "failed_calls", "calls")],
    )
    shown = [lanes[at] for at in sorted(gravest[: limits.GRID_LANES])]
    turn = delivery.telling_turn(marts)
    calls = delivery.calls_of_turn(marts, turn["turn_id"]) if turn else []
    return Delivery(
        lanes=[row | {"note": delivery.OFFER_NOTES.get(row["offer_status"])} for row in shown],
        left_out=len(lanes) - len(shown),
        outcomes={name: Outcome(*delivery.OUTCOMES[name], fill) for name, fill in _FILLS.items()},
        turn=turn,
        has_system_prompt=bool(turn and delivery.has_system_prompt(marts, turn["turn_id"])),
        calls=[call | {"outcome": delivery.outcome(marts, call)} for call in calls],
    )
