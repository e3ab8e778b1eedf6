"""Planted stops and harmless silences, one to a stack, in one store."""

from datetime import timedelta

import pytest

from support.projects import write
from support.timelines import CLOCK, Timelines, daily, messages

MONTH = daily(30, 1, 20)
FIFTY = daily(0, 0, 50)
STOPS = {
    "nearly_always": lambda n: n % 100 != 7,
    "half": lambda n: n % 2,
    "half_but_unlucky": lambda n: n % 7 in (0, 2, 5),
    "after_an_outage": lambda n: not 100 <= n < 300,
    "after_two_outages": lambda n: not (100 <= n < 150 or 300 <= n < 350),
    "after_a_bad_hour": lambda n: not 302 <= n < 318,
    "newborn": lambda n: n >= 440,
}
HARMLESS = {
    "rare": lambda n: n % 100 == 99,
    "one_burst": lambda n: n >= 560,
    "by_the_day": lambda n: n // 60 % 3 != 1,
}
FIRING = [
    *STOPS,
    "unknown",
    "long_ago",
    "after_a_holiday",
    "tenth",
    "seen_once_since",
    "beside_a_scheduler",
    "steady_among_resters",
    "rest_grew_long",
]
NOTED = ["young", "two_weeks", "one_hour", "short_burst", "among_resters"]
SILENT = [
    *HARMLESS,
    *("nineteen", "laptop_shut", "in_flight", "doubtful", "returned", "returning"),
    *("scheduler_runs_on", "too_young", "turned_off", "lost_its_turn_id"),
]


def always(_):
    return True


def plant():
    world = Timelines()

    def stop(stack, before, after, is_on=always, lane="recall", **later):
        world.turns(stack, before, {lane: is_on})
        world.turns(stack, after, **later)

    for stack, is_on in (STOPS | HARMLESS).items():
        stop(stack, MONTH, FIFTY, is_on)
    stop(None, MONTH, FIFTY)
    stop("young", daily(2, 1, 40), FIFTY, STOPS["half"])
    stop(
        "one_hour",
        daily(1, 1, 200),
        [CLOCK - timedelta(minutes=n) for n in range(50)],
        STOPS["half"],
    )
    stop("two_weeks", daily(16, 14, 100), daily(13, 0, 4)[:50], STOPS["half"])
    stop("long_ago", daily(200, 190, 20), daily(189, 0, 2))
    stop("after_a_holiday", daily(90, 60, 10) + daily(1, 1, 3), FIFTY)
    stop("tenth", MONTH, daily(0, 0, 160), lambda n: n % 10 == 9)
    stop("beside_a_scheduler", MONTH, FIFTY[::2])
    world.turns("beside_a_scheduler", MONTH + FIFTY[1::2], source="cron")

    # Other lanes show that in this stack a lane may be away for a day.
    resters = {"a": lambda n: n // 20 % 5, "b": lambda n: n // 20 % 7}
    for stack, others, is_on, after in [
        ("among_resters", resters, STOPS["half"], FIFTY),
        ("steady_among_resters", resters, always, FIFTY),
        ("rest_grew_long", resters, STOPS["half"], daily(3, 0, 20)),
    ]:
        world.turns(stack, daily(33, 4, 20), {"recall": is_on, **others})
        world.turns(stack, after, dict.fromkeys(others, always))

    world.turns("lost_its_turn_id", MONTH, {"recall": always}, install="b")
    world.turns("lost_its_turn_id", FIFTY, install="b")
    world.add("events", "b", kind="inject", lane="recall", at=str(FIFTY[-1]))
    stop("nineteen", MONTH, FIFTY[:19])
    stop("laptop_shut", daily(30, 8, 20), [])
    stop("in_flight", MONTH, FIFTY, ends=False)
    stop("doubtful", MONTH, FIFTY, lanes={None: always})
    stop("returned", MONTH, daily(0, 0, 80), lanes={"recall": lambda n: n >= 60})
    stop("seen_once_since", MONTH, daily(1, 0, 80), lanes={"recall": lambda n: n == 150})
    stop("returning", daily(30, 2, 20), daily(1, 1, 50))
    world.turns("returning", FIFTY[:10], {"recall": always}, ends=False)
    stop("scheduler_runs_on", daily(30, 8, 20), daily(7, 0, 10), source="cron")
    stop("too_young", daily(1, 1, 20), FIFTY)
    stop("short_burst", daily(1, 1, 100), FIFTY, STOPS["half"])
    stop("turned_off", daily(40, 20, 20), FIFTY)
    for lane in ("dead", "retired", "retired_too_early"):
        stop("declared", daily(60, 40, 5), daily(39, 0, 2), lane=lane)
    return world


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("lanes")
    lanes = write(root / "lanes.csv", "lane,emits\nbase,log\nrecall,log\ndead,none\n")
    stacks = write(root / "stacks.toml", '[stacks.turned_off]\nlanes_off = ["recall"]\n')
    retired = "lane,retired_on\nretired,2026-07-21\nretired_too_early,2026-07-20\n"
    return plant().audit(
        root, "--lanes", lanes, "--stacks", stacks, seeds={"retired_lanes": retired}
    )


@pytest.fixture(scope="module")
def warned(built):
    return messages(built, "lane_went_quiet")


@pytest.mark.parametrize("stack", FIRING)
def test_a_stop_is_caught(warned, stack):
    assert f"{stack}/recall" in warned


@pytest.mark.parametrize("stack", SILENT + NOTED)
def test_a_silence_that_may_be_harmless_is_no_warning(built, warned, stack):
    assert built.rows("select 1 from lane_usage where stack = ?", stack)
    assert f"{stack}/recall" not in warned


def test_a_silence_that_looks_like_a_rest_is_a_note(built):
    assert set(messages(built, "lane_may_have_stopped")) == {f"{stack}/recall" for stack in NOTED}


def test_a_dead_or_retired_lane_raises_nothing(warned):
    assert {s for s in warned if not s.endswith("/recall")} == {"declared/retired_too_early"}


def test_the_baseline_holds_none_of_the_silence(warned):
    assert warned["half/recall"].startswith(
        "Since 2026-08-30, recall in half is absent from 50 of 50 turns, and was last seen on"
        " 2026-08-29. Until then it was on 280 of 560 turns (50%)."
    )
    assert "on 220 of 220 turns (100%)" in warned["long_ago/recall"]
    assert warned["unknown/recall"].startswith("Since 2026-08-30, recall is absent")
