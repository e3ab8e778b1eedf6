"""Write a period's saves, their messages, their read markers and their memories in bulk."""

import sqlite3
from collections.abc import Iterator
from datetime import datetime
from itertools import cycle
from random import Random

from lanewatch.demo.clock import MINUTE, arrivals, text
from lanewatch.demo.schema import PRIVATE
from lanewatch.demo.traffic import SITES

SAVES_PER_EVENT = 0.01
MOST_EXCHANGES = 9  # From 1, for a mean of 10 messages.
MOST_FACTS = 8  # From 0, for a mean of 4 memories.

SCRATCH = f"""
    create temp table saves (id, source, scope, at, first_message, messages, facts, has_key);
    create temp table numbers (n integer primary key);
    with recursive up (n) as (select 0 union all select n + 1 from up limit {2 * MOST_EXCHANGES})
    insert into numbers select n from up;
"""
STATEMENTS = (
    """
    insert into gateway_conversations (id, title, source, created_at, updated_at, source_url)
    select id, :private || ' title', source, at, at, 'https://chat.example/' || :private from saves
    """,
    """
    insert into gateway_messages (id, conversation_id, role, content, created_at)
    select
        first_message + n, id, case n % 2 when 0 then 'user' else 'assistant' end,
        :private || printf(' %.*c', 80 + n % 2 * 400, 'x'), at
    from saves cross join numbers on n < messages
    """,
    """
    insert into extraction_queue (
        source, conversation_id, span_start, span_end, state, facts_written, created_at, updated_at
    )
    select scope, id, first_message, first_message + messages - 1, 'done', facts, at, at from saves
    """,
    """
    insert or replace into metadata (key, value)
    select 'gateway_memory_last_id', coalesce(max(id), 0) from gateway_messages
    """,
    """
    insert into memory_chunks (id, path, text, hash, model, scope, created_at, source_ref)
    select
        printf('%024x', first_message * 16 + n), 'memory/' || date(at) || '.md',
        :private || printf(' %.*c', 140, 'x'), printf('%064x', first_message * 16 + n),
        'synthetic', scope, at, case when has_key then id end
    from saves cross join numbers on n < facts
    """,
)


def write_captures(
    stores: sqlite3.Connection, start: datetime, end: datetime, events: int, key_born: datetime
) -> None:
    """Write the saves that go with `events` events. `stores` has all three stores attached."""
    rng = Random(text(start))
    times = arrivals(rng, start, end - MINUTE, round(events * SAVES_PER_EVENT))
    (last_message,) = stores.execute("select coalesce(max(id), 0) from gateway_messages").fetchone()
    stores.executescript(SCRATCH)
    stores.executemany(
        "insert into saves values (?, ?, ?, ?, ?, ?, ?, ?)",
        _saves(rng, times, last_message + 1, key_born),
    )
    for statement in STATEMENTS:
        stores.execute(statement, {"private": PRIVATE})


def _saves(
    rng: Random, times: list[datetime], first_message: int, key_born: datetime
) -> Iterator[tuple[str, str, str, str, int, int, int, bool]]:
    for at, site in zip(times, cycle(SITES)):
        save_id = f"{site.prefix}:{rng.getrandbits(96):024x}"
        messages, facts = 2 * rng.randint(1, MOST_EXCHANGES), rng.randint(0, MOST_FACTS)
        has_key = at >= key_born
        yield save_id, site.source, site.scope, text(at), first_message, messages, facts, has_key
        first_message += messages
