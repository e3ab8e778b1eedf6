"""What holds of any store. Each generated world has a few hundred cases, and is replayed."""

import copy
import random

import pytest

from support import oracle
from support.planted import planted_world
from support.planted.answers import TOPICS, answers, mistakes
from support.planted.generated import KINDS, generated_world
from support.replay import Replay

# A world has no traces. tests/python/traces reaches these.
OF_TRACES = {("lane", "cant_tell/uninstrumented"), ("lane", "retired/withdrawn")}
INPUTS = [
    *("events", "receipts", "saves", "memories", "messages", "extractions", "watermark", "scan"),
    *("memories.save_id", "receipts.turn_id", "receipts.lanes", "events.turn_id"),
]


def test_the_sql_agrees_with_a_plain_reading_of_the_tables(planted):
    met = set()
    for seed in range(2 * len(KINDS)):
        world = generated_world(seed)
        marts = Replay(planted, world)
        for topic, expected in oracle.verdicts(world).items():
            found = answers(marts, topic)
            wrong = {key for key in {*found, *expected} if found.get(key) != expected.get(key)}
            assert {key: (expected.get(key), found.get(key)) for key in wrong} == {}, (seed, topic)
            met.update((topic, verdict) for verdict in expected.values())

    topics = {topic for topic, _ in met}
    vocabulary = planted.rows("select topic, concat_ws('/', status, reason) from vocabulary")
    assert len(topics) == 7
    assert {verdict for verdict in vocabulary if verdict[0] in topics} - met == OF_TRACES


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


@pytest.mark.parametrize("seed", range(8))
def test_losing_several_inputs_accuses_nothing_new(planted, seed):
    world, chance = generated_world(seed * len(KINDS) + seed % 3), random.Random(seed)
    lost = chance.sample(INPUTS, chance.randint(2, 4))
    before = accusations(Replay(planted, world))
    assert accusations(Replay(planted, without(world, lost))) - before == set()


def shuffled(world, chance):
    other = copy.deepcopy(world)
    for rows in (*other.rows.values(), *other.seeds.values(), *other.registries.values()):
        chance.shuffle(rows)
    return other


@pytest.mark.parametrize("seed", [0, 1, 2, 5])
def test_the_order_of_rows_does_not_matter(planted, seed):
    world = generated_world(seed)
    other = shuffled(world, random.Random(seed))
    for number, event in enumerate(other.rows["events"], start=1):
        event["id"] = number
    first, second = Replay(planted, world), Replay(planted, other)
    for topic in TOPICS:
        assert answers(first, topic) == answers(second, topic), topic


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
