"""A load passes over the pages that have not changed, and gives what a first load would."""

import sqlite3
from contextlib import closing
from random import Random
from threading import Event

import duckdb
import pyarrow as pa
import pytest

from lanewatch.inputs.load import loader as loading
from lanewatch.inputs.load import pages
from lanewatch.inputs.load.names import stand_in
from lanewatch.inputs.load.old_history import ask_for_clearing
from lanewatch.inputs.load.shapes import Shaper
from lanewatch.inputs.stores import duck, open_store, sqlite
from lanewatch.inputs.stores.base import Selection
from support.loading import Loader, execute, write_store

# Among them are the same in length, in letters or as numbers, and the marks of a packed page.
VALUES = [
    None,
    "",
    "ab",
    "ba",
    "Ab",
    "a",
    "b",
    1,
    1.0,
    "1",
    "\x1f",
    "a\x1fb",
    "\x1e",
    "a\0",
    b"\xff",
]
TABLES = {
    "dense": "(id integer primary key, a, b)",
    "sparse": "(id integer primary key, a, b)",
    "without rowid": "(id integer primary key, a, b) without rowid",
    "utf-16": "(id integer primary key, a, b)",
}
CLIENT = "Claude Desktop"


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(sqlite, "PAGE_ROWS", 4)
    monkeypatch.setattr(duck, "BATCH_ROWS", 4)


@pytest.fixture
def shaped(monkeypatch):
    """The number of rows in each chunk that is shaped."""
    counts, shape = [], Shaper.shape

    def counting(self, role, chunk):
        counts.append(len(chunk))
        return shape(self, role, chunk)

    monkeypatch.setattr(Shaper, "shape", counting)
    return counts


def saves(count, **more):
    return [
        {"id": n, "saved_at": f"2026-01-{n % 28 + 1:02} 10:00:00", "source": "a:b"} | more
        for n in range(1, count + 1)
    ]


def raw(loader, role):
    return loader.rows(f"select columns(lambda c: c <> 'page') from raw.{role} order by all")


def assert_as_first_load(loader, **inputs):
    first = Loader(loader.root)
    first.names, first.times = loader.names, loader.times
    loader.load(**inputs)
    with first.load(**inputs).con:
        for role in inputs:
            assert raw(loader, role) == raw(first, role)


@pytest.mark.parametrize("where", [None, "a is not 'ab'"])
@pytest.mark.parametrize("kind", TABLES)
def test_after_any_edits_the_pages_hold_the_rows_of_the_store(tmp_path, kind, where):
    rng, path = Random(f"{kind} {where}"), tmp_path / "store"
    step, held = 10**12 if kind == "sparse" else 1, {}
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(f"pragma encoding = '{'UTF-16' if kind == 'utf-16' else 'UTF-8'}'")
        db.executescript(f"pragma synchronous = off; create table t {TABLES[kind]}")
        for night in range(30):
            for _ in range(rng.randrange(4) if night else 60):
                change = rng.choice([
                    *["replace into t values (:id, :a, :b)"] * 3,
                    "update t set a = b, b = a where id = :id",
                    "update t set a = (select a from t as o where o.id > t.id) where id = :id",
                    "delete from t where id = :id",
                ])  # fmt: skip
                a, b = rng.choices(VALUES, [4] * 10 + [1] * 5, k=2)
                db.execute(change, {"id": rng.randrange(-3, 20 + night) * step, "a": a, "b": b})
            with open_store(path) as store:
                table = store.table("t")
                selection = Selection(table, {"a": "a", "b": "b"}, where, store.key(table, "id"))
                known = {start: page.digest for start, page in held.items()}
                held = {
                    page.start: held[page.start] if page.rows is None else page
                    for page in store.pages(selection, known)
                }
                found = pa.Table.from_batches([page.rows for page in held.values()])
                assert found.to_pylist() == pa.Table.from_batches(store.read(selection)).to_pylist()


@pytest.mark.parametrize("kind", ["sqlite", "duckdb", "csv"])
def test_any_nights_of_edits_give_the_tables_of_a_first_load(loader, kind):
    rng = Random(kind)
    rows = {row["id"]: row | {"at": row["saved_at"], "lane": "a", "chars": 10} for row in saves(20)}
    for night in range(4):
        for number in rng.sample(sorted(rows), 2):
            rows[number] |= rng.choice([{"source": "b:a"}, {"chars": 11 + night}])
        rows[30 + night] = rows[1] | {"id": 30 + night, "at": f"2026-02-0{night + 1} 10:00:00"}
        log = list(rows.values())
        others = [row for row in log if row["id"] not in (night + 1, 9 + night)]
        write_store(loader.store, kind, {"events": log, "saves": others, "receipts": others})
        assert_as_first_load(loader, events={}, saves={}, receipts={"where": "source = 'a:b'"})


