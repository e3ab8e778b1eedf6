"""48.000 is 48 or 48,000 only where its column says which."""

import duckdb
import pytest

from support.builds import build
from support.loading import write_store
from support.projects import init, warehouse_project
from support.replay import ProjectReplay

# For each column of the log: what it holds, and what is read.
COLUMNS = {
    "chars": (["48.000", "950", "1,200"], [None, 950, 1_200]),
    "seq": (["48.000", "0.000", "1200.000"], [48, 0, 1_200]),
    "raw_chars": (["48.000", "1.200", "950"], [48_000, 1_200, 950]),
    "items": (["48.000", "1.200.000", "2.000,00"], [48_000, 1_200_000, 2_000]),
    "tokens": (["48.000", "1.250", "2.500"], [None, None, None]),
}
AT = "2026-08-29 10:00:00"
TABLES = {
    "events": [
        {"id": row, "at": AT, "lane": "a"}
        | {name: held[row] for name, (held, _) in COLUMNS.items()}
        for row in range(3)
    ]
}


@pytest.fixture
def store(tmp_path):
    store = write_store(tmp_path / "store.duckdb", "duckdb", TABLES)
    with duckdb.connect(store) as con:
        con.execute(f"create table saves as select 1 as id, '{AT}' as saved_at, 48.000 as size")
    return store


def assert_read(con, events):
    found = con.sql(f"select {', '.join(COLUMNS)} from ({events}) order by event_number").fetchall()
    assert list(map(list, zip(*found, strict=True))) == [read for _, read in COLUMNS.values()]
    saves = "select size from main_lanewatch_staging.stg_lanewatch__saves"
    assert con.sql(saves).fetchall() == [(48,)]


def test_a_loaded_column_settles_its_points_or_the_finding_names_the_cause(store, tmp_path):
    project = init(tmp_path / "audit", "--store", store).root
    marts = ProjectReplay(project, {"as_of": "2026-08-29T12:00:00"})
    [(message,)] = marts.rows("select message from findings where rule = 'unreadable_rows'")
    assert "events.chars holds a number such as 48.000" in message
    assert_read(marts.con, marts.sql_of("stg_lanewatch__events"))


def test_so_does_a_column_that_is_read_in_place(store, tmp_path):
    inputs = {role: {"table": role} for role in ("events", "saves")}
    project = warehouse_project(tmp_path / "parent", store, inputs=inputs)
    models = ["+stg_lanewatch__events", "stg_lanewatch__saves"]
    built = build(project, "run", "--select", *models, own_process=True)
    assert built.status == 0, built.output
    [events] = project.glob("target/compiled/**/stg_lanewatch__events.sql")
    with duckdb.connect(store) as con:
        assert_read(con, events.read_text())
