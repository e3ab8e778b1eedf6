"""lanewatch in someone else's dbt project, on tables that are already in the warehouse."""

import duckdb
import pytest

from support.builds import build, copy_checkout
from support.projects import write

PROJECT = """
name: shop
profile: shop
flags: {send_anonymous_usage_stats: false}
vars:
  lanewatch_as_of: "2026-03-10"
  lanewatch_seeds: {lanes: context_sources, entry_paths: entry_paths}
  lanewatch_inputs:
    events:
      source: [agent, log]
      where: tenant = 'a'
      columns: {at: ts, lane: Part Name}
    receipts: {table: agent.receipts}
    saves: {ref: stg_notes}
    memories:
      query: select facts.created_at, links.note as save_id
        from agent.facts join agent.links using (id)
"""
TABLES = """
create schema agent;
create table agent.log (
    ts timestamptz, "Part Name" text, turn_id int, tenant text, source text, meta json
);
insert into agent.log values
    ('2026-03-09 10:00+02', 'recall', 1, 'a', 'chat', '{"state": "timeout"}'),
    ('2026-03-09 11:00+02', 'recall', 2, 'a', 'chat', null),
    ('2026-03-09 12:00+02', 'other_tenant', 3, 'b', 'chat', null);
create table agent.receipts as from (values
    (timestamp '2026-03-09 08:00', 1.0, ['recall']),
    (timestamp '2026-03-09 09:00', 2.0, ['recall', 'tools'])
) t(created_at, turn_id, lanes);
create table agent.notes as from (values
    (1, date '2026-03-01', timestamp '2026-03-02'), (2, date '2026-03-03', timestamp '2026-03-04'),
    (3, date '2026-03-09', null)
) t(id, saved_at, processed_at);
create table agent.facts as select 7 as id, epoch_ms(timestamp '2026-03-02') as created_at;
create table agent.links as select 7 as id, '1' as note;
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    root = tmp_path_factory.mktemp("consumer")
    project, warehouse = root / "shop", root / "warehouse.duckdb"
    copy_checkout(root / "lanewatch")
    output = f"{{type: duckdb, path: '{warehouse}', settings: {{TimeZone: Asia/Tokyo}}}}"
    for name, text in {
        "dbt_project.yml": PROJECT,
        "profiles.yml": f"shop: {{target: dev, outputs: {{dev: {output}}}}}",
        "packages.yml": "packages: [{local: ../lanewatch}]",
        "seeds/context_sources.csv": "lane\nrecall\ntools\nprofile\n",
        "seeds/entry_paths.csv": "source,stack,writes_receipts\nchat,web,true\n",
        "models/sources.yml": "sources: [{name: agent, tables: [{name: log}, {name: notes}]}]",
        "models/stg_notes.sql": "select * from {{ source('agent', 'notes') }}",
        "models/findings.sql": "select 'the shop has a model of this name too' as finding",
        "models/dead_lanes.sql": "select * from {{ ref('lanewatch', 'lane_liveness') }}",
    }.items():
        write(project / name, text)
    with duckdb.connect(warehouse) as con:
        con.execute(TABLES)
    assert build(project, "deps").status == 0
    return build(project)


def rows(shop, sql):
    with duckdb.connect(shop.project.parent / "warehouse.duckdb", read_only=True) as con:
        return con.sql(sql).fetchall()


def test_the_marts_land_in_a_schema_of_their_own(shop):
    assert shop.nodes("fail") == {"receipt_claim_not_logged", "emits_mismatch"}, shop.output
    assert not shop.nodes("error")
    assert rows(
        shop, "select lane, status, last_seen_at::text from main_lanewatch.lane_liveness order by 1"
    ) == [
        ("profile", "cant_tell", None),
        ("recall", "live", "2026-03-09 09:00:00"),
        ("tools", "receipt_only", "2026-03-09 09:00:00"),
    ]
    assert rows(
        shop, "select turn_id, status from main_lanewatch.turn_reconciliation order by 1"
    ) == [
        ("1", "match"),
        ("2", "gap"),
    ]
    assert rows(
        shop, "select save_id, outcome from main_lanewatch.capture_outcomes order by 1"
    ) == [
        ("1", "kept"),
        ("2", "nothing"),
        ("3", "not_read_yet"),
    ]
    assert shop.nodes("warn") == {"lane_failing"}


def test_a_failing_rule_skips_none_of_the_parents_models(shop):
    assert shop.results["dead_lanes"] == "success"


def test_the_demo_and_the_loader_stay_out(shop):
    assert not {"lanes", "waivers", "lanewatch_load"} & shop.results.keys()
    assert "DEMO" not in shop.output
    assert not (shop.project / "output").exists()
    assert not (shop.project / "state").exists()


def test_the_hooks_are_silent_when_the_package_is_not_selected(shop):
    own = build(shop.project, "build", "--select", "stg_notes")
    assert own.status == 0
    assert "lanewatch:" not in own.output
    assert rows(
        shop, "select count(distinct build_id) from main_lanewatch_kept.lanewatch_journal"
    ) == [(1,)]
