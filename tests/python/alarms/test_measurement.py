"""A small run of `python -m benchmark.alarms`, on the SQL that the demo's build compiled."""

from dataclasses import replace

import pytest
from numpy.random import default_rng

from benchmark.alarms import trials
from benchmark.alarms.histories import LANE_RATES, SOURCES, Habits
from benchmark.alarms.incidents import COMMON_FAULTS, INCIDENTS
from benchmark.alarms.replay import Replay


@pytest.fixture(scope="module")
def replay(demo, tmp_path_factory):
    return Replay(demo.project, tmp_path_factory.mktemp("replay"))


def test_the_demo_passes_every_alarm(demo):
    alarms = """
        select distinct status from rule_status
        where regexp_matches(rule, 'went_|yield|stopped|shifted|lossy|not_stored|differs')
    """
    assert demo.rows(alarms) == [("passed",)]


@pytest.mark.parametrize(
    "kind", ["The log is under four weeks old", "Common lanes come by the day", "Four saves a day"]
)
def test_at_most_one_false_alarm_in_100_healthy_nights(replay, kind):
    habits, ages = trials.HISTORIES[kind]
    if habits.turns_per_day:
        habits = replace(habits, turns_per_day=30, lane_rates=LANE_RATES[:14], sources=[])
    found = trials.false_alarms(replay, default_rng(7), habits, ages, count=8)
    assert found.total() <= 8 * len(ages) / 100
    assert not found["outage"]


def test_the_common_faults_are_caught_within_five_days(replay):
    habits = Habits(30, lane_rates=LANE_RATES[:6], sources=SOURCES[:1])
    caught = trials.common_faults(replay, default_rng(7), habits, trials.SETTLED, count=8)
    assert caught == dict.fromkeys(COMMON_FAULTS, 8)


@pytest.mark.parametrize("name", ["A source of 50 saves a day stops", "The same with no key"])
def test_an_incident_is_caught_within_a_week(replay, name):
    assert trials.catches(replay, default_rng(7), INCIDENTS[name], [7], count=8) == [8]
