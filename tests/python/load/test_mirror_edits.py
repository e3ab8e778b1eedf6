"""For what the store still holds, the store is the truth. What it has pruned stays."""

import shutil
from collections import Counter
from datetime import datetime, timedelta
from random import Random

import pytest

from lanewatch.inputs.load import mirror
from support.loading import execute, write_store

START = datetime(2026, 1, 1)
COLUMNS = ("turn_id", "at", "lane", "chars", "state")
STORES = {
    "sqlite": ("sqlite", True),
    "rowid": ("sqlite", False),
    "duckdb": ("duckdb", True),
    "csv with ids": ("csv", True),
    "jsonl": ("jsonl", False),
}


def moved(row, **delta):
    return {"at": str(datetime.fromisoformat(row["at"]) + timedelta(**delta))}


EDITS = {
    "lane": lambda row: {"lane": row["lane"] + "x"},
    "turn": lambda row: {"turn_id": row["turn_id"] and row["turn_id"] + "x"},
    "earlier": lambda row: moved(row, hours=-2, seconds=1),
    "later": lambda row: moved(row, hours=2, seconds=1),
    "lane and time": lambda row: {"lane": row["lane"] + "x"} | moved(row, seconds=7),
    "size": lambda row: {"chars": str(int(row["chars"]) + 1000)},
    "state": lambda row: {"state": None if row["state"] else "error*"},
}


