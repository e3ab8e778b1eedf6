"""A parent project on the agent's own PostgreSQL, through dbt's ordinary commands."""

import pytest
import yaml

from benchmark.engines import postgres
from benchmark.engines.base import SCHEMA
from lanewatch.project import package_link
from support.builds import build
from support.projects import write
from support.warehouses import lanewatch

TABLES = """
create schema agent;
create type agent.role as enum ('user', 'assistant');
create materialized view agent.log as
select i as id, gen_random_uuid() as turn_id, 'rogue' as lane,
    cast(timestamptz '2026-03-01 00:00Z' + i * interval '1 hour' as timestamptz(3)) as at
from generate_series(1, 200) as i;
create table agent.receipts as select id, turn_id, at, array[lane] as lanes from agent.log;
create table agent.notes as select id, at as made from agent.log;
create table agent.facts as select id as save_id, made as created_at from agent.notes;
create table agent.messages as select id, id as save_id, 'user'::agent.role as role from agent.notes
"""
INPUTS = {
    "events": {"source": ["agent", "log"]},
    "receipts": {"query": "select *, 1 as twice, 2 as twice from agent.receipts"},
    "saves": {"ref": "stg_notes"},
    "memories": {"source": ["agent", "facts"]},
    "messages": {"table": "agent.messages"},
    "extractions": {"table": "agent.queue"},
}
MARTS = f"{SCHEMA}_lanewatch"


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with postgres.start(tmp_path_factory.mktemp("engine")) as started:
        started.query([TABLES])
        yield started


@pytest.fixture(scope="module")
def first(engine, tmp_path_factory):
    """Each test goes on from the last."""
    project = tmp_path_factory.mktemp("parent")
    tables = [{"name": name} for name in ("log", "notes", "facts")]
    output = engine.profile | {"autocommit": True}
    for name, content in {
        "dbt_project.yml": {
            "name": "parent",
            "profile": "parent",
            "flags": {"send_anonymous_usage_stats": False},
            "vars": {"lanewatch_as_of": "2026-03-10", "lanewatch_inputs": INPUTS},
        },
        "profiles.yml": {"parent": {"target": "t", "outputs": {"t": output}}},
        "packages.yml": {"packages": [{"local": "dbt_packages/lanewatch"}]},
        "models/sources.yml": {"sources": [{"name": "agent", "tables": tables}]},
    }.items():
        write(project / name, yaml.safe_dump(content))
    write(
        project / "models" / "stg_notes.sql",
        "{{ config(materialized='ephemeral') }}"
        " select id, made as saved_at from {{ source('agent', 'notes') }}",
    )
    package_link.install(project / "dbt_packages" / "lanewatch")
    built = build(project, own_process=True)
    assert built.results, built.output
    assert not built.nodes("error") | built.nodes("skipped"), built.output
    return built


def test_a_role_can_be_any_kind_of_relation(first, engine):
    [health] = engine.query(
        [f"select input, row_count, unreadable_rows from {MARTS}.source_health where status = 'ok'"]
    )
    assert sorted(health) == [(role, 200, 0) for role in sorted(INPUTS.keys() - {"extractions"})]


def test_a_table_that_is_named_and_absent_fails(first):
    assert first.results["no_evidence"] == "fail"
    assert "The table for extractions (queue) is not in the schema agent" in first.output


def test_fetch_works_under_autocommit(first):
    fetched = lanewatch(first.project, "fetch")
    assert fetched.returncode == 0, fetched.stdout
    assert first.rows("select count(*) from capture_outcomes where outcome = 'kept'") == [(200,)]


def test_an_empty_build_passes_and_records_nothing(first, engine):
    journal = f"select * from {MARTS}_kept.lanewatch_journal order by entry, topic, subject"
    before = engine.query([journal])
    empty = build(first.project, "build", "--empty", own_process=True)
    assert empty.status == 0, empty.output
    assert engine.query([journal]) == before != [[]]
    assert engine.query([f"select build_number from {MARTS}.build_history"]) == [[(1,)]]


def test_nothing_of_ours_bars_the_agent_from_changing_its_tables(first, engine):
    engine.query(["drop materialized view agent.log"])
    engine.query(["drop table agent.receipts, agent.notes, agent.facts, agent.messages"])
    engine.query(["drop type agent.role"])
    assert engine.query(["select * from pg_tables where schemaname = 'agent'"]) == [[]]
