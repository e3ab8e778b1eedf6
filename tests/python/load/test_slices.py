"""Slices, and the columns that only add detail, from the store to the turns."""

import json

import duckdb
import pytest

from lanewatch.errors import LanewatchError
from support.builds import build
from support.loading import KINDS, execute, write_store
from support.projects import init, warehouse_project
from support.replay import ProjectReplay

ODD = "a.b/c~'s"
AT = "2026-03-01 10:00:00"


def event(number, turn, workspace, odd=None):
    row = {"id": number, "turn_id": turn, "lane": "memory", "at": AT, "session_id": f"c-{turn}"}
    return row | {"tokens": 5, "Workspace": workspace, ODD: odd, "region": "eu"}


TABLES = {
    "events": [
        event(1, "t1", " acme ", "x"),
        event(2, "t1", None),
        event(3, "t2", "please tell my landlord that the rent will be late"),
        event(4, "t3", ""),
        event(5, "t4", 'zoë "z"'),
        event(6, "t4", None, "y"),
    ],
    "saves": [{"id": "s", "saved_at": AT, "chunk_count": 7, "workspace": "acme"}],
    "memories": [{"created_at": AT, "save_id": "s", "kind": "user:fact"}],
}
TURNS = [
    ("t1", "c-t1", {ODD: "x", "workspace": "acme"}),
    ("t2", "c-t2", {"workspace": "(unreadable)"}),
    ("t3", "c-t3", None),
    ("t4", "c-t4", {ODD: "y", "workspace": 'zoë "z"'}),
]


def parsed(rows):
    return [(*row[:-1], row[-1] and json.loads(row[-1])) for row in rows]


def assert_staged(rows):
    turns = "select turn_id, conversation_id, slices from int_lanewatch__turns order by 1"
    assert parsed(rows(turns)) == TURNS
    assert rows("select sum(tokens), count(slices) from int_lanewatch__event_days") == [(30, 4)]
    saves = rows("select size, slices from stg_lanewatch__saves")
    assert parsed(saves) == [(7, {"workspace": "acme"})]
    assert rows("select kind, slices from stg_lanewatch__memories") == [("user:fact", None)]


@pytest.mark.parametrize("kind", KINDS)
def test_only_the_slices_that_were_asked_for_are_copied(loader, kind):
    write_store(loader.store, kind, {"events": TABLES["events"][:4]})
    assert loader.load(events={}).column("select slices from raw.events") == [None] * 4
    loader.load(events={"slices": {"workspace": "workspace", "absent": "absent", "off": None}})
    assert loader.column("select slices from raw.events order by turn_id, slices") == [
        '{"workspace":"acme"}',
        None,
        '{"workspace":"(unreadable)"}',
        None,
    ]


def test_a_new_slice_keeps_the_pruned_rows(loader):
    write_store(loader.store, "sqlite", TABLES)
    loader.load(events={})
    execute(loader.store, "delete from events where id < 6")
    loader.load(events={"slices": {"area": {"sql": "upper(region)", "needs": ["region"]}}})
    found = loader.column("select slices from raw.events order by turn_id, slices desc nulls first")
    assert found == [None] * 5 + ['{"area":"EU"}']


def test_init_suggests_slices_and_refuses_one_that_no_role_has(tmp_path, capsys):
    store = write_store(tmp_path / "agent.db", "sqlite", TABLES)
    assert init(tmp_path / "plain", "--store", store).setting("slices") == []
    assert "--by Workspace, --by region" in capsys.readouterr().out
    with pytest.raises(LanewatchError, match=r"--by workspce: no table .* --by Workspace"):
        init(tmp_path / "misspelt", "--store", store, "--by", "workspce")
    assert not (tmp_path / "misspelt").exists()


def test_slices_reach_the_turns_and_an_absent_one_is_an_error(tmp_path):
    store = write_store(tmp_path / "agent.db", "sqlite", TABLES)
    by = ["--by", "workspace", "--by", ODD, "--by", "region"]
    project = init(tmp_path / "audit", "--store", store, *by)
    execute(store, "alter table events drop region")
    marts = ProjectReplay(project.root)
    schema = marts.nodes["int_lanewatch__turns"]["schema"]
    assert marts.rows("select subject from findings where rule = 'no_evidence'") == [
        ("slice region",)
    ]
    marts.con.execute(f"set search_path = 'working.{schema}'")
    assert_staged(marts.rows)


def test_slices_are_read_in_place(tmp_path):
    database = write_store(tmp_path / "warehouse.duckdb", "duckdb", TABLES)
    inputs = {role: {"table": role} for role in TABLES}
    parent = warehouse_project(
        tmp_path / "parent", database, inputs=inputs, slices=["workspace", ODD]
    )
    models = ["+int_lanewatch__turns", "stg_lanewatch__saves", "stg_lanewatch__memories"]
    built = build(parent, "run", "--select", *models, own_process=True)
    assert built.status == 0, built.output
    with duckdb.connect(database) as con:
        con.execute("use main_lanewatch_staging")
        assert_staged(lambda sql: con.execute(sql).fetchall())
