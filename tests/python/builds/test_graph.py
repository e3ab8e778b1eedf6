"""The graph runs one way, and only staging knows a store. Read from the demo's manifest."""

import json
import re

import pytest

from lanewatch.project.package import macro_value

LAYERS = ["ingest", "staging", "intermediate", "marts", "audit"]
BARRIER = "model.lanewatch.audit_lanewatch__barrier"
ASKS_ABOUT_A_STORE = re.compile(
    r"lanewatch\.(input|role_mapping|seed_rows|seed_name|scan_rows|trace_rows|loaded_table)\("
    r"|setting\('(inputs|stores|seeds|preset)'\)|present_columns|run_query|adapter\."
)


@pytest.fixture(scope="module")
def manifest(demo):
    return json.loads((demo.project / "target" / "manifest.json").read_bytes())


@pytest.fixture(scope="module")
def models(manifest):
    return {name: node for name, node in manifest["nodes"].items() if name.startswith("model.")}


def layer(node):
    return node["fqn"][1]


def after_staging(models):
    return [node for node in models.values() if layer(node) in LAYERS[2:]]


def test_no_edge_runs_backwards(models):
    assert {layer(node) for node in models.values()} == {*LAYERS, "kept"}
    edges = [
        (models[parent], child)
        for child in models.values()
        for parent in child["depends_on"]["nodes"]
        if parent in models and layer(models[parent]) != "kept"
    ]
    backwards = {
        (parent["name"], child["name"])
        for parent, child in edges
        if LAYERS.index(layer(parent)) > LAYERS.index(layer(child))
    }
    # The scanner and the loader have to be told the declared names. These read nothing but seeds.
    assert backwards == {
        ("stg_lanewatch__declared_lanes", "lanewatch_load_settings"),
        ("stg_lanewatch__stacks", "lanewatch_load_settings"),
        ("stg_lanewatch__entry_paths", "lanewatch_load_settings"),
        ("stg_lanewatch__stack_entrypoints", "lanewatch_load_settings"),
    }


def test_no_edge_skips_staging(models):
    skipping = [
        (parent, node["name"])
        for node in after_staging(models)
        for parent in node["depends_on"]["nodes"]
        if parent not in models or layer(models[parent]) == "ingest"
    ]
    assert skipping == []


def test_nothing_after_staging_asks_what_the_store_held(models):
    asking = [n["name"] for n in after_staging(models) if ASKS_ABOUT_A_STORE.search(n["raw_code"])]
    assert asking == []
    assert ASKS_ABOUT_A_STORE.search(models["model.lanewatch.stg_lanewatch__events"]["raw_code"])


def test_every_test_waits_for_every_model(manifest, models):
    parents = manifest["parent_map"]
    ancestors, queue = set(), [BARRIER]
    while queue:
        ancestors.add(node := queue.pop())
        queue += set(parents[node]) - ancestors
    assert set(models) <= ancestors
    assert models[BARRIER]["access"] != "public"
    assert all(BARRIER in parents[node] for node in parents if node.startswith("test."))


def test_every_mart_has_a_guarantee(manifest, models):
    marts = {node["name"] for node in models.values() if node["access"] == "public"}
    tests = [node for node in manifest["nodes"].values() if "lanewatch_guarantee" in node["tags"]]
    parts = {models[p]["name"] for p in manifest["parent_map"]["model.lanewatch.turn_lanes"]}
    tested = {m for test in tests for m in re.findall(r" (\w+)=dict\(", test["raw_code"])}
    assert tested == marts - {"turn_lanes"} | parts


def test_only_a_marts_name_lacks_that_of_the_package(models):
    for node in models.values():
        assert ("lanewatch_" not in node["name"]) == (node["access"] == "public"), node["name"]


def test_dbt_docs_show_only_the_marts(models):
    assert all(node["docs"]["show"] == (node["access"] == "public") for node in models.values())


def test_every_rules_test_has_its_description_and_fix(manifest):
    tests = [node for node in manifest["nodes"].values() if "lanewatch_rule" in node["tags"]]
    assert tests
    for test in tests:
        rule = macro_value("rule_catalog")[test["name"]]
        assert test["description"].startswith(rule["when"])
        assert test["config"]["meta"] == {"fix": rule["fix"]}


def test_every_seed_is_described_with_its_columns(manifest):
    seeds = [node for node in manifest["nodes"].values() if node["resource_type"] == "seed"]
    specs = macro_value("seed_columns")
    assert {seed["name"] for seed in seeds} == {n for n in specs if specs[n]["from"] != "scan"}
    for seed in seeds:
        described = [name for name, column in seed["columns"].items() if column["description"]]
        assert seed["description"]
        assert described == specs[seed["name"]]["columns"]
