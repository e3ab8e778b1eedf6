"""What becomes of each value."""

import json

import duckdb
import pytest

from lanewatch.inputs.load.shapes import MAX_JSON_BYTES, MAX_JSON_DEPTH
from support.loading import execute, write_store

GARBLED = "\ufffd"


def nested(depth):
    return "[" * depth + "]" * depth


def write_file(loader, name, content):
    loader.store.mkdir(exist_ok=True)
    (loader.store / name).write_bytes(content)
    return loader


def lanes(loader, **config):
    return loader.load(events=config).rows("select lane, is_garbled from raw.events")


def test_meta_gives_only_its_known_scalars(loader):
    loader.names = ['a "b" é']
    cases = {
        None: (None, False),
        "": (None, False),
        " \n": (None, False),
        "null": (None, False),
        "{}": (None, False),
        '{"stack": "a \\"b\\" \\u00e9"}': ('a "b" é', False),
        '{"stack": 12}': ("12", False),
        '{"stack": true}': ("true", False),
        '{"stack": null}': (None, False),
        '{"stack": {"error": "text"}}': (None, False),
        '{"stack": ["text"]}': (None, False),
        '{"stack": "a\\u0000"}': (GARBLED, False),
        '{"stack": "a"': (None, True),
        '["stack"]': (None, True),
        '"text"': (None, True),
        f'{{"stack": "a", "x": {nested(MAX_JSON_DEPTH - 1)}, "y": []}}': ("a", False),
        f'{{"stack": "a", "x": {nested(MAX_JSON_DEPTH)}}}': (None, True),
        f'{{"stack": "a", "x": {nested(200_000)}}}': (None, True),
        json.dumps({"stack": "a", "x": '"[' * 1_000}): ("a", False),
        json.dumps({"stack": "a", "x": "x" * MAX_JSON_BYTES}): (None, True),
    }
    rows = [{"lane": "a", "at": "1", "meta": meta} for meta in cases]
    write_store(loader.store, "sqlite", {"events": rows})
    found = loader.load(events={}).rows("select meta_stack, meta_is_torn from raw.events")
    assert found == list(cases.values())


def test_receipt_lanes_become_names_only(loader):
    cases = {
        None: None,
        "": "",
        "null": None,
        " [ ] ": "[]",
        '["a", "é\\""]': '["a","é\\""]',
        '[{"lane": "a", "items": ["text"]}, {"lane": "\\u00e9"}]': '["a","é"]',
        '[{"lane": "a", "name": "b"}, {"name": "c"}, {"lane": 1, "name": "d"}]': '["a","c","d"]',
        '[{"lane": "a"}, null]': '["a",null]',
        '[{"lane": {"text": "x"}}, {"lane": "a"}]': '[null,"a"]',
        '[1, ["text"], {"text": "x"}]': "[null,null,null]",
        '[{"lane": "a"}': GARBLED,
        '{"lane": "a"}': GARBLED,
        '"a"': GARBLED,
        '"[{\\"lane\\": \\"a\\"}]"': GARBLED,
        nested(MAX_JSON_DEPTH + 1): GARBLED,
        json.dumps(["a" * MAX_JSON_BYTES]): GARBLED,
    }
    write_store(loader.store, "sqlite", {"receipts": [{"at": "1", "lanes": x} for x in cases]})
    assert loader.load(receipts={}).column("select lanes from raw.receipts") == list(cases.values())


def test_sqlite_values_of_any_type_become_text(loader):
    cases = {
        "null": (None, False),
        "''": ("", False),
        "1766660000123456789": ("1766660000123456789", False),
        "1766660000.123456": ("1766660000.123456", False),
        "2.0": ("2.0", False),
        "x'c3a9'": ("é", False),
        "x'61ff'": (GARBLED, True),
        "cast(x'61ff' as text)": (GARBLED, True),
        "'a' || char(0) || 'b'": (GARBLED, True),
    }
    values = ", ".join(f"({sql}, 1)" for sql in cases)
    execute(loader.store, f"create table events (lane, at); insert into events values {values}")
    assert lanes(loader) == list(cases.values())


@pytest.mark.parametrize("config", [{}, {"query": "select * from memories"}])
def test_a_column_that_starts_with_many_nulls_is_text(loader, config):
    execute(
        loader.store,
        """
        create table memories as
        with recursive counter (n) as (select 1 union all select n + 1 from counter where n < 70000)
        select n as created_at, case when n = 70000 then 'save' end as source_ref from counter
        """,
    )
    counts = "select count(distinct created_at), count(*), max(save_id) from raw.memories"
    assert loader.load(memories=config).rows(counts) == [(70_000, 70_000, "save")]


