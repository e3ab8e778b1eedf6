"""A subject with no input is not built, and that changes no row."""

import re
from functools import cache
from types import SimpleNamespace

import pytest

from lanewatch.project.package import Macros, macro_value
from stand_ins import FILE, stand_ins, subjects_of
from support.compiled import EVERY_SUBJECT, compiled_nodes
from support.planted import faults
from support.planted.disk import default_settings
from support.planted.world import COLUMNS, NOW
from support.replay import Replay

SUBJECTS = macro_value("subjects")
STANDALONE = {"lanewatch_mode": "standalone"}


@pytest.fixture(scope="module")
def nodes():
    inputs = {role: {"table": role} for role in COLUMNS}
    settings = {"lanewatch_inputs": inputs, "lanewatch_as_of": str(NOW)}
    return compiled_nodes(STANDALONE | EVERY_SUBJECT | settings)


@pytest.fixture(
    scope="module",
    params=[
        {"traces", "source", "memory"},
        {"traces", "log"},
        {"traces", "receipts"},
        set(SUBJECTS),
    ],
    ids=lambda absent: "no " + ", ".join(sorted(absent)),
)
def built(request, nodes):
    """Every model, on a broken system that lacks some subjects."""
    absent, world = request.param, faults.broken()
    lost = {role for subject in absent for role in SUBJECTS[subject]["roles"]}
    inputs = default_settings(world)["inputs"]
    world.settings["inputs"] = {role: inputs[role] for role in inputs if role not in lost}
    if "source" in absent:
        world.settings["scan"] = {}
    marts = Replay(nodes, world)
    for name in nodes:
        marts.need(name)
    disabled = {name for name, node in nodes.items() if set() < subjects_of(node) <= absent}
    return SimpleNamespace(marts=marts, absent=absent, disabled=disabled)


def test_what_is_not_built_would_have_had_no_row(built):
    assert built.disabled
    con, sql_of = built.marts.con, built.marts.sql_of
    assert [name for name in built.disabled if con.sql(sql_of(name)).fetchall()] == []


def test_a_model_gives_the_same_with_stand_ins(built, nodes):
    con, read = built.marts.con, set()
    for name in nodes.keys() - built.disabled:
        parents = {node.split(".")[-1] for node in nodes[name]["depends_on"].get("nodes", [])}
        read |= parents & built.disabled
        whole = sql = built.marts.sql_of(name)
        for parent in parents & built.disabled:
            relation = nodes[parent]["relation_name"] or f"__dbt__cte__{parent}"
            sql = re.sub(rf"{re.escape(relation)}(?!\w| as \()", stand_in(parent), sql)
        if sql != whole:
            rows = [con.sql(query).order("all").fetchall() for query in (whole, sql)]
            assert rows[0] == rows[1], name
    assert read


@cache
def stand_in(name):
    return Macros(STANDALONE)["empty_stand_in"](name)


def test_the_stand_ins_are_up_to_date(demo):
    assert FILE.read_text(encoding="utf-8") == stand_ins(demo.project), "Run `make stand-ins`."


def test_a_rule_without_a_test_could_not_have_fired(built):
    needs = {need for subject in built.absent for need in SUBJECTS[subject]["needs"]}
    catalog = macro_value("rule_catalog")
    untested = {rule for rule in catalog if needs & set(catalog[rule]["needs"])}
    statuses = dict(built.marts.rows("select rule, status from rule_status"))
    assert statuses.keys() == catalog.keys()
    assert {statuses[rule] for rule in untested} == {"not_checked"}
    assert "failed" in statuses.values()


def test_every_role_feeds_a_subject():
    roles = {role for subject in SUBJECTS.values() for role in subject["roles"]}
    assert roles == macro_value("input_roles").keys()


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, set()),
        ({"preset": "otlp"}, {"log", "traces"}),
        ({"preset": ["claude-code", "claude-mem"]}, {"log", "traces", "memory"}),
        ({"traces": {"store": "main"}}, {"log", "traces"}),
        ({"inputs": {"trace_turns": {"table": "turns"}}}, {"log", "traces"}),
        ({"preset": "vodou", "scan": {"trees": ["code"]}}, {"log", "receipts", "memory", "source"}),
        ({"preset": "vodou", "inputs": {"receipts": {}}}, {"log", "receipts", "memory"}),
        ({"preset": "vodou", "inputs": {"receipts": None}}, {"log", "memory"}),
        ({"scan": {"trees": []}, "inputs": {"memories": {"table": "facts"}}}, {"memory"}),
        ({"mode": "warehouse", "seeds": ["lanes"]}, set()),
        ({"mode": "warehouse", "seeds": {"scan_sites": "sites"}}, {"source"}),
    ],
)
def test_the_settings_say_which_subjects_have_input(settings, expected):
    macros = Macros(STANDALONE | {f"lanewatch_{name}": value for name, value in settings.items()})
    assert {subject for subject in SUBJECTS if macros["has_input"](subject)} == expected
