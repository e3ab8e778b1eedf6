"""Stores with no read marker, at four saves a day: one case to an install."""

from datetime import timedelta

import pytest

from support.timelines import Timelines, daily, messages

FORTNIGHT, THREE_DAYS = daily(16, 3, 4), daily(2, 0, 4)


def mostly(fate):
    return lambda n: fate if n % 7 else "empty"


def empty(_):
    return "empty"


def nightly(world, name, first, last, until):
    """Its memories name no save, and are all written in the small hours."""
    world.saves(name, daily(first, last, 4), empty, install=name)
    for moment in daily(first - 1, until, 1):
        world.add("memories", name, created_at=str(moment - timedelta(hours=8)))


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    world = Timelines()

    def case(name, before, after, fate, later_fate=empty, **columns):
        world.saves(name, before, mostly(fate), install=name, version="1.9", **columns)
        world.saves(name, after, later_fate, install=name, version="2.0", **columns)

    case("keyed", FORTNIGHT, THREE_DAYS, "kept")
    case("keyless", daily(17, 4, 4), daily(3, 0, 4), "keyless")
    nightly(world, "nightly", 30, 0, until=5)
    world.saves(None, FORTNIGHT, mostly("kept"), install="no source")
    world.saves(None, THREE_DAYS, empty, install="no source")

    case("one_empty_day", daily(16, 1, 4), daily(0, 0, 4), "kept")
    case("lost_its_key", FORTNIGHT, THREE_DAYS, "kept", mostly("keyless"))
    case("slow", daily(16, 1, 30), daily(0, 0, 30), "kept", delay=timedelta(hours=11))
    nightly(world, "nightly_and_well", 30, 0, until=0)
    return world.audit(tmp_path_factory.mktemp("unread"), without=["saves.processed_at"])


def test_it_fires_with_no_read_marker_and_with_no_key(marts):
    assert set(messages(marts, "memories_stopped")) == {"keyed", "keyless", "nightly", "unknown"}


def test_it_says_what_changed(marts):
    [(message, since_at, coincides_with)] = marts.rows(
        "select message, since_at, coincides_with from findings"
        " where subject = 'keyed' and rule = 'memories_stopped'"
    )
    assert message.startswith(
        "Since 2026-08-28, 0 of 12 saves from keyed led to a memory (0%)."
        " Until then 48 of 56 did (86%)."
    )
    assert (since_at, coincides_with) == (THREE_DAYS[0], "version 2.0")


def test_a_source_with_no_name_is_not_named(marts):
    assert "0 of 12 saves led to a memory" in messages(marts, "memories_stopped")["unknown"]


def test_a_yield_that_cannot_be_seen_does_not_pass(marts):
    assert marts.rows("select status from rule_status where rule = 'yield_dropped'") == [
        ("not_checked",)
    ]
