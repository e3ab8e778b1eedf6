"""Rotated parts, JSON arrays, and files that are still being written."""

import bz2
import gzip
import json
from datetime import date, timedelta

import pytest
from xopen import xopen

from lanewatch.errors import LanewatchError
from lanewatch.files import content, text
from lanewatch.inputs.stores import open_store
from lanewatch.inputs.stores.base import Selection
from support.loading import Loader, write_store
from support.projects import write


def lanes(path, table="events", is_log=True):
    with open_store(path, is_log=is_log) as store:
        batches = store.read(Selection(store.table(table), {"lane": "lane"}))
        return [lane for batch in batches for lane in batch["lane"].to_pylist()]


def log(*names):
    return "".join(json.dumps({"at": 1, "lane": name}) + "\n" for name in names).encode()


def test_rotated_dated_and_packed_parts_are_one_table(tmp_path):
    parts = {
        "events.jsonl": b"",
        "events.jsonl.1": log("a"),
        "events.jsonl.2.gz": gzip.compress(log("b")),
        "events.jsonl-20260101.bz2": bz2.compress(log("c")),
        "events.jsonl.2026-01-02": b'{"LANE": "d", "later": 1}\n',
        "events-2026-01-03.jsonl": log("e"),
        "events.2026-01-04_10-00-00_123.jsonl": log("f"),
        "events.3.jsonl": log("g"),
        "events_old.jsonl": log("no part"),
        "events.jsonl.bak": log("no part"),
    }
    for name, held in parts.items():
        write(tmp_path / name, held)
    with xopen(tmp_path / "events.jsonl.4.zst", "wb", threads=0) as file:
        file.write(log("h"))
    assert sorted(lanes(tmp_path)) == sorted(lanes(tmp_path / "events.jsonl")) == list("abcdefgh")
    assert sorted(lanes(tmp_path, is_log=False)) == list("abcdh")
    assert lanes(tmp_path, "events-2026-01-03") == ["e"]
    assert lanes(tmp_path / "events.jsonl.2.gz") == ["b"]


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
def test_parts_that_overlap_double_no_row_and_merge_no_twins(tmp_path, kind):
    tables = {"events-2026-01": "abb", "events-2026-02": "bc", "events-2026-03": "bbcd"}
    write_store(tmp_path, kind, {t: [{"at": 1, "lane": x} for x in xs] for t, xs in tables.items()})
    assert sorted(lanes(tmp_path)) == list("abbcd")


def test_a_part_that_cannot_be_unpacked_is_named(tmp_path):
    write(tmp_path / "events.csv.1.gz", gzip.compress(b"at,lane\n1,a\n")[:-12])
    with pytest.raises(LanewatchError, match=r"events\.csv\.1\.gz cannot be unpacked"):
        lanes(tmp_path)


def test_every_file_that_no_role_reads_is_named(tmp_path):
    loader = Loader(tmp_path)
    for name in ("events.jsonl", "events.jsonl.1", "events.jsonl.2.lz4", "saves.jsonl", ".hidden"):
        write(loader.store / name, log("a"))
    assert loader.load(events={}).unread == {loader.store: ["events.jsonl.2.lz4", "saves.jsonl"]}


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_is_a_table(tmp_path, indent):
    write(tmp_path / "events.json", json.dumps([{"lane": "é"}, 1, {"lane": "b"}], indent=indent))
    assert lanes(tmp_path) == ["é", "\ufffd", "b"]


def test_json_as_careless_writers_leave_it(tmp_path):
    lines = ['{"lane": "a", }', '{"lane": "b", "n": NaN},', '{\n  "lane": "c"\n}', "ready"]
    lines += ['{"lane": "\\n\u0301"}', '{"lane": "d"}']
    assert lanes(write(tmp_path / "events.jsonl", "\n".join(lines))) == [*"abc\ufffd\ufffdd"]


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        ("2", []),
        ("2,x,rec", []),
        ('2,"Dear\ndoctor', []),
        ("2,x,recall", ["recall"]),
        ("2,x,profile", ["profile"]),
        ("2,x,rec\n", ["rec"]),
    ],
)
def test_a_last_csv_line_waits_if_it_looks_cut_off(tmp_path, last, expected):
    write(tmp_path / "events.csv", f"at,text,lane\n1,x,recall\n{last}")
    assert lanes(tmp_path) == ["recall", *expected]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        *(('1,"a,""b"""', ['a,"b"']), ('1,"a\r\nb"', ["a\nb"]), ('1, "a,b"', ["a,b"])),
        *(('1,""', [None]), ('1,"NULL"', [None]), ("1", [None]), ("1,e\u0301", ["é"])),
        *(('1,"a"b', ["ab"]), ('1,a"b', ['a"b']), ("#1,a", ["a"]), ("1,a\r", ["a"])),
        *(("1,a,", ["a"]), ("1,a,NULL", ["a"]), ("1,a,b", ["\ufffd"]), ("1,a\0", ["\ufffd"])),
        *((blank, []) for blank in ("", ",", "\xa0,", "At,Lane", "```")),
    ],
)
def test_an_odd_csv_row(tmp_path, row, expected):
    write(tmp_path / "events.csv", f"at,lane\n0,first\n{row}\n2,last\n".encode())
    assert lanes(tmp_path) == ["first", *expected, "last"]


@pytest.mark.parametrize(
    ("name", "head", "line"),
    [
        ("events.jsonl", "", '{"lane": "a", "text": "%s"}\n'),
        ("events.csv", "lane,text\n", "a,%s\n"),
    ],
)
def test_a_log_that_holds_its_prompts(tmp_path, name, head, line):
    path = write(tmp_path / name, head + line % ("word " * 14_000) * 1_200)
    assert lanes(path) == ["a"] * 1_200
    path.unlink()


def test_three_years_of_daily_files(tmp_path):
    for number in range(1_100):
        day = date(2026, 5, 19) - timedelta(number)
        write(tmp_path / f"events-{day}.csv", f"at,lane\n{day},a\n")
    assert lanes(tmp_path) == ["a"] * 1_100


def test_a_linked_folder_of_parquet_parts_is_read(tmp_path):
    (tmp_path / "store" / "events").mkdir(parents=True)
    write_store(tmp_path / "store" / "events", "parquet", {"0": [{"lane": "a"}]})
    write_store(tmp_path / "disk", "parquet", {"1": [{"lane": "b"}]})
    (tmp_path / "store" / "events" / "more").symlink_to(tmp_path / "disk")
    assert lanes(tmp_path / "store") == ["a", "b"]


@pytest.mark.parametrize("kind", ["jsonl", "csv"])
def test_a_line_past_the_limit_is_refused_by_name(tmp_path, monkeypatch, kind):
    for module in (content, text):
        monkeypatch.setattr(module, "MAX_RECORD_BYTES", 2 << 20)
    write_store(
        tmp_path, kind, {"events": [{"at": 1, "lane": "a" * size} for size in (1, 1 << 20)]}
    )
    assert len(lanes(tmp_path)) == 2
    write_store(
        tmp_path, kind, {"events": [{"at": 1, "lane": "a" * size} for size in (1, 9 << 20)]}
    )
    with pytest.raises(LanewatchError, match=rf"events\.{kind} holds a record of over"):
        lanes(tmp_path)
