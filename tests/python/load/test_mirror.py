"""The mirror loses nothing and doubles nothing, whatever happens to the store."""

import shutil
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lanewatch.inputs.load import continuity, mirror
from lanewatch.inputs.load.workspace import Workspace
from support.loading import Loader, execute, write_store

TABLE = "create table events ({} turn_id, at, lane, chars, tenant default 'x', payload default 'p')"
AUTOINCREMENT, REUSED_IDS, BARE_ROWID = (
    "id integer primary key autoincrement,",
    "id integer primary key,",
    "",
)


def event(number):
    at = str(datetime(2026, 1, 1) + timedelta(minutes=number))
    return {"turn_id": str(number), "at": at, "lane": "a", "chars": number}


def create(loader, numbers, key=REUSED_IDS):
    loader.store.unlink(missing_ok=True)
    execute(loader.store, TABLE.format(key))
    return add(loader, numbers)


def add(loader, numbers):
    sql = "insert into events (turn_id, at, lane, chars) values (:turn_id, :at, :lane, :chars)"
    execute(loader.store, sql, map(event, numbers))
    return loader


def mirrored(loader, where="true"):
    return loader.column(f"select turn_id::integer from raw.events where {where} order by 1")


def load(loader, **config):
    return mirrored(loader.load(events=config))


@pytest.fixture
def rows_read(monkeypatch):
    """The number of rows in each read of a store into the working file."""
    counts = []
    fill = Workspace.fill

    def counting_fill(self, table, *arguments, **options):
        fill(self, table, *arguments, **options)
        counts.append(self.value(f"select count(*) from {self.name(table)}"))

    monkeypatch.setattr(Workspace, "fill", counting_fill)
    return counts


@pytest.fixture
def small_sample(loader, monkeypatch):
    """Only the newest rows lie in the windows, and few of the others are compared."""
    loader.compare_from = "2030-01-01"
    monkeypatch.setattr(mirror, "ALWAYS_COMPARED", 4)
    monkeypatch.setattr(continuity, "SAMPLE_ROWS", 4)


def test_only_new_and_changed_rows_are_loaded_from_a_pruned_and_moved_store(loader, rows_read):
    config = {"columns": {"state": {"sql": "length(payload)", "needs": ["payload"]}}}
    load(create(loader, range(3_000)), **config)
    execute(
        loader.store,
        "delete from events where id < 100 or id % 7 = 0; vacuum",
    )
    execute(loader.store, "update events set payload = null where id between 101 and 103")
    loader.store = loader.store.rename(loader.root / "moved")
    assert load(add(loader, [3_000, 3_001]), **config) == list(range(3_002))
    assert load(loader, **config) == list(range(3_002))
    assert rows_read == [3_000, 5, 0]
    assert mirrored(loader, "is_gone or state is null") == []


@pytest.mark.parametrize(("ids", "expected"), [([1, 2, 5], 1), ([1, 1, 5], 3), ([2, 1, 5], 3)])
def test_a_duckdb_id_is_used_if_unique_and_rising(loader, rows_read, ids, expected):
    rows = [event(number) | {"id": id} for number, id in enumerate(ids)]
    for count in (2, 3):
        write_store(loader.store, "duckdb", {"events": rows[:count]})
        assert load(loader) == list(range(count))
    assert rows_read[-1] == expected


def test_a_vacuum_that_renumbers_rows(loader):
    load(create(loader, range(10), BARE_ROWID))
    execute(loader.store, "delete from events where rowid <= 4; vacuum")
    assert load(add(loader, range(10, 20))) == list(range(20))
    assert loader.rows("select position from raw.events where turn_id = '4'") == [(1,)]


@pytest.mark.parametrize("growth", [0, 2, 5, 50])
@pytest.mark.usefixtures("small_sample")
def test_a_restored_store(loader, growth):
    backup = shutil.copy(create(loader, range(100), AUTOINCREMENT).store, loader.root / "backup")
    load(add(loader, range(100, 105)))
    shutil.copy(backup, loader.store)
    later = list(range(200, 200 + growth))
    add(loader, later)
    for _ in range(2):
        assert load(loader) == [*range(105), *later]
        assert mirrored(loader, "is_gone and position is null") == list(range(100, 105))


@pytest.mark.parametrize("count", [0, 3, 10, 30])
def test_a_store_replaced_by_one_whose_ids_restart(loader, count):
    load(create(loader, range(10)))
    assert load(create(loader, range(100, 100 + count))) == [*range(10), *range(100, 100 + count)]
    assert mirrored(loader, "is_gone") == list(range(10))


def test_the_same_rows_under_higher_ids_are_not_doubled(loader):
    load(create(loader, range(10)))
    execute(loader.store, "update events set id = id + 100 where id < 4")
    assert load(loader) == list(range(10))
    execute(loader.store, "update events set id = id + 1000")
    assert load(loader) == list(range(10))
    assert mirrored(loader, "is_gone") == []


def test_gone_rows_that_come_back_are_not_doubled(loader):
    load(create(loader, range(5)))
    load(create(loader, [0, 1, 7]))
    assert load(add(loader, [3])) == [0, 1, 2, 3, 4, 7]
    assert mirrored(loader, "is_gone") == [2, 4]


@pytest.mark.usefixtures("small_sample")
def test_older_ids_that_name_other_rows_are_noticed(loader):
    load(create(loader, range(100, 200)))
    assert load(create(loader, [*range(90), *range(190, 200)])) == [*range(90), *range(100, 200)]


