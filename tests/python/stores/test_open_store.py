import multiprocessing
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lanewatch.errors import LanewatchError
from lanewatch.inputs.stores import faults, open_store, sqlite_connection
from lanewatch.inputs.stores.base import Selection
from support.loading import KINDS, execute, write_store

ROWS = [{"id": 1, "lane": "a"}, {"id": 2, "lane": "b"}]
NOBODY = 65534


def lanes(path, table="events"):
    with open_store(path) as store:
        source = store.table(table)
        selection = Selection(source, {"lane": "lane"}, key=store.key(source, "id"))
        return [lane for batch in store.read(selection) for lane in batch["lane"].to_pylist()]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@contextmanager
def held_open(module, path, *statements):
    """Another process that has run `statements` and keeps its connection."""
    code = (
        f"import sys, {module}; db = {module}.connect(sys.argv[1])\n"
        "for sql in sys.argv[2:]: db.execute(sql)\n"
        "print(flush=True); sys.stdin.read()"
    )
    command = [sys.executable, "-c", code, str(path), *statements]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        yield


def wal_store(path):
    return execute(write_store(path, "sqlite", {"events": ROWS}), "pragma journal_mode = wal")


UNCHECKPOINTED = ("insert into events values (3, 'c')", "commit")


@pytest.fixture
def public_folder():
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


def _lanes_without_privilege(path, warm_up):
    lanes(warm_up)  # Imports come first: the environment may be closed to other users.
    if os.getuid() == 0:
        os.setuid(NOBODY)
    try:
        return lanes(path)
    except LanewatchError as error:
        return str(error)


def lanes_without_privilege(path, tmp_path):
    """Permissions do not bind root, so the store is read by a child that is not root."""
    warm_up = write_store(tmp_path / "warm", "sqlite", {"events": ROWS})
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(_lanes_without_privilege, (path, warm_up))


@pytest.mark.parametrize("kind", KINDS)
def test_odd_paths_and_names_are_read_and_left_unchanged(tmp_path, kind):
    folder = tmp_path / "é 100% #1?mode=rw&'x' [a]*"
    folder.mkdir()
    path = write_store(tmp_path / "s", kind, {"Events": ROWS}).rename(folder / "store.csv")
    before = contents(tmp_path)
    with open_store(path) as store:
        assert store.tables() == ["Events"]
        assert store.columns(" EVENTS ") == ["id", "lane"]
        assert store.columns("absent") == []
    assert lanes(path, "Events") == ["a", "b"]
    assert contents(tmp_path) == before


def test_rows_still_in_the_write_ahead_log_are_read(tmp_path):
    path = wal_store(tmp_path / "s.db")
    with held_open("sqlite3", path, *UNCHECKPOINTED):
        assert lanes(path) == ["a", "b", "c"]


def test_an_idle_wal_database_gets_no_files_beside_it(tmp_path):
    path = wal_store(tmp_path / "s.db")
    assert lanes(path) == ["a", "b"]
    assert list(tmp_path.iterdir()) == [path]


def test_a_log_whose_index_is_not_made_yet_is_left_in_place(tmp_path):
    path = wal_store(tmp_path / "s.db")
    (tmp_path / "s.db-wal").touch()
    assert lanes(path) == ["a", "b"]
    assert (tmp_path / "s.db-wal").exists()


def test_a_writer_that_arrives_during_an_unlocked_read_is_noticed(tmp_path):
    path = wal_store(tmp_path / "s.db")
    with open_store(path) as store:
        selection = Selection(store.table("events"), {"lane": "lane"})
        with held_open("sqlite3", path, *UNCHECKPOINTED), pytest.raises(faults.StoreChangedError):
            list(store.read(selection))


def test_a_duckdb_log_is_read_or_else_refused(tmp_path):
    path = write_store(tmp_path / "s", "duckdb", {"events": ROWS})
    with held_open("duckdb", path, UNCHECKPOINTED[0]):
        for name in ("copy", "copy?"):
            for ending in ("", ".wal"):
                shutil.copy(f"{path}{ending}", tmp_path / f"{name}{ending}")
    assert lanes(tmp_path / "copy") == ["a", "b", "c"]
    with pytest.raises(LanewatchError, match="question mark"):
        lanes(tmp_path / "copy?")


@pytest.mark.parametrize(
    ("endings", "expected"),
    [([""], "ab"), (["", "-wal"], "abc"), (["", "-wal", "-shm"], "abc")],
)
def test_a_copy_in_a_read_only_folder_is_read(tmp_path, public_folder, endings, expected):
    path = wal_store(tmp_path / "s.db")
    with held_open("sqlite3", path, *UNCHECKPOINTED):
        for ending in endings:
            Path(shutil.copy(f"{path}{ending}", public_folder)).chmod(0o444)
    public_folder.chmod(0o555)
    before = contents(public_folder)
    assert lanes_without_privilege(public_folder / "s.db", tmp_path) == list(expected)
    assert contents(public_folder).keys() == before.keys()
    assert all(path.read_bytes() == before[path] for path in before if "-shm" not in path.name)


@pytest.mark.parametrize("kind", ["sqlite", "csv"])
def test_a_forbidden_store_is_named(tmp_path, public_folder, kind):
    path = write_store(public_folder / "s", kind, {"events": ROWS})
    path.chmod(0)
    assert f"{path} cannot be read: permission denied" in lanes_without_privilege(path, tmp_path)


