"""Which tables and columns are read, and what is recorded about them."""

import pytest

from lanewatch.errors import LanewatchError
from lanewatch.project.package import macro_value
from support.loading import KINDS, Loader, execute, write_store

ROLES = list(macro_value("input_roles"))
CANARY = "canary-private-words"
META = f'{{"state": "evicted", "evicted_tok": 7, "error": "{CANARY}"}}'
LANES = f'[{{"lane": "memory", "items": ["{CANARY}"]}}]'
TABLES = {
    "Turn_Events": [
        {"id": 1, "Lane": 'a,"b"\n{{ é }}', " at ": "1", "chars": 0, "meta": META, "body": CANARY},
        {"id": 2, "Lane": None, " at ": "2", "chars": None, "meta": META[:-1], "body": CANARY},
    ],
    "receipts": [{"created_at": "1", "lanes": LANES}, {"created_at": "2", "lanes": LANES[:-1]}],
    "saves": [{"id": "s", "saved_at": "1", "title": CANARY}],
    "watermark": [{"value": 1_766_660_000_123_456_789}],
    "messages": [{"id": 4, "save_id": "s", "content": CANARY}],
    "extractions": [{"save_id": "s", "status": "done", "last_error": CANARY}],
    "memories": [{"created_at": "1", "source_ref": "s", "text": CANARY}],
    "writes": [{"created_at": "1", "text": CANARY}],
    "trace_turns": [{"turn_id": "t", "started_at": "1", "prompt": CANARY}],
    "trace_model_calls": [{"turn_id": "t", "model_call_id": "m", "called_at": "1"}],
    "trace_calls": [
        {"turn_id": "t", "call_id": "c", "lane": "a", "called_at": "1", "chars": CANARY}
    ],
    "trace_offers": [{"turn_id": "t", "lane": "a", "is_offered": CANARY}],
    "trace_aspects": [{"turn_id": "t", "aspect": "prompts", "seen_at": "1", "spans": CANARY}],
    "trace_matches": [{"turn_id": "t", "call_id": "c", "item": 1}],
}
EVERYTHING = {role: {} for role in ROLES} | {
    "messages": {"columns": {"is_readable": {"sql": "length(content)", "needs": ["content"]}}},
    "memory_writes": {"table": "writes"},
}
SOME_KINDS = ("sqlite", "duckdb", "csv")
EVENTS = [
    {"id": 1, "lane": "a", "at": "1", "tenant": "x"},
    {"id": 2, "lane": "b", "at": "2", "tenant": "y"},
]


def status(loader, role):
    return loader.rows(
        f"select status, present_columns, missing_columns from raw.inputs where input = '{role}'"
    )[0]


@pytest.mark.parametrize("kind", KINDS[1:])
def test_every_kind_of_store_gives_the_tables_of_sqlite(loader, tmp_path_factory, kind):
    other = Loader(tmp_path_factory.mktemp(kind))
    loader.names = other.names = ['a,"b"\n{{ é }}']
    write_store(loader.store, "sqlite", TABLES)
    write_store(other.store, kind, TABLES)
    loader.load(**EVERYTHING)
    other.load(**EVERYTHING)
    for role in ROLES:
        rows = f"select columns(lambda name: name <> 'page') from raw.{role}"
        assert other.rows(rows) == loader.rows(rows) != []
        assert status(other, role) == status(loader, role)
    assert other.column("select lane from raw.events") == ['a,"b"\n{{ é }}', None]
    assert other.column("select last_id from raw.watermark") == ["1766660000123456789"]


@pytest.mark.parametrize("kind", KINDS)
def test_no_user_text_reaches_the_working_file(tmp_path, kind):
    (tmp_path / "state").mkdir()
    loader = Loader(tmp_path, tmp_path / "state" / "work.duckdb")
    loader.con.execute("set force_compression = 'uncompressed'")
    write_store(loader.store, kind, TABLES)
    loader.load(**EVERYTHING).load(**EVERYTHING)
    written = b"".join(file.read_bytes() for file in (tmp_path / "state").iterdir())
    loader.con.close()
    written += (tmp_path / "state" / "work.duckdb").read_bytes()
    assert b"evicted" in written
    assert b'["memory"]' in written
    assert CANARY.encode() not in written


def test_every_relation_exists_when_nothing_is_configured(loader):
    loader.load()
    for role, definition in macro_value("input_roles").items():
        expected = dict.fromkeys(definition["columns"], "VARCHAR") | {"is_garbled": "BOOLEAN"}
        expected |= {
            f"{c}_utc": "TIMESTAMP" for c in macro_value("column_forms")["time"] if c in expected
        }
        if role == "events":
            del expected["meta"]
            expected |= {f"meta_{key}": "VARCHAR" for key in macro_value("meta_keys")}
            expected |= {"meta_is_torn": "BOOLEAN", "position": "BIGINT", "is_gone": "BOOLEAN"}
        else:
            expected["page"] = "BIGINT"
        if role in ("events", "saves", "memories", "trace_turns"):
            expected["slices"] = "VARCHAR"
        assert dict(row[:2] for row in loader.rows(f"describe raw.{role}")) == expected
        assert loader.rows(f"from raw.{role}") == []
        assert status(loader, role)[0] == "not_configured"


