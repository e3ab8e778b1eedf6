"""lanewatch in someone else's dbt project, on tables that are already in the warehouse.

Each project is set up with the blocks of docs/package.md.
"""

import duckdb
import pytest
import yaml

from support.builds import build, copy_checkout, run
from support.manual import ON_PATH, blocks
from support.projects import write

PACKAGES, INPUTS, WITH_THE_COMMAND = map(yaml.safe_load, blocks("package", "yaml"))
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


def consumer(root, variables, files):
    project, warehouse = root / "shop", root / "warehouse.duckdb"
    copy_checkout(root / "lanewatch")
    output = f"{{type: duckdb, path: '{warehouse}', settings: {{TimeZone: Asia/Tokyo}}}}"
    config = {"name": "shop", "profile": "shop", "flags": {"send_anonymous_usage_stats": False}}
    config["vars"] = {"lanewatch_as_of": "2026-03-10", **INPUTS["vars"], **variables}
    for name, text in {
        "dbt_project.yml": yaml.safe_dump(config),
        "profiles.yml": f"shop: {{target: dev, outputs: {{dev: {output}}}}}",
        "packages.yml": yaml.safe_dump(PACKAGES),
        "models/sources.yml": "sources: [{name: agent, tables: [{name: log}, {name: notes}]}]",
        "models/stg_notes.sql": "select * from {{ source('agent', 'notes') }}",
        **files,
    }.items():
        write(project / name, text)
    with duckdb.connect(warehouse) as con:
        con.execute(TABLES)
    assert build(project, "deps").status == 0
    return project


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    seeds = {"lanewatch_seeds": {"lanes": "context_sources", "entry_paths": "entry_paths"}}
    files = {
        "seeds/context_sources.csv": "lane\nrecall\ntools\nprofile\n",
        "seeds/entry_paths.csv": "source,stack,writes_receipts\nchat,web,true\n",
        "models/findings.sql": "select 'the shop has a model of this name too' as finding",
        "models/dead_lanes.sql": "select * from {{ ref('lanewatch', 'lane_liveness') }}",
    }
    return build(consumer(tmp_path_factory.mktemp("consumer"), seeds, files))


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
    assert rows(shop, "select sum(failures) from main_lanewatch.lane_usage") == [(1,)]
    assert not shop.nodes("warn")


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


def test_seeds_are_optional_and_found_by_name(tmp_path):
    saves = {role: INPUTS["vars"]["lanewatch_inputs"][role] for role in ("saves", "memories")}
    project = consumer(tmp_path, {"lanewatch_inputs": saves}, {})
    bare = build(project)
    assert bare.status == 0, bare.output
    outcomes = rows(bare, "select outcome from main_lanewatch.capture_outcomes order by save_id")
    assert outcomes == [("kept",), ("nothing",), ("not_read_yet",)]

    write(project / "seeds" / "lanes.csv", "lane\nrecall\n")
    lanes = ("build", "--select", "+stg_lanewatch__lanes")
    stale = build(project, *lanes)
    assert stale.nodes("error") == {"stg_lanewatch__lanes"}
    assert "--no-partial-parse, or list your seeds in the var lanewatch_seeds" in stale.output
    found = build(project, *lanes, "--no-partial-parse")
    assert rows(found, "select lane from main_lanewatch_staging.stg_lanewatch__lanes") == [
        ("recall",)
    ]


def test_the_commands_of_the_manual_bring_the_findings_home(tmp_path):
    write(tmp_path / "agent" / "lanes.toml", "[lanes.recall]\n[lanes.tools]\n")
    write(tmp_path / "agent" / "turn.py", 'log(lane="recall")\nlog(lane="scratchpad")\n')
    project = consumer(tmp_path, WITH_THE_COMMAND["vars"], {})
    done = run(["sh", "-c", *blocks("package", "sh")], cwd=project, env=ON_PATH)
    assert done.returncode == 1, done.stdout
    listing = done.stdout.rpartition("output/lanewatch.duckdb")[2]
    assert "scratchpad is in no registry" in listing
    with duckdb.connect(project / "output" / "lanewatch.duckdb", read_only=True) as con:
        comments = "select comment from duckdb_columns() where table_name = 'findings'"
        assert ("What to do.",) in con.sql(comments).fetchall()
