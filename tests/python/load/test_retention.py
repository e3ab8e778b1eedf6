"""With `lanewatch_mirror_days`, the mirror forgets whole turns that are past it."""

import pytest

from support.loading import write_store


def events(*rows):
    return {
        "events": [
            {"id": number, "turn_id": turn, "at": day and f"{day} 12:00:00", "lane": "a"}
            for number, (turn, day) in enumerate(rows, 1)
        ]
    }


LOG = [
    ("old", "2026-01-01"),
    ("long", "2026-01-02"),
    ("old", "2026-01-02"),
    (None, "2026-01-03"),
    ("edge", "2026-01-10"),
    ("long", "2026-01-11"),
    ("new", "2026-01-20"),
]


def load(loader, days, rows, kind="sqlite"):
    write_store(loader.store, kind, events(*rows))
    loader.mirror_days = days
    return loader.load(events={}).column("select turn_id from raw.events order by at_utc")


@pytest.mark.parametrize("kind", ["sqlite", "csv"])
def test_turns_expire_whole_and_counted_from_the_newest_event(loader, kind):
    assert load(loader, 10, LOG, kind) == ["long", "edge", "long", "new"]
    assert load(loader, 10, [*LOG, ("next", "2026-01-22")], kind) == ["new", "next"]


def test_nothing_expires_by_default(loader):
    assert len(load(loader, None, LOG)) == len(LOG)


def test_a_row_from_the_future_expires_nothing(loader):
    assert load(loader, 30, [("wrong", "2099-01-01"), *LOG]).count("old") == 2


def test_expired_rows_that_the_store_still_holds_cause_no_full_read(loader):
    rows = [*LOG, ("late", "2026-01-01")]
    load(loader, 10, rows)
    for day in (21, 22):
        rows.append(("next", f"2026-01-{day}"))
        kept = load(loader, 10, rows)
        assert not [message for message in loader.messages if "read again" in message]
    assert kept == ["late", "new", "next", "next"]


def test_a_longer_retention_brings_back_what_the_store_holds(loader):
    load(loader, 10, LOG)
    assert len(load(loader, None, LOG)) == len(LOG)