def test_a_missing_store_is_recorded(loader):
    loader.load(events={})
    assert status(loader, "events")[0] == "store_missing"
    write_store(loader.store, "sqlite", {"events": EVENTS})
    assert status(loader.load(events={}), "events")[0] == "loaded"


@pytest.mark.parametrize("kind", SOME_KINDS)
@pytest.mark.parametrize("config", [{}, {"table": "absent"}, {"query": "select * from absent"}])
def test_a_missing_table_is_recorded(loader, kind, config):
    write_store(loader.store, kind, {"events": EVENTS})
    assert status(loader.load(saves=config), "saves")[0] == "table_missing"


def test_a_missing_required_column_empties_the_role(loader):
    write_store(loader.store, "sqlite", {"saves": [{"id": 1, "saved_at": "1"}]})
    assert loader.load(saves={}).rows("select id from raw.saves") == [("1",)]
    loader.load(saves={"columns": {"saved_at": "ts", "source": None}})
    assert status(loader, "saves") == ("column_missing", "id", "saved_at,processed_at,deleted_at")
    assert loader.rows("from raw.saves") == []


@pytest.mark.parametrize(("needed", "expected"), [("TENANT", "X"), ("absent", None)])
def test_an_expression_is_null_without_what_it_needs(loader, needed, expected):
    write_store(loader.store, "sqlite", {"events": EVENTS[:1]})
    loader.names = ["X"]
    loader.load(events={"columns": {"source": {"sql": f"upper({needed})", "needs": [needed]}}})
    assert loader.column("select source from raw.events") == [expected]
    assert ("source" in status(loader, "events")[2]) == (expected is None)


@pytest.mark.parametrize(
    ("tables", "setting", "choice"),
    [
        ({"events": EVENTS, "turn_events": EVENTS}, "events.table", {"table": "events"}),
        (
            {"events": [row | {"created_at": "0"} for row in EVENTS]},
            "events.columns.at",
            {"columns": {"at": "AT"}},
        ),
    ],
)
def test_two_candidates_need_a_mapping(loader, tables, setting, choice):
    write_store(loader.store, "sqlite", tables)
    with pytest.raises(LanewatchError, match=f"lanewatch_inputs.{setting}"):
        loader.load(events={})
    assert loader.load(events=choice).column('select "at" from raw.events') == ["1", "2"]


def test_a_doubled_csv_column_is_refused_only_if_it_is_used(loader):
    loader.store.mkdir()
    (loader.store / "events.csv").write_text("lane,at,note,note\na,1,x,y\n")
    assert loader.load(events={}).column("select lane from raw.events") == ["a"]
    with pytest.raises(LanewatchError, match="'note' and 'note'"):
        loader.load(events={"columns": {"source": "note"}})


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "config",
    [
        {"where": "tenant = 'y' or tenant = 'z' -- ours"},
        {"where": "tenant in (select name from ours)"},
        {"query": "select e.* from events e join events f using (id), ours where e.tenant = name;"},
    ],
    ids=["where", "subquery", "query"],
)
def test_filters_and_queries_run_in_the_store(loader, kind, config):
    write_store(loader.store, kind, {"events": EVENTS, "ours": [{"name": "y"}]})
    assert loader.load(events=config).rows("select lane, position from raw.events") == [("b", 2)]


@pytest.mark.parametrize("kind", SOME_KINDS)
@pytest.mark.parametrize(
    "config",
    [
        {"where": "absent = 1"},
        {"query": "selec 1"},
        {"query": "delete from events"},
        {"where": "json_extract('{}', '$[' || tenant) = json(tenant)"},
    ],
)
def test_bad_sql_names_its_setting_and_quotes_no_value(loader, kind, config):
    write_store(loader.store, kind, {"events": [EVENTS[0] | {"tenant": CANARY}]})
    with pytest.raises(LanewatchError, match=r"lanewatch_inputs\.events") as raised:
        loader.load(events=config)
    assert CANARY not in str(raised.value)


@pytest.mark.parametrize(
    ("definition", "position", "id"),
    [
        ("table events (id integer primary key, lane, at)", 7, None),
        ("table events (id integer primary key, lane, at) without rowid", 7, None),
        ("table events (id text primary key, lane, at)", 1, "7"),
        ("table events (id text primary key, lane, at) without rowid", 7, None),
        ("table events (id, lane, at, rowid default 'shadow')", 1, "7"),
    ],
)
def test_position_is_the_rowid_or_else_an_integer_id(loader, definition, position, id):
    execute(loader.store, f"create {definition}; insert into events (id, lane, at) select 7, 1, 1")
    assert loader.load(events={}).rows("select position, id from raw.events") == [(position, id)]
