"""The SQL finds the demo's incident, and fails the right test when the registry lies."""

import json
import shutil

import duckdb
import pytest

from lanewatch.demo.schema import PRIVATE
from lanewatch.project.config import Project
from lanewatch.project.sync import sync
from support.builds import build, copy_checkout
from support.installs import audit_of, demo_install, replace_in
from support.replay import ProjectReplay


def lanes_with(demo, status):
    return {
        lane for (lane,) in demo.rows("select lane from lane_liveness where status = ?", status)
    }


def test_the_demo_passes_and_says_what_it_is(demo):
    assert demo.status == 0, demo.output
    assert set(demo.results.values()) <= {"success", "pass", "no-op"}
    assert "the DEMO, on synthetic data" in demo.output
    assert "18 live, 4 unexercised, 3 dead, 2 receipt_only" in demo.output
    assert "Deprecat" not in demo.output


def test_nine_lanes_are_silent_for_three_reasons(demo):
    assert demo.rows("select count(*), count_if(log_rows = 0) from lane_liveness") == [(27, 9)]
    assert lanes_with(demo, "dead") == {"hook_intent", "lenses", "rolling_summary"}
    assert lanes_with(demo, "receipt_only") == {"skill", "automation"}
    unexercised = {"page_context", "doc_attach", "api_tool", "api_message"}
    assert lanes_with(demo, "unexercised") == unexercised


def test_the_gateway_logs_17_lanes_and_the_hook_one(demo):
    present = "from stack_lane_coverage where status = 'present' and stack = ?"
    assert demo.rows(f"select count(*) {present}", "web") == [(17,)]
    assert demo.rows(f"select lane, log_rows {present}", "headless") == [("hook_memory", 270)]
    assert demo.rows("select count(distinct stack) from stack_lane_coverage") == [(8,)]


def test_the_key_is_born_on_the_18th(demo):
    assert demo.rows(
        "select cut_at::text, shape, rows_without_key, rows_with_key"
        " from provenance_keys where key = 'memory_source'"
    ) == [("2026-08-18 03:59:20", "clean_cut", 8263, 2008)]
    assert demo.rows(
        "select source_label, count(*) from capture_outcomes where outcome = 'nothing' group by all"
    ) == [("Character.AI", 5)]
    assert demo.rows(
        "select distinct outcome, memory_count from capture_outcomes"
        " where saved_at < '2026-08-18 03:59:20'"
    ) == [("cant_tell", None)]
    assert demo.rows("select count(*) from capture_outcomes where outcome = 'not_read_yet'") == [
        (6,)
    ]


def test_no_user_text_leaves_the_stores(demo):
    with duckdb.connect(demo.project / "state" / "working.duckdb", read_only=True) as con:
        tables = con.sql("select schema_name, table_name from duckdb_tables()").fetchall()
        assert len(tables) > 50
        for schema, table in tables:
            leaks = f"from {schema}.{table} as t where contains(t::text, '{PRIVATE}')"
            assert not con.sql(leaks).fetchall(), table
    assert PRIVATE not in demo.output


def test_every_mart_is_published_with_a_contract_and_described_columns(demo):
    nodes = json.loads((demo.project / "target" / "manifest.json").read_text())["nodes"].values()
    marts = [node for node in nodes if node.get("access") == "public"]
    assert {mart["name"] for mart in marts} == {name for (name,) in demo.rows("show tables")}
    for mart in marts:
        assert mart["contract"]["enforced"]
        assert mart["description"]
        assert all(column["description"] for column in mart["columns"].values())
        comments = """
            select comment from duckdb_tables() where table_name = $1
            union all select comment from duckdb_views() where view_name = $1
            union all select comment from duckdb_columns() where table_name = $1
        """
        described = [(part["description"].strip(),) for part in [mart, *mart["columns"].values()]]
        assert sorted(demo.rows(comments, mart["name"])) == sorted(described)


