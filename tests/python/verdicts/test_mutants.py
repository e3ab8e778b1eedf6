"""The planted cases have teeth: dropping a branch of a verdict, or swapping two, fails one."""

import pytest

from support.mutants import OF_OFFERS, mutants
from support.planted import planted_world
from support.planted.answers import TOPICS, mistakes
from support.planted.shapes import shapes_world
from support.planted.variants import VARIANTS
from support.replay import Replay

# The topic whose expectations must notice, and a result that only its `case` can give.
CASES = {
    "lane": "undeclared",
    "producer": "only_mentioned",
    "turn": "receipt_missing",
    "save": "nothing/read_no_facts",
    "coverage": "off_but_seen",
    "turn_lane": "cant_tell/no_stack",
    "launcher": "wrong_stack",
    "key": "leaky",
    "health": "empty",
    "rule": "waived",
}

# Mutants that no input can tell from the original, and why.
EQUIVALENT = {
    "lane": {
        "swap cant_tell/uninstrumented, retired/withdrawn": "A tool has one standing or the other.",
        "swap retired/withdrawn, receipt_only": "Traces have no receipts.",
    },
    "producer": {"swap not_scanned, only_mentioned": "Only a scan can find a mention."},
    "turn": {
        "swap cant_tell/no_events, no_receipt_expected": "A turn with no events has a receipt.",
        "swap cant_tell/unplaced_lane, cant_tell/other_stacks_receipt": (
            "Only the second has a logged lane that its receipt lacks."
        ),
        "swap match, cant_tell/unplaced_lane": "A turn that matches lacks no lane.",
        "swap receipt_missing, cant_tell/before_key": "Only a receipt can have NULL lanes.",
    },
    "save": {
        "swap cant_tell/no_read_marker, not_read_yet/extraction_failed": (
            "A failed extraction is itself a read marker."
        ),
    },
    "coverage": {
        "swap cant_tell/both_lists, off_but_seen": "No lane is off in a stack with both lists.",
        "swap off_by_design, faulty": "A lane that is both was taken by off_but_seen.",
        "swap present, cant_tell/no_traffic": "A lane that was seen is traffic.",
    },
    "turn_lane": {"swap off_by_design, cant_tell/no_stack": "Only a stack can turn a lane off."},
    "launcher": {
        "swap in_no_stack, wrong_stack": "Only a listed file can export the wrong stack.",
        "swap wrong_stack, silent": "The first needs an export, and the second none.",
    },
    "rule": {"swap not_checked, failed": "A rule that is not checked has no findings."},
}


@pytest.fixture(scope="module")
def replays(planted, shapes):
    worlds = [planted_world(), *(variant() for variant in VARIANTS)]
    return [*(Replay(planted, world) for world in worlds), Replay(shapes, shapes_world())]


def survivors(replay, topic, names=None):
    """All the mutants of the topic's `case`, and those of `names` that the world lets through."""
    mart = TOPICS[topic][0]
    [(model, changes)] = [
        (model, changes)
        for model in replay.lineage(mart)
        if f"'{CASES[topic]}'" in replay.sql_of(model)
        and (changes := mutants(replay.sql_of(model), CASES[topic]))
    ]
    known = mistakes(replay.world, replay, [topic]).keys()
    alive = set()
    for name in changes if names is None else names:
        with replay.changed(model, changes[name], mart):
            if mistakes(replay.world, replay, [topic]).keys() <= known:
                alive.add(name)
    return set(changes), alive


@pytest.mark.parametrize("topic", CASES)
def test_each_mutant_fails_a_planted_case(replays, topic, record_property):
    made, alive = set(), None
    for replay in replays:
        if replay.world.expected[topic] and alive != set():
            made, alive = survivors(replay, topic, alive)
    record_property("mutants", len(made))
    assert len(made) >= 5
    alive -= set().union(*OF_OFFERS.values())  # See traces/test_offers.py.
    assert alive == set(EQUIVALENT.get(topic, {}))


def test_mutants_ignore_layout_comments_strings_and_inner_cases():
    first, second = "WHEN a = 'end' THEN 'x'", "when (case when b then 1 end) then 'x'"
    made = mutants(f"CASE -- when\n{first} {second} else 'y' END", "x")
    assert {name: " ".join(sql.split()[3:-3]) for name, sql in made.items()} == {
        "drop x": second,
        "drop x #2": first,
        "swap x, x #2": f"{second} {first}",
    }