def event(number, prefix="t"):
    """A turn has two events at one time."""
    return {
        "id": number,
        "turn_id": f"{prefix}{number // 2}",
        "at": str(START + timedelta(hours=number // 2)),
        "lane": "ab"[number % 2],
        "chars": str(number),
        "state": None if number % 5 else "error*",
        "tenant": "xy"[number // 2 % 2],
    }


def load(loader, rows, store="sqlite", **config):
    kind, has_ids = STORES[store]
    kept = [{k: v for k, v in row.items() if has_ids or k != "id"} for row in rows]
    write_store(loader.store, kind, {"events": kept})
    return mirrored(loader.load(events=config))


def mirrored(loader):
    return Counter(
        loader.rows("""select turn_id, "at", lane, chars, nullif(state, '') from raw.events""")
    )


def counted(rows):
    return Counter(tuple(row[column] for column in COLUMNS) for row in rows)


@pytest.mark.parametrize("store", STORES)
def test_any_nights_of_edits_pruning_and_restores_leave_each_event_once(loader, store):
    rng = Random(f"{store} 1")
    held = [event(number) for number in range(12)]
    latest = {row["id"]: row for row in held}
    load(loader, held, store)
    for edit in rng.sample(list(EDITS.values()), len(EDITS)):
        backup, share = held, rng.choice([0.2, 1])
        held = [row | edit(row) if rng.random() < share else row for row in held]
        held = held[rng.randrange(3) :] + [
            event(len(latest) + n) for n in range(rng.randrange(2, 5))
        ]
        for held in [held, backup][: rng.choice([1, 1, 2])]:  # noqa: B020
            latest |= {row["id"]: row for row in held}
            assert load(loader, held, store) == counted(latest.values())


@pytest.mark.parametrize("store", STORES)
def test_a_mended_lane_and_zone_double_nothing_where_no_size_is_logged(loader, store):
    rows = [event(number) | {"chars": None} for number in range(30)]
    load(loader, rows, store)
    rows = [row | {"lane": row["lane"].replace("b", "c")} | moved(row, hours=-2) for row in rows]
    assert load(loader, rows, store) == counted(rows)


@pytest.mark.parametrize("edit", ["lane", "earlier", "later"])
def test_an_id_finds_an_edited_row_that_has_no_turn(loader, edit):
    rows = [event(number) | {"turn_id": None} for number in range(12)]
    load(loader, rows)
    rows = [row | EDITS[edit](row) for row in rows]
    assert load(loader, rows) == counted(rows)


@pytest.mark.parametrize(
    ("store", "was", "copies"), [("sqlite", "a", 1), ("jsonl", "", 1), ("jsonl", "a", 2)]
)
def test_an_install_is_edited_if_the_row_keeps_its_id_or_had_none(loader, store, was, copies):
    rows, columns = [event(number) for number in range(4)], {"install_id": "tenant"}
    load(loader, [row | {"tenant": was} for row in rows], store, columns=columns)
    assert load(loader, rows, store, columns=columns) == counted(rows * copies)


def test_a_row_that_is_deleted_and_written_anew_counts_once(loader):
    rows = [event(number) for number in range(8)]
    load(loader, rows)
    rows = [*rows[:2], *rows[3:], rows[2] | {"id": 8, "lane": "c"}]
    assert load(loader, rows) == counted(rows)


@pytest.mark.parametrize("store", STORES)
def test_a_wiped_store_that_counts_its_ids_and_turns_from_the_start_is_no_edit(loader, store):
    rows = [event(number) for number in range(48)]
    load(loader, rows, store)
    later = [row | moved(row, days=1) for row in rows]
    assert load(loader, later, store) == counted(rows + later)


def test_an_edit_in_the_windows_shows_at_once_and_changes_only_its_day(loader, monkeypatch):
    monkeypatch.setattr(mirror, "ALWAYS_COMPARED", 0)
    loader.compare_from = "2026-01-03"
    rows = [event(number) for number in range(240)]
    load(loader, rows)
    rows[97]["state"] = "error*"
    assert load(loader, rows) == counted(rows)
    assert loader.column("select day::text from raw.event_changes where change > 1") == [
        "2026-01-03"
    ]
    assert not loader.messages

    rows[1]["state"] = "error*"
    assert load(loader, rows) == counted(rows)
    assert "read again" in loader.messages[0]


@pytest.mark.parametrize("store", STORES)
def test_a_row_that_is_edited_out_of_the_filter_goes_and_a_pruned_one_stays(loader, store):
    rows = [event(number) | {"tenant": "x"} for number in range(8)]
    load(loader, rows, store, where="tenant = 'x'")
    rows[4]["tenant"] = rows[7]["tenant"] = "y"
    found = load(loader, rows[2:], store, where="tenant = 'x'")
    assert found == counted(row for row in rows if row["tenant"] == "x")


@pytest.mark.parametrize("store", ["sqlite", "jsonl"])
@pytest.mark.parametrize(
    "config", [{"where": "lane <> 'debug'"}, {"query": "select * from events"}]
)
def test_a_filter_that_excludes_nothing_keeps_the_pruned_rows(loader, store, config):
    rows = [event(number) for number in range(10)]
    load(loader, rows, store)
    assert load(loader, rows[6:], store, **config) == counted(rows)
    assert load(loader, rows[8:], store) == counted(rows)
    assert not [message for message in loader.messages if "set aside" in message]


def test_a_renamed_table_keeps_the_pruned_rows(loader):
    rows = [event(number) for number in range(10)]
    load(loader, rows)
    execute(loader.store, "delete from events where id < 5; alter table events rename to log")
    assert mirrored(loader.load(events={"table": "log"})) == counted(rows)


def test_a_filter_that_excludes_rows_sets_the_pruned_ones_aside_and_says_so(loader):
    rows = [event(number) for number in range(12)]
    load(loader, rows)
    assert load(loader, rows[4:], where="tenant = 'y'") == counted(rows[6:8] + rows[10:])
    assert "set aside" in loader.messages[-1]


@pytest.mark.parametrize("store", ["sqlite", "jsonl"])
def test_another_store_is_not_merged_and_the_first_comes_back_even_if_it_has_moved(loader, store):
    staging, prod = ([event(number, prefix) for number in range(8)] for prefix in "sp")
    load(loader, staging, store)
    loader.store = loader.root / "prod"
    assert load(loader, prod[2:], store) == counted(prod[2:])
    assert "set aside" in loader.messages[-1]
    loader.store = loader.root / "moved"
    assert load(loader, staging[4:], store) == counted(staging)
    loader.store = loader.root / "prod"
    assert load(loader, prod[6:], store) == counted(prod[2:])


def test_an_old_backup_at_another_path_loses_nothing(loader):
    rows = [event(number) for number in range(10)]
    load(loader, rows[:4])
    backup = shutil.copy(loader.store, loader.root / "backup")
    load(loader, rows)
    loader.store = backup
    assert mirrored(loader.load(events={})) == counted(rows)
