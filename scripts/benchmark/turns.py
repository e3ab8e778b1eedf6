"""Write a period's log and receipts in bulk.

Each turn copies a shape from a pool of the demo's turns, so SQLite makes the rows in one join.
"""

import sqlite3
from collections.abc import Iterator
from datetime import datetime
from random import Random
from uuid import UUID

from lanewatch.demo.clock import AS_OF, DAY, MINUTE, arrivals, text
from lanewatch.demo.turns import Turn, gateway_turn, hook_turn, receipts_of

RECEIPTS_PER_EVENT = 0.07
GATEWAY_SHAPES = 5000
TURNS_PER_CONVERSATION = 8
PAYLOAD_DAYS = 14

SCRATCH = """
    create temp table turns (shape, turn_id, conversation_id, at, digest);
    create temp table shape_events (
        shape, seq, second, kind, lane, trust, provider, chars, ms, content_hash, payload,
        payload_ref, meta, source, primary key (shape, seq)
    ) without rowid;
    create temp table shape_receipts (
        shape, position, memories_used, memory_ids, lanes, primary key (shape, position)
    ) without rowid;
"""
# A cross join keeps its left table outermost, so the rows come out turn by turn.
EVENTS = """
    insert into turn_events (
        turn_id, conversation_id, seq, at, kind, lane, trust, provider, chars, ms, content_hash,
        payload, payload_ref, meta, source
    )
    select
        turn_id, conversation_id, seq, datetime(at, second || ' seconds'), kind, lane,
        trust, provider, chars, ms, content_hash || digest,
        case when at > :payloads_since then payload || ' ' || digest end, payload_ref, meta, source
    from turns cross join shape_events using (shape)
"""
RECEIPTS = """
    insert into turn_receipts (conversation_id, turn_id, at, memories_used, memory_ids, lanes)
    select conversation_id, turn_id, at, memories_used, memory_ids, lanes
    from turns cross join shape_receipts using (shape)
"""


def write_turns(core: sqlite3.Connection, start: datetime, end: datetime, events: int) -> None:
    """Write about `events` events, and their receipts."""
    pool = Random(0)  # The same shapes in every period keep each lane's rate steady.
    gateway = [gateway_turn(pool, AS_OF) for _ in range(GATEWAY_SHAPES)]
    hook = [hook_turn(pool, AS_OF) for _ in range(GATEWAY_SHAPES // 10)]
    core.executescript(SCRATCH)
    for shape, turn in enumerate(gateway + hook):
        _add_shape(core, shape, turn)

    # The gateway's turns give the receipts, and the hook's make up the rest of the events.
    (receipts_each,) = core.execute(
        "select count(*) * 1.0 / count(distinct shape) from shape_receipts"
    ).fetchone()
    gateway_turns = events * RECEIPTS_PER_EVENT / receipts_each
    hook_turns = (events - gateway_turns * _mean_events(gateway)) / _mean_events(hook)

    rng = Random(text(start))
    times = arrivals(rng, start, end - MINUTE, round(gateway_turns + hook_turns))
    weights = [gateway_turns / len(gateway)] * len(gateway) + [hook_turns / len(hook)] * len(hook)
    shapes = rng.choices(range(len(weights)), weights, k=len(times))
    core.executemany("insert into turns values (?, ?, ?, ?, ?)", _turns(rng, times, shapes))
    core.execute(EVENTS, {"payloads_since": text(end - PAYLOAD_DAYS * DAY)})
    core.execute(RECEIPTS)


def _mean_events(turns: list[Turn]) -> float:
    return sum(len(turn.events) for turn in turns) / len(turns)


def _add_shape(core: sqlite3.Connection, shape: int, turn: Turn) -> None:
    unset = dict.fromkeys(["lane", "trust", "provider", "ms", "payload_ref"])
    core.executemany(
        """insert into shape_events values (
            :shape, :seq, :second, :kind, :lane, :trust, :provider, :chars, :ms, :content_hash,
            :payload, :payload_ref, :meta, :source
        )""",
        [{**unset, **row, "shape": shape, "second": n} for n, row in enumerate(turn.events)],
    )
    if turn.source == "gateway":
        core.executemany(
            "insert into shape_receipts values (:shape, :n, :memories_used, :memory_ids, :lanes)",
            [{**row, "shape": shape, "n": n} for n, row in enumerate(receipts_of(turn))],
        )


def _turns(
    rng: Random, times: list[datetime], shapes: list[int]
) -> Iterator[tuple[int, str, str, str, str]]:
    for number, (at, shape) in enumerate(zip(times, shapes, strict=True)):
        if number % TURNS_PER_CONVERSATION == 0:
            conversation_id = f"conv-{rng.getrandbits(64):016x}"
        turn_id = str(UUID(int=rng.getrandbits(128), version=4))
        yield shape, turn_id, conversation_id, text(at), f"{rng.getrandbits(192):048x}"
