"""Empty SQLite stores in Vodou's layout, for the demo, the benchmark and the tests.

Tables, columns and indexes follow the public schema of VodouAI/OS. NOT NULL is left out, so that a
test names only the columns that it cares about.
"""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

Row = dict[str, Any]
Tables = Mapping[tuple[str, str], Sequence[Row]]  # by store and table

# Stands wherever a real install holds a person's text, so that a leak can be searched for.
PRIVATE = "SYNTHETIC-PRIVATE"

_EVENTS = """
    create table turn_events (
        id integer primary key autoincrement, turn_id text, conversation_id text, seq integer,
        at text, kind text, lane text, trust text, provider text, chars integer default 0,
        ms integer, content_hash text, payload text, payload_ref text, meta text,
        source text default 'gateway'
    );
"""

TABLES = {
    "core": f"""
        {_EVENTS}
        create table turn_receipts (
            id integer primary key autoincrement, conversation_id text, turn_id text, at text,
            memories_used integer default 0, memory_ids text, degraded text, lanes text
        );
        create table extraction_queue (
            source text, conversation_id text, span_start integer default 0,
            span_end integer default 0, state text default 'pending', attempts integer default 0,
            last_error text, facts_written integer default 0, created_at text, updated_at text,
            primary key (source, conversation_id)
        );
        create table metadata (key text primary key, value text);
    """,
    "memory": """
        create table memory_chunks (
            id text primary key, path text, text text, legacy_text text, hash text, model text,
            archived integer default 0, scope text default 'web', created_at datetime,
            pinned integer default 0, source_ref text, source_url text, invalid_at text
        );
        create virtual table memory_fts using fts5(path, text, content = 'memory_chunks');
    """,
    # The log once lived here too, and the old table was never dropped.
    "gateway": f"""
        {_EVENTS}
        create table gateway_conversations (
            id text primary key, title text, source text default 'web', sender_name text,
            created_at datetime, updated_at datetime, deleted_at text, source_url text
        );
        create table gateway_messages (
            id integer primary key autoincrement, conversation_id text, role text, content text,
            sender_label text, created_at datetime
        );
        create virtual table gateway_messages_fts using fts5(
            content, content = 'gateway_messages', content_rowid = 'id'
        );
    """,
}

INDEXES = {
    "core": """
        create unique index idx_turn_events_turn on turn_events (turn_id, seq);
        create index idx_turn_events_conv on turn_events (conversation_id, id);
        create index idx_turn_events_at on turn_events (at);
        create index idx_turn_receipts_conv on turn_receipts (conversation_id, at);
        create index idx_extraction_queue_state on extraction_queue (state);
    """,
    "gateway": """
        create index idx_gw_conv_source on gateway_conversations (source);
        create index idx_gw_messages_conv on gateway_messages (conversation_id);
        create index idx_gw_messages_role on gateway_messages (role);
    """,
}


class Stores(NamedTuple):
    core: Path
    memory: Path
    gateway: Path

    @classmethod
    def under(cls, root: Path) -> "Stores":
        console = root / "MCP-servers" / "Vodou-Console"
        return cls(root / "vodou-core.db", root / "memory.db", console / "gateway.db")


@contextmanager
def writing(store: Path) -> Iterator[sqlite3.Connection]:
    """One transaction on a synthetic store. It can be made again, so nothing waits for the disk."""
    with closing(sqlite3.connect(store)) as connection:
        connection.execute("pragma synchronous = off")
        with connection:
            yield connection


def create_stores(root: Path, *, indexed: bool = True) -> Stores:
    """Make the three stores under `root`, in WAL mode. A bulk load calls `index_stores` last."""
    stores = Stores.under(root)
    for name, store in stores._asdict().items():
        store.parent.mkdir(parents=True, exist_ok=True)
        with writing(store) as connection:
            connection.executescript(f"pragma journal_mode = wal; {TABLES[name]}")
    if indexed:
        index_stores(stores)
    return stores


def index_stores(stores: Stores) -> None:
    for name, script in INDEXES.items():
        with writing(getattr(stores, name)) as connection:
            connection.executescript(script)


def fill(stores: Stores, tables: Tables) -> None:
    """Insert rows in order. A column that only some rows name is NULL in the others."""
    for (name, table), rows in tables.items():
        columns = sorted(set().union(*rows))
        slots = ", ".join("?" * len(columns))
        with writing(getattr(stores, name)) as connection:
            connection.executemany(
                f"insert into {table} ({', '.join(columns)}) values ({slots})",
                (tuple(map(row.get, columns)) for row in rows),
            )
