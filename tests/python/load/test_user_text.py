"""Text that stands where a name, a state or a number should is left behind."""

import json
from uuid import UUID

from lanewatch.inputs.load.names import Names
from support.loading import execute, write_store

GARBLED, AT = "\ufffd", "2026-01-01 10:00:00"
NAMES = [
    *("tool:mcp__files__read", "/api/chat", "Claude Code (VS Code extension)", "AGENTS.md"),
    *("memory://notes", "@scope/agent@1.2.3", "claude-3@20240229", "MCP: search", "記憶", "=x"),
    "arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.anthropic.claude-sonnet-v2:0",
]
TEXTS = [
    *("TypeError: x is undefined", "Traceback (most recent call last)", "two\nlines", "x" * 129),
    *("https://example.invalid/?q=a", "www.example.invalid", "someone@example.invalid"),
    *("/home/someone/notes", "C:\\Users\\someone", "Scan 3.PDF", "具合が悪いです。"),
    "since May I think that my knee has got worse",
]


def stored(loader):
    tables = loader.column("select table_name from duckdb_tables()")
    return str([loader.rows(f"from raw.{table}") for table in tables])


def test_names_pass_and_texts_do_not_unless_declared():
    assert [Names([]).read(name) for name in NAMES] == NAMES
    assert {Names([]).read(text) for text in TEXTS} == {GARBLED}
    assert [Names(TEXTS).read(text) for text in TEXTS] == TEXTS


def test_a_name_has_one_spelling_in_every_input(loader):
    spellings = ["m\xe9mo 1\xa0", "me\u0301mo\xa01", "\tm\xe9mo 1\r", "\ufeffm\xe9mo 1\n"]
    tables = {
        "events": [{"at": AT, "lane": name} for name in spellings],
        "receipts": [{"at": AT, "lanes": json.dumps([name])} for name in spellings],
        "saves": [{"id": name, "saved_at": AT, "source": name} for name in spellings],
    }
    write_store(loader.store, "sqlite", tables)
    loader.load(events={}, receipts={}, saves={"is_preset": True})
    assert loader.column("select distinct lane from raw.events") == ["mémo 1"]
    assert loader.column("select distinct lanes from raw.receipts") == ['["mémo 1"]']
    assert loader.rows("select id, source from raw.saves") == [(id, "mémo 1") for id in spellings]


def test_no_column_keeps_a_text(loader):
    text = "Error: no match for SECRET"
    meta = json.dumps(dict.fromkeys(["stack", "state", "slot", "derive", "items"], text))
    event = dict.fromkeys(["at", "lane", "kind", "state", "chars", "truncated", "model"], text)
    tables = {
        "events": [event | {"meta": meta}],
        "receipts": [{"at": AT, "lanes": '["a", {"type": "file", "name": "SECRET.pdf"}]'}],
        "saves": [{"id": 1, "saved_at": AT, "source": "https://SECRET", "deleted_at": text}],
        "messages": [{"save_id": 1, "role": text}],
        "memories": [{"created_at": AT, "scope": text, "archived": text}],
    }
    write_store(loader.store, "sqlite", tables)
    loader.load(**{role: {} for role in tables})
    assert "secret" not in stored(loader).lower()
    kept = "select lane, state, meta_state, chars from raw.events"
    assert loader.rows(kept) == [(GARBLED, "error*", "error*", "a: a a a a")]
    assert loader.column("select lanes from raw.receipts") == ['["a",null]']


def test_a_state_is_kept_as_the_narrowest_value_that_has_a_meaning(loader):
    states = {"BOOM": "boom", "boom 2": "boom*", "boom: full x": "boom: full*", "fine": "(other)"}
    meanings = {"failed": ["boom*"], "evicted": "Boom: full*", "over_budget": ["boom"]}
    write_store(
        loader.store, "sqlite", {"events": [{"at": AT, "lane": 1, "state": s} for s in states]}
    )
    loader.load(events={"values": {"state": meanings}})
    assert loader.column("select state from raw.events") == list(states.values())


def test_the_overflow_of_a_csv_row_is_torn(loader):
    loader.store.mkdir()
    overflow = "Dear doctor\nsince SECRET, in 1999, SECRET\nSECRET too\na SECRET, b, SECRET, c\n"
    (loader.store / "events.csv").write_text(f"turn_id,at,lane,text\n1,{AT},a,{overflow}2,,b,\n")
    (loader.store / "messages.csv").write_text("save_id,role,text\ns 1,user,Hi\nmy SECRET, and\n")
    loader.load(events={}, messages={})
    assert "SECRET" not in stored(loader)
    assert loader.column("select turn_id from raw.events") == ["1", *[GARBLED] * 3, "2"]
    assert loader.rows("select save_id, is_garbled from raw.messages") == [
        ("s 1", False),
        (GARBLED, True),
    ]


def test_a_blob_of_16_bytes_is_a_uuid_only_as_an_id(loader):
    id = UUID("6f1c2a00-9b7e-4d3a-8c55-0e2f4b6a8d10")
    execute(loader.store, "create table saves (id, saved_at, source)")
    execute(loader.store, "insert into saves values (?1, 1, ?1)", [[id.bytes], [id.bytes[1:]]])
    found = loader.load(saves={}).rows("select id, source from raw.saves")
    assert found == [(str(id), GARBLED), (GARBLED, GARBLED)]
