"""A value of a recognised column is stored only once something shows it to be a name."""

import json

import pytest

from lanewatch.inputs.load.names import stand_in, without_secret
from lanewatch.inputs.load.old_history import ask_for_clearing
from support.loading import execute, write_store

TITLE, CLIENT = "SECRET plan for the divorce", "Claude Desktop"
KEYS = [
    *("sk-proj-SECRETa1b2c3d4", "key sk-SECRET0123456789abcdef", "ghp_SECRET0123456789abcdef"),
    *("AKIASECRET0123456789", "xoxb-12-SECRET", "Bearer SECRET0123456789", "db?password=SECRET"),
    *("postgres://app:SECRET@db/app", "eyJSECRETabc123.eyJzdWIi.c2ln"),
]


def stored(loader):
    tables = loader.rows("select schema_name, table_name from duckdb_tables()")
    return str([loader.rows(f"from {schema}.{table}") for schema, table in tables])


def log(loader, *sightings, column="source", kind="sqlite"):
    """Each sighting is a value, a conversation and a day. Gives the values that are kept."""
    rows = [
        {"id": n, "at": f"2026-01-0{day} 10:00:{n:02}", "lane": "a", "turn_id": f"t{n}"}
        | {"conversation_id": conversation, column: value}
        for n, (value, conversation, day) in enumerate(sightings, 1)
    ]
    write_store(loader.store, kind, {"events": rows})
    return loader.load(events={}).column(f"select {column} from raw.events order by at_utc")


@pytest.mark.parametrize(
    ("value", "conversations", "days", "is_name"),
    [
        ("slack", "a", "1", True),
        ("capture:web", "a", "1", True),
        ("notes/divorce", "a", "1", False),
        ("2.14.1", "a", "1", True),
        ("4111111111111111", "a", "1", False),
        ("Diary", "ab", "12", False),
        ("gpt-4.1-mini", "abc", "111", True),
        ("gpt-4.1-mini", "aaa", "111", False),
        ("gpt-4.1-mini", "aaa", "123", True),
        ("therapy.md", "abcd", "1111", False),
        (CLIENT, "abc", "123", True),
        (CLIENT, "abcd", "1122", False),
        (CLIENT, "aabb", "1234", False),
    ],
)
def test_the_evidence_that_each_spelling_needs(loader, value, conversations, days, is_name):
    kept = log(loader, *((value, *each) for each in zip(conversations, days, strict=True)))
    assert set(kept) == {value if is_name else stand_in(value)}
    assert (value in stored(loader)) == is_name


@pytest.mark.parametrize("column", ["source", "stack", "kind", "version", "model"])
@pytest.mark.parametrize("kind", ["sqlite", "csv"])
def test_a_value_that_earns_its_evidence_later_is_named_in_old_rows_too(loader, column, kind):
    loader.con.execute("create table journal (topic text, subject text, detail text)")
    loader.journal = "journal"
    seen = [(CLIENT, f"c{day}", day) for day in (1, 2, 3, 4)]
    for _ in range(3):  # Reading the same rows again is no evidence.
        assert log(loader, *seen[:2], column=column, kind=kind) == [stand_in(CLIENT)] * 2
    loader.con.execute("insert into journal values ('r', $1 || '/a', $1)", [stand_in(CLIENT)])
    assert log(loader, *seen[:3], column=column, kind=kind) == [CLIENT] * 3
    assert loader.rows("select subject, detail from journal") == [(f"{CLIENT}/a", CLIENT)]
    assert log(loader, *seen, column=column, kind=kind) == [CLIENT] * 4


@pytest.mark.parametrize(("role", "column"), [("saves", "source"), ("memories", "kind")])
def test_where_titles_end_up_one_word_has_to_recur(loader, role, column):
    rows = [
        {"id": n, "save_id": n, "created_at": "2026-01-01 10:00:00", column: value}
        for n, value in enumerate(["divorce", "web", "web", "web"])
    ]
    write_store(loader.store, "sqlite", {role: rows})
    kept = loader.load(**{role: {}}).column(f"select {column} from raw.{role}")
    assert kept == [stand_in("divorce"), "web", "web", "web"]


