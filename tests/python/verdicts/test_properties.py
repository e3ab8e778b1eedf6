"""What holds of any store. Each generated world has a few hundred cases, and is replayed."""

import copy
import random

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from support import oracle
from support.planted import planted_world
from support.planted.answers import TOPICS, answers, mistakes
from support.planted.generated import worlds
from support.replay import Replay

# Shrinking a world would take thousands of replays, and a failure names its case without that.
quick = settings(
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)

INPUTS = [
    *("events", "receipts", "saves", "memories", "messages", "extractions", "watermark", "scan"),
    *("memories.save_id", "receipts.turn_id", "receipts.lanes", "events.turn_id"),
]


def test_the_sql_agrees_with_a_plain_reading_of_the_tables(planted):
    met = set()

    @settings(quick, max_examples=25)
    @given(worlds())
    def check(world):
        marts = Replay(planted, world)
        for topic, expected in oracle.verdicts(world).items():
            assert answers(marts, topic) == expected
            met.update((topic, verdict) for verdict in expected.values())

    check()
    assert len(met) >= 45, "the generated worlds have grown too much alike"


def accusations(marts):
    """Every verdict that says that something is not there."""
    negative = ("nothing/", "dead/no_producer", "gap", "missing", "receipt_missing")
    return {
        (topic, key)
        for topic in ("lane", "turn", "coverage", "turn_lane", "save")
        for key, verdict in answers(marts, topic).items()
        if verdict.startswith(negative)
    } | {("gap", key) for key in answers(marts, "gap")}


def without(world, inputs):
    poorer = copy.deepcopy(world)
    for name in sorted(inputs, reverse=True):  # a column before its table
        if name == "scan":
            poorer.files.clear()
        else:
            poorer.drop(name)
    return poorer


@pytest.mark.parametrize("lost", INPUTS)
def test_losing_an_input_accuses_no_planted_case(planted, lost):
    before = accusations(planted)
    assert {topic for topic, _ in before} >= {"lane", "turn", "coverage", "turn_lane", "save"}
    assert accusations(Replay(planted, without(planted_world(), [lost]))) - before == set()


def test_losing_several_inputs_accuses_nothing_new(planted):
    @settings(quick, max_examples=8)
    @given(st.sets(st.sampled_from(INPUTS), min_size=2, max_size=4), worlds())
    def check(lost, world):
        before = accusations(Replay(planted, world))
        assert accusations(Replay(planted, without(world, lost))) - before == set()

    check()


def shuffled(world, chance):
    other = copy.deepcopy(world)
    for rows in (*other.rows.values(), *other.seeds.values(), *other.registries.values()):
        chance.shuffle(rows)
    return other


def test_the_order_of_rows_does_not_matter(planted):
    @settings(quick, max_examples=4)
    @given(worlds(), st.randoms(use_true_random=True))
    def check(world, chance):
        other = shuffled(world, chance)
        for number, event in enumerate(other.rows["events"], start=1):
            event["id"] = number
        first, second = Replay(planted, world), Replay(planted, other)
        for topic in TOPICS:
            assert answers(first, topic) == answers(second, topic), topic

    check()


@pytest.mark.parametrize("half", [0, 1])
def test_an_install_is_judged_the_same_without_the_others(planted, half):
    world = planted_world()
    names = {row["install_id"] for rows in world.rows.values() for row in rows}
    kept = sorted(name for name in names if isinstance(name, str))[half::2]
    for rows in world.rows.values():
        rows[:] = [row for row in rows if row["install_id"] in kept]
    alone = Replay(planted, world)
    for topic in ("turn", "gap", "turn_lane", "save", "save_counts", "key", "key_counts"):
        together = {key: value for key, value in answers(planted, topic).items() if key[0] in kept}
        assert together
        assert answers(alone, topic) == together, topic


def test_the_order_of_planted_rows_does_not_matter(planted):
    """Events keep their ids here, since an undated one is placed by its id."""
    world = shuffled(planted_world(), random.Random(1))
    assert mistakes(world, Replay(planted, world)) == mistakes(world, planted)