@pytest.mark.parametrize("late_id", [-5, 10, 2_500])
@pytest.mark.usefixtures("small_sample")
def test_a_row_that_appears_below_the_newest_while_another_goes(loader, late_id):
    create(loader, range(1, 5_000))
    execute(loader.store, f"delete from events where id = {late_id}")
    before = load(loader)
    execute(loader.store, "delete from events where id = 20")
    execute(loader.store, f"insert into events (id, turn_id, at) values ({late_id}, 9999, 0)")
    assert load(loader) == [*before, 9_999]


def test_equal_rows_are_counted_and_the_missing_one_is_kept(loader):
    create(loader, [1, 1, 1, 2])
    execute(loader.store, "update events set chars = id")
    load(loader)
    execute(loader.store, "delete from events where id = 2; update events set id = id + 10")
    found = loader.load(events={}).rows("select chars, is_gone from raw.events order by 1")
    assert found == [("1", False), ("2", True), ("3", False), ("4", False)]


def test_a_new_copy_of_a_row_still_in_the_store_is_a_new_row(loader, rows_read):
    load(create(loader, [1, 2]))
    assert load(add(loader, [2])) == [1, 2, 2]
    assert rows_read == [2, 1]


def test_a_new_column_is_read_for_the_span_that_the_store_covers(loader):
    load(create(loader, range(6)))
    execute(loader.store, "delete from events where id < 3; alter table events add stack default 1")
    assert load(loader) == list(range(6))
    assert mirrored(loader, "stack is not null") == [2, 3, 4, 5]


def test_a_remapped_identity_column_doubles_nothing(loader):
    load(create(loader, range(4)))
    execute(loader.store, "delete from events where id = 1")
    assert load(loader, columns={"lane": "tenant"}) == list(range(4))
    assert mirrored(loader, "lane = 'a'") == [0]


def test_a_time_of_unreadable_times_loses_no_history(loader):
    load(create(loader, range(4)))
    execute(loader.store, "delete from events where id = 1")
    load(loader, columns={"at": "tenant"})
    assert load(loader) == list(range(4))


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
def test_a_file_keeps_the_rows_that_it_no_longer_holds(loader, kind):
    for numbers, expected in [([1, 2, 3, 4], [1, 2, 3, 4]), ([2, 4, 5], [1, 2, 3, 4, 5])]:
        write_store(loader.store, kind, {"events": list(map(event, numbers))})
        assert load(loader) == load(loader) == expected


def test_each_filter_has_its_own_history(loader):
    create(loader, range(6))
    execute(loader.store, "update events set tenant = 'y' where id % 2 = 0")
    assert load(loader) == list(range(6))
    execute(loader.store, "delete from events where id < 3")
    assert load(loader, where="tenant = 'y'") == [3, 5]
    assert load(add(loader, [6]), where="tenant = 'y'") == [3, 5]
    assert load(loader) == list(range(7))


def test_the_mirror_is_hidden_and_kept_while_the_store_is_away(loader):
    load(create(loader, range(3)))
    away = loader.store.rename(loader.root / "away")
    assert load(loader) == mirrored(loader.load()) == []
    execute(away.rename(loader.store), "delete from events where id = 1")
    assert load(loader) == [0, 1, 2]


@pytest.mark.parametrize("change", ["grown", "replaced", "filtered"])
def test_a_load_that_stops_at_any_statement_is_made_good_by_the_next(loader, monkeypatch, change):
    """Each attempt gets one write further, until one finishes."""
    load(create(loader, range(3)))
    if change == "replaced":
        create(loader, [2])
    add(loader, [3])
    config = {"where": "id > 0"} if change == "filtered" else {}
    run = Workspace.run

    def failing_run(self, sql, *parameters):
        nonlocal left
        is_lasting = sql.startswith(("insert", "alter", "drop", "delete", "update", "commit"))
        if is_lasting and (left := left - 1) < 0 and "inputs" not in sql:
            left = 10**6
            raise duckdb.IOException("No space left on device")
        return run(self, sql, *parameters)

    monkeypatch.setattr(Workspace, "run", failing_run)
    for budget in range(100):
        left = budget
        try:
            found = load(loader, **config)
            break
        except duckdb.IOException:
            assert mirrored(loader) in ([0, 1, 2], [0, 1, 2, 3])
    assert budget > 3
    assert found == [0, 1, 2, 3]


STEPS = st.lists(
    st.tuples(
        st.lists(st.integers(0, 5), max_size=4),
        st.sets(st.integers(1, 8), max_size=3),
        st.sampled_from(["nothing", "vacuum", "renumber", "restore"]),
    ),
    min_size=1,
    max_size=4,
)


@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(steps=STEPS, key=st.sampled_from([AUTOINCREMENT, REUSED_IDS, BARE_ROWID]))
def test_loading_in_steps_equals_loading_at_once(steps, key):
    """Each step adds rows and copies in any order, loads, deletes some and mistreats the file."""
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        stepwise, at_once = create(Loader(Path(one)), [], key), create(Loader(Path(other)), [], key)
        for index, (offsets, deleted, treatment) in enumerate(steps):
            numbers = [offset * 10 + index for offset in offsets]
            backup = shutil.copy(stepwise.store, stepwise.root / "backup")
            add(at_once, numbers)
            load(add(stepwise, numbers))
            execute(stepwise.store, "delete from events where rowid = ?", [[id] for id in deleted])
            if treatment == "vacuum":
                execute(stepwise.store, "vacuum")
            elif treatment == "renumber":
                execute(stepwise.store, "update events set rowid = rowid + 1000")
            elif treatment == "restore":
                shutil.copy(backup, stepwise.store)
        rows = "select * exclude (position, is_gone) from raw.events order by all"
        assert stepwise.load(events={}).rows(rows) == at_once.load(events={}).rows(rows)