def test_docs_can_be_generated(demo, tmp_path):
    project = shutil.copytree(demo.project, tmp_path / "demo")
    assert build(project, "docs", "generate").status == 0
    catalog = json.loads((project / "target" / "catalog.json").read_text())
    assert "model.lanewatch.findings" in catalog["nodes"]


OWN_SCHEMAS = """
{% macro generate_schema_name(custom_schema_name, node) -%}
    own_{{ custom_schema_name or 'plain' }}
{%- endmacro %}
"""


@pytest.fixture(scope="module")
def lied_to(tmp_path_factory):
    """This project also names its schemas in its own way."""
    project = copy_checkout(tmp_path_factory.mktemp("lies") / "demo")
    (project / "macros" / "generate_schema_name.sql").write_text(OWN_SCHEMAS)
    lanes = project / "demo" / "lanes.toml"
    replace_in(lanes, '"hook_intent"\nemits = "none"', '"hook_intent"\nemits = "log"')
    replace_in(lanes, 'name = "history"\n', 'name = "history"\nemits = "none"\n')
    replace_in(project / "demo" / "stacks.toml", '"worker"', '"wroker"')
    sync(Project(project), check=False)
    return build(project)


def test_a_lying_registry_fails_the_right_tests_and_still_publishes(lied_to):
    assert lied_to.status == 1
    assert not lied_to.nodes("skipped") - {"lanewatch_report", "lanewatch_notebook"}
    assert lied_to.rows(
        "select rule, subject from findings where severity = 'error' and not is_waived order by all"
    ) == [
        ("dead_lane_is_alive", "history"),
        ("dead_set_changed", "history"),
        ("dead_set_changed", "hook_intent"),
        ("lane_without_producer", "hook_intent"),
        ("stack_unknown_process", "web/wroker"),
    ]
    assert lied_to.nodes("fail") == {
        "dead_lane_is_alive",
        "dead_set_changed",
        "lane_without_producer",
        "stack_unknown_process",
    }


def test_the_summary_names_each_subject_with_its_fix(lied_to):
    assert "web/wroker: The stack web names the process wroker" in lied_to.output
    assert "Fix: Declare the process or correct its name" in lied_to.output


def test_dbts_own_message_for_a_failed_test_has_the_fix(lied_to):
    results = json.loads((lied_to.project / "target" / "run_results.json").read_bytes())["results"]
    [failed] = [r for r in results if r["unique_id"] == "test.lanewatch.stack_unknown_process"]
    assert "is not declared. Fix: Declare the process" in failed["message"]
    assert "Did not find matching node" not in lied_to.output


def test_source_freshness_follows_the_projects_own_schema_names(lied_to):
    assert "own_lanewatch.findings" in lied_to.output
    assert build(lied_to.project, "source", "freshness").status == 0
    results = json.loads((lied_to.project / "target" / "sources.json").read_text())["results"]
    newest = {result["unique_id"].split(".")[-1]: result["max_loaded_at"] for result in results}
    assert newest.keys() == {"events", "receipts", "saves", "memories"}
    assert newest["events"].startswith("2026-08-30T11:59")


def test_a_scan_that_misses_a_live_lane_accuses_no_lane(tmp_path):
    demo_install(tmp_path / "agent")
    project = audit_of(tmp_path / "agent", tmp_path / "audit")
    (tmp_path / "agent" / "engine" / "src" / "hook.rs").unlink()
    (tmp_path / "agent" / "hooks" / "attach.py").unlink()
    (project / "seeds" / "external_producers.csv").write_text("lane,location\n")
    blind = ProjectReplay(project)
    assert (blind.raised("error"), blind.raised("warn")) == (set(), {"scan_blind_spot"})
    assert blind.rows("from findings where rule = 'scan_blind_spot' and subject = 'hook_memory'")
    assert not blind.rows("from lane_liveness where producer_status = 'none'")
    assert blind.rows("select reason from lane_liveness where lane = 'doc_attach'") == [
        ("scan_incomplete",)
    ]