def test_only_the_pages_that_have_changed_are_loaded(loader, shaped):
    write_store(loader.store, "sqlite", {"saves": saves(18)})
    for change, expected in [
        ("", [18]),
        ("", []),
        ("delete from saves where id <= 5", [3]),
        ("update saves set source = 'b:a' where id = 10", [4]),
        ("insert into saves values (19, 0, 'a:b'); vacuum", [3]),
    ]:
        execute(loader.store, change)
        shaped.clear()
        loader.load(saves={})
        assert shaped == expected
    assert loader.column("select id::integer from raw.saves order by 1") == list(range(6, 20))


def test_only_the_pages_of_the_log_that_have_changed_are_compared(loader, monkeypatch):
    rows = [{"id": n, "at": f"2026-01-01 10:00:{n:02}", "lane": "a"} for n in range(1, 19)]
    write_store(loader.store, "sqlite", {"events": rows})
    loader.load(events={}).load(events={})
    compared, digests = [], Shaper.digests
    monkeypatch.setattr(Shaper, "digests", lambda s, c: compared.append(len(c)) or digests(s, c))
    execute(loader.store, "update events set lane = 'b' where id = 10")
    assert loader.load(events={}).column("select position from raw.events where lane = 'b'") == [10]
    assert compared[0] <= 8


def test_a_row_that_left_the_filter_comes_back_after_a_load_that_failed(loader, monkeypatch):
    rows = [{"id": n, "at": f"2026-01-01 10:00:{n:02}", "lane": "a"} for n in range(1, 19)]
    write_store(loader.store, "sqlite", {"events": rows})
    events = {"where": "lane = 'a'"}
    loader.load(events=events)
    execute(loader.store, "update events set lane = 'b' where id = 10")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(pages.Pages, "save", lambda _: 1 / 0)
        loader.load(events=events)
    execute(loader.store, "update events set lane = 'a'")
    assert loader.load(events=events).column("select count(*) from raw.events") == [18]


def test_what_changes_the_reading_of_a_row_loads_all_again(loader, shaped, monkeypatch):
    write_store(loader.store, "sqlite", {"saves": saves(9, state="fine")})
    config = {}
    loader.load(saves=config)
    for change in [
        lambda: config.update(values={"state": {"done": ["fine"]}}),
        lambda: loader.times.update(time_zone="Asia/Tokyo"),
        lambda: loader.names.append(CLIENT),
        lambda: monkeypatch.setattr(pages, "_program", lambda: "another version"),
        lambda: execute(loader.store, "alter table saves rename state to error"),
        lambda: loader.load(),
        lambda: loader.rows("drop table raw.loaded_pages"),
        lambda: loader.rows("drop table raw.saves"),
        lambda: setattr(loader, "compare_from", None),
    ]:
        change()
        shaped.clear()
        assert loader.load(saves=config).column("select count(*) from raw.saves") == shaped == [9]


def test_a_recovered_history_loses_a_text_of_a_page_that_has_not_changed(loader):
    write_store(loader.store, "sqlite", {"saves": saves(1, source="Divorce")})
    loader.load(saves={})
    loader.rows("create table journal as select 'r' as topic, 'Divorce' as subject, '' as detail")
    loader.journal = "journal"
    ask_for_clearing(loader.con)
    assert loader.load(saves={}).column("select subject from journal") == [stand_in("Divorce")]


@pytest.mark.parametrize("step", ["save_names", "settle_names"])
def test_rows_their_pages_and_their_evidence_last_together(loader, monkeypatch, step):
    def full_disk(*_):
        raise duckdb.IOException("No space left on device")

    write_store(loader.store, "sqlite", {"saves": saves(12)})
    loader.load(saves={})
    execute(loader.store, f"update saves set source = '{CLIENT}' where id in (1, 5)")
    with monkeypatch.context() as patch, pytest.raises(duckdb.IOException):
        patch.setattr(loading, step, full_disk)
        loader.load(saves={})
    execute(loader.store, f"update saves set source = '{CLIENT}' where id = 9")
    assert_as_first_load(loader, saves={})
    assert loader.column(f"select count(*) from raw.saves where source = '{CLIENT}'") == [3]


def test_a_row_that_is_replaced_during_the_read_is_not_lost(loader, monkeypatch):
    """It leaves a page that is about to be read, for the end of the table."""
    write_store(loader.store, "sqlite", {"saves": saves(10)})
    read, has_read_the_end = sqlite.SQLiteStore._page, Event()

    def late(self, selection, known, start, end):
        if start <= 6 <= end:
            has_read_the_end.wait(0.2)
            execute(loader.store, "update saves set id = 11 where id = 6")
        page = read(self, selection, known, start, end)
        if end > 10:
            has_read_the_end.set()
        return page

    monkeypatch.setattr(sqlite.SQLiteStore, "_page", late)
    assert loader.load(saves={}).column("select count(*) from raw.saves") == [10]
