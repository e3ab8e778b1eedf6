"""Each term of a rule's condition decides some case: without it, a planted finding changes."""

import pytest

from support.mutants import condition_mutants
from support.planted import faults, planted_world
from support.planted.answers import answers, mistakes
from support.planted.disk import default_settings, write_project
from support.planted.edges import EDGES, links_that_only_just_broke
from support.planted.variants import VARIANTS
from support.replay import ProjectReplay, Replay

QUERY = "select rule, subject from ({}\n)"
# By findings model: the terms that no replayed world can miss, and why.
UNTESTABLE = {
    "breaches": dict.fromkeys(
        ["rule = 'required_lane_missing'", "is_ongoing"],
        "It chooses what a finding coincides with, not whether to fire.",
    ),
    "captures": {},
    "coverage": {
        "stack is not null": "NULL is `not in` only an empty list, and then nothing is checked.",
    },
    "future": {},
    "inputs": {"files.problem is null": "A file that cannot be read names no seed."},
    "lanes": {},
    "links": {},
    "stacks": {},
}


@pytest.fixture(scope="module")
def edges(planted):
    return {edge: Replay(planted, edge()) for edge in EDGES}


@pytest.fixture(scope="module")
def filtered(tmp_path_factory):
    """A queue that also serves what the mapping says is no save, in a project with slices."""
    world = links_that_only_just_broke()
    world.settings = default_settings(world)
    world.settings["inputs"]["saves"]["where"] = "id is not null"
    world.settings["slices"] = ["source", "custommer"]
    return ProjectReplay(write_project(world, tmp_path_factory.mktemp("filtered")))


@pytest.fixture(scope="module")
def judges(planted, edges, filtered):
    """Each replay, with the findings that some test asserts of it: all of them, or those listed."""
    whole = [Replay(planted, system()) for system in (faults.broken, faults.healthy)]
    worlds = [*(variant() for variant in VARIANTS), planted_world()]
    partial = [*edges.values(), *(Replay(planted, w) for w in worlds if w.expected["finding"])]
    return [
        *((replay, None) for replay in whole),
        *((replay, replay.world.expected["finding"].keys()) for replay in partial),
        (filtered, {("broken_link", "extractions"), ("no_evidence", "slice source")}),
    ]


@pytest.mark.parametrize("edge", EDGES)
def test_a_rule_fires_on_one_side_of_its_edge(edges, edge):
    assert edges[edge].world.expected["finding"]
    assert mistakes(edges[edge].world, edges[edge]) == {}


def test_a_queue_may_serve_more_than_the_mapped_saves(filtered):
    assert ("broken_link", "memories") in answers(filtered, "finding")
    assert ("broken_link", "extractions") not in answers(filtered, "finding")


def test_a_slice_that_no_input_has_fails(filtered):
    assert ("no_evidence", "slice custommer") in answers(filtered, "finding")
    assert ("no_evidence", "slice source") not in answers(filtered, "finding")


@pytest.mark.parametrize("topic", UNTESTABLE)
def test_dropping_a_term_changes_a_finding(judges, topic):
    model = f"audit_lanewatch__findings_{topic}"
    alive = set(condition_mutants(judges[0][0].sql_of(model)))
    assert alive
    for replay, asserted in judges:
        changes, before = condition_mutants(replay.sql_of(model)), set(answers(replay, "finding"))
        rows = sorted(replay.con.execute(QUERY.format(replay.sql_of(model))).fetchall())
        for term in sorted(alive):
            if sorted(replay.con.execute(QUERY.format(changes[term])).fetchall()) == rows:
                continue
            with replay.changed(model, changes[term], "findings"):
                changed = before ^ set(answers(replay, "finding"))
            if changed if asserted is None else changed & asserted:
                alive.remove(term)
    assert alive == set(UNTESTABLE[topic])


def test_terms_are_found_in_brackets_and_not_in_a_case_or_a_between():
    sql = "select 1 where a between 1 and 2 and (b or case when c and d then e end) group by 1"
    assert {term: " ".join(sql.split()[3:-3]) for term, sql in condition_mutants(sql).items()} == {
        "a between 1 and 2": "true and (b or case when c and d then e end)",
        "(b or case when c and d then e end)": "a between 1 and 2 and true",
        "b": "a between 1 and 2 and ( false or case when c and d then e end)",
        "case when c and d then e end": "a between 1 and 2 and (b or false )",
    }
