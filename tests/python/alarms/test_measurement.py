"""A small run of `python -m benchmark.alarms`, on the SQL that the demo's build compiled."""

from random import Random

import pytest

from benchmark.alarms import trials
from benchmark.alarms.histories import Habits
from benchmark.alarms.replay import Replay


@pytest.fixture(scope="module")
def replay(demo, tmp_path_factory):
    return Replay(demo.project, tmp_path_factory.mktemp("replay"))


def test_the_demo_passes_all_three(demo):
    query = "select status from rule_status where rule like '%went_quiet' or rule = 'yield_dropped'"
    assert demo.rows(query) == [("passed",)] * 3


def test_at_most_one_false_alarm_in_100_healthy_nights(replay):
    found = trials.false_alarms(replay, Random(7), Habits(50), nights=300)
    assert found.open_nights.trials == 300
    assert found.per_100_nights <= 1


@pytest.mark.parametrize("ages", [trials.SETTLED, range(2, 5)], ids=["settled", "young"])
def test_every_stop_of_a_common_lane_is_caught_after_50_turns(replay, ages):
    caught = trials.lane_stops(replay, Random(7), Habits(100), 25, later_turns=50, ages=ages)
    assert all(tally.hits == tally.trials > 0 for rate, tally in caught.items() if rate >= 0.5)


def test_a_stopped_daily_source_is_caught_within_a_week(replay):
    assert trials.capture_stops(replay, Random(7), 20, "daily", days=7).hits == 20


@pytest.mark.parametrize("saves_per_day", [15, 100])
def test_a_climb_in_empty_saves_is_caught(replay, saves_per_day):
    assert trials.yield_drops(replay, Random(7), 50, saves_per_day, trials.CLIMB).hits == 50
