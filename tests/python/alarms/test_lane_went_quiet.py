"""Planted stops and harmless silences, one to a stack, in one build."""

from datetime import timedelta

import pytest

from support.builds import build
from support.projects import init, write
from support.timelines import CLOCK, Timelines, daily

MONTH = daily(30, 1, 20)
FIFTY = daily(0, 0, 50)
STOPS = {
    "nearly_always": lambda n: n % 100 != 7,
    "half": lambda n: n % 2,
    "half_but_unlucky": lambda n: n % 7 in (0, 2, 5),
    "after_an_outage": lambda n: not 100 <= n < 300,
    "after_two_outages": lambda n: not (100 <= n < 150 or 300 <= n < 350),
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
    "young",
    "one_hour",
    "two_weeks",
    "long_ago",
    "after_a_holiday",
    "tenth",
]
SILENT = [
    *HARMLESS,
    *("forty_nine", "laptop_shut", "in_flight", "doubtful", "returned", "returning"),
    *("scheduler_runs_on", "too_young", "short_burst", "turned_off"),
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
    stop("tenth", MONTH, daily(0, 0, 120), lambda n: n % 10 == 9)

    stop("forty_nine", MONTH, FIFTY[:49])
    stop("laptop_shut", daily(30, 8, 20), [])
    stop("in_flight", MONTH, FIFTY, ends=False)
    stop("doubtful", MONTH, FIFTY, lanes={None: always})
    stop("returned", MONTH, daily(0, 0, 80), lanes={"recall": lambda n: n == 79})
    stop("returning", MONTH, FIFTY)
    world.turns("returning", [CLOCK], {"recall": always}, ends=False)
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
    project = root / "audit"
    init(project, "--store", plant().write(root / "store.db"), "--lanes", lanes, "--stacks", stacks)
    write(
        project / "seeds" / "retired_lanes.csv",
        "lane,retired_on\nretired,2026-07-21\nretired_too_early,2026-07-20\n",
    )
    return build(project, variables={"as_of": str(CLOCK)})


@pytest.fixture(scope="module")
def messages(built):
    return dict(built.rows("select subject, message from findings where rule = 'lane_went_quiet'"))


@pytest.mark.parametrize("stack", FIRING)
def test_a_stop_is_caught(messages, stack):
    assert f"{stack}/recall" in messages


@pytest.mark.parametrize("stack", SILENT)
def test_a_harmless_silence_raises_nothing(built, messages, stack):
    assert built.rows("select 1 from lane_usage where stack = ?", stack)
    assert f"{stack}/recall" not in messages


def test_a_dead_or_retired_lane_raises_nothing(messages):
    assert {s for s in messages if not s.endswith("/recall")} == {"declared/retired_too_early"}


def test_the_baseline_holds_none_of_the_silence(messages):
    assert messages["half/recall"] == (
        "recall was last seen in half on 2026-08-29, and is absent from the 50 turns since."
        " Until then it was on 280 of 560 turns (50%)."
    )
    assert "on 220 of 220 turns (100%)" in messages["long_ago/recall"]


def test_the_rule_warns(built):
    assert built.results["lane_went_quiet"] == "warn"
