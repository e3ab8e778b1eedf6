"""One parent project that does all that a parent may, through dbt's ordinary commands.

Each test goes on from the last.
"""

import shutil

import duckdb
import pytest
import yaml

from lanewatch.cli import main
from lanewatch.project import package_link
from support.builds import BIN, build, run
from support.projects import write

PROJECT = """
name: parent
profile: parent
flags: {send_anonymous_usage_stats: false}
models: {+materialized: table, +full_refresh: true}
data_tests: {lanewatch: {undeclared_lane: {+severity: warn}}}
vars:
  lanewatch_as_of: "2026-03-10"
  lanewatch_inputs:
    events: {source: [agent, log], columns: {at: ts}}
    receipts: {query: select * from agent.receipts}
    saves: {ref: stg_notes}
    memories: {source: [agent, facts]}
    extractions: {table: agent.queue, optional: true}
"""
FILES = {
    "seeds/lanes.csv": "lane\nmemory\n",
    "macros/ref.sql": """
        {% macro ref() %}{{ return(builtins.ref(*varargs, **kwargs).include(database=false)) }}
        {% endmacro %}
    """,
    "models/processes.sql": "select 'billing' as process",
    "models/base_notes.sql": "{{ config(materialized='view') }} select * from agent.notes",
    "models/own_notes.sql": """
        {{ config(materialized='ephemeral') }} select * from {{ ref('base_notes') }} as notes
    """,
    "models/stg_notes.sql": """
        {{ config(materialized='ephemeral') }}
        with notes as (select * from {{ ref('own_notes') }})
        select id, made as saved_at from notes -- the last line
    """,
}
TABLES = """
create schema agent;
create table agent.log as
select i as id, 't' || i as turn_id, timestamp '2026-03-01' + to_hours(i) as ts,
    if(i < 100 and i % 2 = 0, 'rogue', 'memory') as lane
from range(200) t(i);
create table agent.receipts as
select 't1' as turn_id, timestamp '2026-03-01 01:00' as "at", {lane: 'memory'} as lanes;
create table agent.notes as select 1 as id, timestamp '2026-03-01' as made;
"""
HISTORY = "from prod_lanewatch.finding_history order by all"


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    project = tmp_path_factory.mktemp("parent")
    facts = project / "facts.parquet"
    tables = [
        {"name": "log", "config": {"event_time": "ts"}},
        {"name": "facts", "config": {"meta": {"external_location": f"read_parquet('{facts}')"}}},
    ]
    output = {"type": "duckdb", "path": str(project / "warehouse.duckdb"), "threads": 2}
    outputs = {name: output | {"schema": name} for name in ("prod", "ci")}
    for name, text in {
        "dbt_project.yml": PROJECT,
        "profiles.yml": yaml.safe_dump({"parent": {"target": "prod", "outputs": outputs}}),
        "packages.yml": "packages: [{local: dbt_packages/lanewatch}]",
        "models/sources.yml": yaml.safe_dump({"sources": [{"name": "agent", "tables": tables}]}),
        **FILES,
    }.items():
        write(project / name, text)
    package_link.install(project / "dbt_packages" / "lanewatch")
    with duckdb.connect(output["path"]) as con:
        con.execute(TABLES)
        con.sql("select 1 as save_id, timestamp '2026-03-02' as created_at").to_parquet(str(facts))
    built = build(project)
    assert built.status == 0, built.output
    shutil.copytree(project / "target", project / "prod_state")
    return built


def rows(built, sql):
    with duckdb.connect(built.project / "warehouse.duckdb", read_only=True) as con:
        return con.sql(sql).fetchall()


def test_a_role_can_be_any_kind_of_relation(first):
    health = "from prod_lanewatch.source_health where status <> 'not_configured'"
    assert dict(rows(first, f"select input, row_count {health}")) == {
        "events": 200,
        "receipts": 1,
        "saves": 1,
        "memories": 1,
        "extractions": None,
    }
    assert rows(first, f"select missing_columns {health} and input = 'receipts'") == [("id",)]
    assert rows(first, "select outcome from prod_lanewatch.capture_outcomes") == [("kept",)]


def test_an_optional_table_may_be_absent(first):
    assert first.results["no_evidence"] == "pass"
    assert first.results["input_missing"] == "warn"


def test_a_model_with_the_name_of_a_seed_is_no_registry(first):
    assert rows(first, "from prod_lanewatch_staging.stg_lanewatch__processes") == []


def test_the_parents_own_ref_reaches_the_package(first):
    compiled = first.project / "prod_state/compiled/lanewatch/models/audit/rule_status.sql"
    assert 'from "prod_lanewatch"."findings"' in compiled.read_text()


def test_dbts_own_severity_is_that_of_the_finding(first):
    assert first.results["undeclared_lane"] == "warn"
    assert "WARN undeclared_lane" in first.output
    severities = "select severity from prod_lanewatch.findings where rule = 'undeclared_lane'"
    assert rows(first, severities) == [("warn",)]


def test_a_sampled_run_leaves_the_history_though_it_makes_every_table_anew(first):
    history = rows(first, HISTORY)
    assert ("undeclared_lane", "rogue") in [row[:2] for row in history]
    sampled = build(first.project, "run", "--sample", "{start: '2026-03-08', end: '2026-03-10'}")
    assert sampled.status == 0, sampled.output
    assert rows(first, "from prod_lanewatch.findings where subject = 'rogue'") == []
    assert "not every row was read" in sampled.output
    assert rows(first, HISTORY) == history
    assert rows(first, "select build_number from prod_lanewatch.build_history") == [(1,)]


def test_the_marts_of_a_partial_run_are_not_fetched(first):
    refused = run([BIN / "lanewatch", "fetch"], cwd=first.project)
    assert refused.returncode == 2
    assert "was partial" in refused.stdout


def test_tests_can_be_deferred(first):
    state = ["--defer", "--state", first.project / "prod_state"]
    deferred = build(first.project, "test", "--target=ci", *state, "--select=input_missing")
    assert deferred.status == 0, deferred.output
    assert deferred.results["input_missing"] == "warn"


def test_a_materialization_that_cannot_keep_the_history_is_refused(first):
    history = rows(first, HISTORY)
    write(first.project / "dbt_project.yml", PROJECT.replace(": table,", ": view,"))
    refused = build(first.project)
    assert refused.status == 2
    assert "Move that setting down a level, under `parent:`" in refused.output
    assert rows(first, HISTORY) == history


def test_sync_writes_no_seed_beside_a_model_of_its_name(first):
    assert main(["sync", "--check", f"--project-dir={first.project}"]) == 0