@pytest.mark.parametrize("is_parquet", [False, True])
def test_typed_values_become_their_natural_text(loader, is_parquet):
    cases = {
        "timestamptz '2026-01-02 03:04:05+02'": "2026-01-02 01:04:05+00",
        "timestamp_ns '2026-01-02 03:04:05.123456789'": "2026-01-02 03:04:05.123456789",
        "date '2026-01-02'": "2026-01-02",
        "true": "true",
        "['a', 'b']": '["a","b"]',
        "{'state': 'a'}": '{"state":"a"}',
        "map {'state': 'a'}": '{"state":"a"}',
        "null::varchar[]": None,
        "'é'::varchar": "é",
        "encode('é')": "é",
        "'a\\xFF'::blob": GARBLED,
        "'a' || chr(0)": GARBLED,
    }
    query = "select " + ", ".join(f"{sql} as c{index}" for index, sql in enumerate(cases))
    if is_parquet:
        loader.store.mkdir()
        duckdb.sql(query).write_parquet(str(loader.store / "messages.parquet"))
    else:
        with duckdb.connect(loader.store) as db:
            db.execute(f"create table messages as {query}")
    for index, expected in enumerate(cases.values()):
        loader.load(messages={"columns": {"save_id": f"c{index}"}})
        assert loader.column("select save_id from raw.messages") == [expected]


def test_a_torn_json_line_is_a_garbled_row_that_no_filter_drops(loader):
    content = b'{"lane": "a", "at": 1}\n{"lane": "b", "a\n\n[1]\n{"lane": "c", "at": 2}\n'
    write_file(loader, "events.jsonl", content)
    expected = [("a", False), (GARBLED, True), (GARBLED, True)]
    assert lanes(loader, where='cast("at" as integer) = 1') == expected
    assert loader.rows('select "at", turn_id from raw.events')[1] == (GARBLED, None)


@pytest.mark.parametrize(
    ("last", "expected"), [(b'{"lane": "b", "a', "a"), (b'{"lane": "b", "at": 2}', "ab")]
)
def test_a_last_json_line_is_read_once_it_is_whole(loader, last, expected):
    write_file(loader, "events.jsonl", b'{"lane": "a", "at": 1}\n' + last)
    assert lanes(loader) == [(lane, False) for lane in expected]


def test_json_keys_may_come_late_and_in_another_case(loader):
    late = b'{"LANE": "b", "at": 1.50, "meta": {"stack": "x", "ms": 0.5}}\n'
    write_file(loader, "events.jsonl", b'{"lane": "a", "at": 1}\n' * 20_000 + late)
    found = loader.load(events={}).rows('select lane, "at", meta_stack from raw.events')
    assert found[-2:] == [("a", "1", None), ("b", "1.5", "x")]


def test_bad_characters_garble_only_a_json_value_that_is_read(loader):
    lines = [
        b'"a", "body": "\xff\\ud800"',
        b'"\xc3\xa9"',
        b'"a\xff"',
        b'"a\\u0000"',
        b'"a\\ud800"',
        b'""',
    ]
    write_file(loader, "events.jsonl", b"".join(b'{"at": 1, "lane": %s}\n' % x for x in lines))
    assert lanes(loader) == [("a", False), ("é", False), *[(GARBLED, True)] * 3, ("", False)]


def test_a_csv_row_with_too_many_cells_is_garbled(loader):
    write_file(
        loader, "events.csv", b"at,lane\n1,\xc3\xa9,,\n2,b,c\n3,\n2026-01-04\n5,a\xff\n6,a\0b\n"
    )
    assert lanes(loader) == [
        ("é", False),
        (GARBLED, True),
        (None, False),
        (None, False),
        (GARBLED, True),
        (GARBLED, True),
    ]


def test_a_whole_number_in_a_file_is_a_position(loader):
    write_file(loader, "events.csv", b"id,at,lane\n2,1,a\n3.0,1,a\n3.5,1,a\n04,1,a\n")
    found = loader.load(events={}).rows("select position, id from raw.events")
    assert found == [(2, None), (3, None), (None, "3.5"), (None, "04")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_csv_file_as_a_spreadsheet_saves_it(loader, encoding):
    text = "Export;\r\n\r\n Lane ;AT\r\nmémoire;1\r\n;\r\n Lane ;AT\r\nb;2\r\n"
    write_file(loader, "Events.CSV", text.encode(encoding))
    assert lanes(loader) == [("mémoire", False), ("b", False)]


@pytest.mark.parametrize("name", ["events.csv", "events.jsonl"])
def test_an_empty_file_has_no_columns(loader, name):
    assert lanes(write_file(loader, name, b"")) == []
    assert loader.column("select status from raw.inputs")[0] == "column_missing"
