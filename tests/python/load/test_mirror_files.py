"""A log that is read in full each time: exports, backups, rotations and mended files."""

import tempfile
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.loading import Loader, write_store

MIRRORED = "select turn_id, at_utc::varchar, lane from raw.events order by all"


def event(number, spelling="%Y-%m-%d %H:%M:%S"):
    """Neighbours share a minute, and some a lane as well. Only even ones have a turn."""
    at = datetime(2026, 1, 1) + timedelta(seconds=20 * number)
    turn = None if number % 2 else str(number // 4)
    return {"turn_id": turn, "at": at.strftime(spelling), "lane": "ab"[number % 4 // 2]}


def load(loader, rows, kind="csv", **config):
    write_store(loader.store, kind, {"events": rows})
    return loader.load(events=config).rows(MIRRORED)


@pytest.mark.parametrize(
    ("kind", "config"),
    [
        ("csv", {}),
        ("jsonl", {}),
        ("duckdb", {}),
        ("sqlite", {}),
        ("sqlite", {"query": "select * from events"}),
    ],
)
@settings(max_examples=5, deadline=None, derandomize=True, database=None)
@given(st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=8), min_size=3, max_size=4))
def test_no_sequence_of_loads_loses_or_doubles_a_row(kind, config, nights):
    """Each night the store holds any rows at all, in any order: late, pruned, restored or equal."""
    expected = Counter()
    with tempfile.TemporaryDirectory() as folder:
        loader = Loader(Path(folder))
        for numbers in nights:
            rows = list(map(event, numbers))
            expected |= Counter(tuple(row.values()) for row in rows)
            assert Counter(load(loader, rows, kind, **config)) == expected


@pytest.mark.parametrize("spelling", ["%d %b %Y %H:%M:%S +0000", "%Y/%m/%d %H:%M"])
def test_times_that_are_spelled_anew_double_nothing(loader, spelling):
    load(loader, [event(number) for number in range(9)])
    assert len(load(loader, [event(number, spelling) for number in range(3, 12)])) == 12


def test_an_export_that_ruins_the_times_leaves_the_mirror_its_own(loader):
    before = load(loader, [event(number) for number in (0, 2, 4)])
    assert load(loader, [event(number, "%M:%S.0") for number in (0, 2, 4)]) == before


def test_a_mended_row_replaces_the_broken_one(loader):
    rows = [event(number) for number in range(3)]
    broken = [rows[0] | {"at": "2026-02-30"}, rows[1] | {"lane": "a.pdf"}, rows[2] | {"at": "x"}]
    assert len(load(loader, broken)) == 3
    assert Counter(load(loader, rows)) == Counter(tuple(row.values()) for row in rows)


def test_a_name_that_is_declared_later_is_read_again(loader):
    rows = [event(0) | {"id": 1, "lane": "a.pdf"}]
    assert load(loader, rows, "sqlite")[0][2] == "\ufffd"
    loader.names = ["a.pdf"]
    assert [lane for *_, lane in load(loader, rows, "sqlite")] == ["a.pdf"]


def test_another_time_column_doubles_nothing_and_keeps_older_rows(loader):
    rows = [event(number) | {"ended": event(number + 1)["at"]} for number in range(0, 80, 5)]
    load(loader, rows)
    assert len(load(loader, rows[4:], columns={"at": "ended"})) == len(rows)


def test_a_full_read_keeps_what_was_computed_from_a_pruned_payload(loader):
    columns = {"chars": {"sql": "length(body)"}}
    load(loader, [event(0) | {"id": 1, "body": "four"}], "sqlite", columns=columns)
    load(loader, [event(0) | {"id": 1, "body": None, "model": "m"}], "sqlite", columns=columns)
    assert loader.rows("select chars, model from raw.events") == [("4", "m")]