def test_evidence_and_names_outlast_the_rows_that_gave_them(loader):
    for day in (1, 2, 3, 4):
        save = {"id": day, "saved_at": f"2026-01-0{day} 10:00:00", "source": CLIENT}
        write_store(loader.store, "sqlite", {"saves": [save]})
        [source] = loader.load(saves={}).column("select source from raw.saves")
        assert source == (CLIENT if day >= 3 else stand_in(CLIENT))


def test_a_declaration_names_a_value_that_the_store_has_pruned(loader):
    log(loader, (CLIENT, "a", 1), ("web", "b", 2))
    execute(loader.store, "delete from events where id = 1")
    loader.names = [CLIENT]
    assert loader.load(events={}).column("select source from raw.events") == [CLIENT, "web"]


def test_a_lane_a_mapped_kind_and_a_column_of_a_preset_need_no_evidence(loader):
    event = {"at": "2026-01-01 10:00:00", "lane": "Past notes", "kind": "Prompt Part"}
    save = {"id": 1, "saved_at": event["at"], "source": CLIENT}
    write_store(loader.store, "sqlite", {"events": [event], "saves": [save]})
    loader.load(events={"values": {"kind": {"inject": "prompt p*"}}}, saves={"is_preset": True})
    assert loader.rows("select lane, kind from raw.events") == [("Past notes", "Prompt Part")]
    assert loader.column("select source from raw.saves") == [CLIENT]


def test_a_kind_that_is_mapped_later_is_named_in_the_mirror(loader):
    assert log(loader, ("Prompt Part", "a", 1), column="kind") == [stand_in("Prompt Part")]
    loader.load(events={"values": {"kind": {"inject": "prompt part"}}})
    assert loader.column("select kind from raw.events") == ["Prompt Part"]


def test_no_credential_is_stored_however_often_it_is_seen(loader):
    columns = ("turn_id", "lane", "source", "model", "user")
    rows = [
        {"at": f"2026-01-0{day} 10:00:00", "conversation_id": day} | dict.fromkeys(columns, key)
        for key in KEYS
        for day in (1, 2, 3)
    ]
    rows += [row | {"source": "9f8eSECRET7d6c5b4a39281706f5e4d3"} for row in rows[:3]]
    write_store(loader.store, "sqlite", {"events": rows})
    loader.load(events={"slices": {"user": "user"}})
    assert "SECRET" not in stored(loader)
    kept = loader.rows("select distinct turn_id, lane, slices from raw.events")
    assert {(id, lane, json.loads(slices)["user"]) for id, lane, slices in kept} == {
        (stand_in(key, "secret"),) * 3 for key in KEYS
    }


@pytest.mark.parametrize(
    "id", ["task-0123456789abcdef0123", "9f8e7d6c5b4a39281706f5e4d3c2b1a0", "sk-support-agent"]
)
def test_an_id_is_no_credential(id):
    assert without_secret(id) == id


def test_a_recovered_history_loses_what_is_no_name(loader):
    log(loader, *((CLIENT, f"c{day}", day) for day in (1, 2, 3)))
    entries = [
        ("extraction_stalled", CLIENT, f"One from {CLIENT}."),
        ("no_evidence", "all stores", "Nothing."),
        ("extraction_stalled", TITLE, f"One from {TITLE}."),
        ("lane_dropped", "web/tool:cat /SECRET/a", "tool:cat /SECRET/a is lost."),
        ("lane_failing", "web/a", f"It began with {KEYS[0]}"),
    ]
    loader.con.execute("create table journal (topic text, subject text, detail text)")
    loader.con.executemany("insert into journal values (?, ?, ?)", entries)
    loader.journal = "journal"
    ask_for_clearing(loader.con)
    cleared = loader.load(events={}).rows("from journal order by rowid")
    assert cleared[:2] == entries[:2]
    assert [subject for _, subject, _ in cleared[2:]] == [
        *(stand_in(TITLE), f"web/tool:{stand_in('tool:cat /SECRET/a')}", "web/a")
    ]
    assert "SECRET" not in stored(loader)
