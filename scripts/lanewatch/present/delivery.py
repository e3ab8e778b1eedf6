"""What tools, retrievers and memories fetched, and how much of it reached the model."""

from lanewatch.present.marts import Marts, Row

# Each `delivery`, the column of lane_delivery that counts it, and a word for it.
OUTCOMES = {
    "dropped": ("dropped_calls", "dropped"),
    "partly": ("partly_calls", "partly delivered"),
    "failed": ("failed_calls", "failed"),
    "empty": ("empty_calls", "empty"),
    "reached": ("reached_calls", "delivered"),
    "cant_tell": ("unknown_calls", "can't tell"),
}
# What an `offer_status` adds to the counts.
OFFER_NOTES = {
    "withdrawn": "no longer offered",
    "unavailable": "signed out or not started",
    "uninstrumented": "asked for, with no span",
}


def by_stack_and_lane(marts: Marts, lane: str | None = None) -> list[Row]:
    """Those that lose most come first in each stack."""
    return marts.rows(
        """
        from lane_delivery where coalesce(lane = $lane, true)
        order by stack, dropped_calls desc, failed_calls desc, calls desc, lane
        """,
        lane=lane,
    )


def calls_of_turn(marts: Marts, turn: str) -> list[Row]:
    return marts.rows("from lane_calls where turn_id = $turn order by called_at, lane", turn=turn)


def telling_turn(marts: Marts, lane: str | None = None) -> Row | None:
    """The newest turn that lost a result, or else one that shows the most lanes."""
    turns = marts.rows(
        """
        select
            turn_id, min(stack) as stack, min(called_at) as called_at,
            bool_or(delivery = 'dropped') as has_dropped
        from lane_calls where turn_id is not null and coalesce(lane = $lane, true)
        group by turn_id
        order by
            has_dropped desc, case when not has_dropped then count(distinct lane) end desc,
            called_at desc, turn_id
        limit 1
        """,
        lane=lane,
    )
    return next(iter(turns), None)


def has_system_prompt(marts: Marts, turn: str) -> bool:
    query = "from turn_lanes where turn_id = $turn and lane = 'system' and status = 'present'"
    return bool(marts.rows(query, turn=turn))


def outcome(marts: Marts, call: Row) -> str:
    """What became of one call, with its counts and its reason where they say more."""
    said = OUTCOMES[call["delivery"]][1]
    fetched, delivered = call["items_fetched"], call["items_delivered"]
    if fetched and fetched > 1 and delivered is not None:
        said += f" ({delivered:,} of {fetched:,} items arrived)"
    if call["reason"]:
        said += f". {marts.verdict('delivery', call['delivery'], call['reason']).meaning}"
    return said
