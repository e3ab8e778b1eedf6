"""Every planted case, through a real build; and those that need a world of their own, replayed."""

import pytest

from support.planted import planted_world
from support.planted.answers import mistakes
from support.planted.variants import VARIANTS
from support.replay import Replay

WORLD = planted_world()


@pytest.mark.parametrize("topic", WORLD.expected)
def test_planted_cases(planted, topic):
    assert mistakes(WORLD, planted, [topic]) == {}


@pytest.mark.parametrize("variant", VARIANTS)
def test_variant(planted, variant):
    world = variant()
    assert mistakes(world, Replay(planted, world)) == {}


def test_the_cases_cover_the_vocabulary(planted):
    worlds = [WORLD, *(variant() for variant in VARIANTS)]
    covered = {
        (topic, answer)
        for world in worlds
        for topic, expected in world.expected.items()
        for answer in expected.values()
    }
    vocabulary = planted.rows("select topic, concat_ws('/', status, reason) from vocabulary")
    assert len(vocabulary) > 70
    of_traces = {("lane", "cant_tell/uninstrumented"), ("lane", "retired/withdrawn")}
    of_traces |= {word for word in vocabulary if word[0] in ("delivery", "model_call", "change")}
    assert set(vocabulary) - covered == of_traces  # ../traces covers these.


@pytest.mark.parametrize(
    ("topic", "mart"),
    [
        ("lane", "lane_liveness"),
        ("turn", "turn_reconciliation"),
        ("coverage", "stack_lane_coverage"),
    ],
)
def test_labels_come_from_the_vocabulary(planted, topic, mart):
    given = planted.rows(f"select distinct status, reason, label from {mart}")
    known = planted.rows("select status, reason, label from vocabulary where topic = ?", topic)
    assert set(given) <= set(known)
    assert {label for status, _, label in given if status == "cant_tell"} == {"can't tell"}


def test_a_save_has_a_count_only_if_it_is_known(planted):
    counts = planted.rows(
        "select distinct outcome, sign(memory_count) from capture_outcomes order by outcome"
    )
    assert counts == [("cant_tell", None), ("kept", 1), ("not_read_yet", None), ("nothing", 0)]


def test_bad_data_fails_only_rules_and_skips_nothing(planted):
    rules = {rule for (rule,) in planted.rows("select rule from rule_status")}
    assert planted.status == 1
    assert planted.nodes("fail") <= rules
    assert planted.nodes("skipped") | planted.nodes("error") == set()


def test_a_replay_equals_the_real_build(planted):
    replay = Replay(planted, WORLD)
    history = {"build_history", "finding_history", "status_changes"}
    marts = {name for (name,) in planted.rows("show tables")} - history
    assert len(marts) > 15
    for mart in marts:
        # These two name the store's folder, which a replay has elsewhere.
        left_out = {"source_health": "location", "findings": "message"}.get(mart, "")
        query = f"select columns(lambda name: name <> '{left_out}') from {mart} order by all"
        assert replay.rows(query) == planted.rows(query), mart