def test_full_text_tables_and_unknown_modules_do_no_harm(tmp_path):
    path = write_store(tmp_path / "s.db", "sqlite", {"events": ROWS})
    execute(
        path,
        """
        create virtual table search using fts5(body);
        pragma writable_schema = on;
        insert into sqlite_schema values
            ('table', 'vectors', 'vectors', 0, 'create virtual table vectors using absent(a)');
        """,
    )
    with open_store(path) as store:
        columns = {table: store.columns(table) for table in store.tables()}
    assert columns == {"events": ["id", "lane"], "search": ["body"], "vectors": []}


def test_a_utf16_sqlite_file_is_read(tmp_path):
    script = "pragma encoding = 'UTF-16'; create table events (lane); insert into events select 'é'"
    assert lanes(execute(tmp_path / "s.db", script)) == ["é"]


def test_a_new_sqlite_file_has_no_tables(tmp_path):
    with closing(sqlite3.connect(tmp_path / "s.db")), open_store(tmp_path / "s.db") as store:
        assert store.tables() == []


def test_a_duckdb_table_outside_main_is_named_with_its_schema(tmp_path):
    with duckdb.connect(tmp_path / "s") as db:
        db.execute("create schema log; create table log.events as select 'a' as lane")
    assert lanes(tmp_path / "s", "log.events") == ["a"]


@pytest.mark.parametrize(
    ("kind", "module", "statement"),
    [("sqlite", "sqlite3", "begin exclusive"), ("duckdb", "duckdb", "select 1")],
)
def test_a_locked_store_is_named(tmp_path, monkeypatch, kind, module, statement):
    monkeypatch.setattr(sqlite_connection, "BUSY_TIMEOUT_MS", 10)
    path = write_store(tmp_path / "s.db", kind, {"events": ROWS})
    with held_open(module, path, statement), pytest.raises(faults.LockedStoreError, match=r"s\.db"):
        lanes(path)


@pytest.mark.parametrize("damage", ["cut", "overwritten"])
@pytest.mark.parametrize("kind", ["sqlite", "duckdb", "parquet"])
def test_a_corrupt_store_is_named(tmp_path, kind, damage):
    rows = [{"id": n, "lane": f"lane {n * 7919}"} for n in range(5_000)]
    path = write_store(tmp_path / "s", kind, {"events": rows})
    file = path / "events.parquet" if kind == "parquet" else path
    data = file.read_bytes()
    third = len(data) // 3
    rest = b"" if damage == "cut" else b"\xee" * (2 * third - 2_000) + data[3 * third - 2_000 :]
    file.write_bytes(data[:third] + rest)
    with pytest.raises(faults.CorruptStoreError) as raised:
        lanes(path)
    assert str(file) in str(raised.value)


@pytest.mark.parametrize(
    ("name", "content"),
    [("s.db", b"just, some text\n"), ("s", bytes(range(256))), ("notes.md", b"# Notes\n")],
)
def test_what_is_not_a_database_is_named(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(faults.NotAStoreError, match=name):
        lanes(tmp_path / name)


def test_a_missing_store_is_not_created(tmp_path):
    with pytest.raises(faults.MissingStoreError):
        lanes(tmp_path / "s.db")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["parquet", "csv", "tsv", "jsonl"])
def test_one_file_is_a_store(tmp_path, kind):
    write_store(tmp_path, kind, {"events": ROWS})
    assert lanes(tmp_path / f"events.{kind}") == ["a", "b"]


@pytest.mark.parametrize("kind", ["parquet", "jsonl"])
def test_content_beats_the_ending(tmp_path, kind):
    write_store(tmp_path, kind, {"events": ROWS})
    (tmp_path / f"events.{kind}").rename(tmp_path / "events.csv")
    assert lanes(tmp_path) == ["a", "b"]


def test_a_subfolder_of_parquet_parts_is_one_table(tmp_path):
    for lane, row in [("a", {"id": 1}), ("b", {"id": 2, "later": 1})]:
        part = tmp_path / "events" / f"lane={lane}"
        part.mkdir(parents=True)
        pq.write_table(pa.Table.from_pylist([row]), part / "part-0.parquet")
    (tmp_path / "events" / "_SUCCESS").touch()
    (tmp_path / "README.md").touch()
    with open_store(tmp_path) as store:
        assert store.tables() == ["events"]
        assert set(store.columns("events")) == {"id", "later", "lane"}
    assert lanes(tmp_path) == ["a", "b"]


def test_two_files_for_one_table_are_both_named(tmp_path):
    write_store(tmp_path, "csv", {"Events": ROWS})
    write_store(tmp_path, "jsonl", {"events": ROWS})
    with pytest.raises(LanewatchError, match=r"Events\.csv and .*events\.jsonl"):
        lanes(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("events.json", '[\n{"lane": "a"},\n{"lane": "b', "cut off or malformed, at byte 17"),
        ("events.jsonl", "lane: a\nlane: b\n", "is not JSON Lines"),
        ("events.jsonl", "".join(f'{{"k{n}": 1}}\n' for n in range(1_001)), "different keys"),
        ("events.csv", 'id,lane\n1,a\n2,"b\n3,c\n', "line 3: a double quote"),
        ("events.csv", "\0".join("id,lane\n"), "UTF-16 with no byte order mark"),
    ],
    ids=["array", "words", "keys", "quote", "unmarked"],
)
def test_a_file_that_cannot_be_a_table_says_why(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(LanewatchError, match=message) as raised:
        lanes(tmp_path)
    assert name in str(raised.value)


def test_the_nulls_of_a_database_export_are_no_value(tmp_path):
    (tmp_path / "events.csv").write_text("id,lane\n1,NULL\n2,\\N\n3,nullable\n")
    assert lanes(tmp_path) == [None, None, "nullable"]
