"""What a user wrote reaches no file and no message, through a real build of each mode."""

import os

import duckdb
import pytest
import yaml

from lanewatch.inputs.load.names import stand_in
from lanewatch.marts.masking import masked
from support.builds import BIN, build, copy_checkout, run
from support.loading import write_store
from support.privacy import files_that_hold, open_to_others
from support.projects import init, write
from support.published import lanewatch

TITLE, KEY = "CANARY notes on the divorce", "sk-ant-api03-CANARY0000000000000000"
CLIENT, ANNA, BEN = "Claude Desktop", "anna@example.invalid", "ben@example.invalid"
AS_OF = "2026-03-20"
SOURCES = [TITLE, *["slack", KEY, CLIENT] * 3]
SHOWN = {"slack", CLIENT, stand_in(TITLE), stand_in(KEY, "secret")}
# Every save is overdue, so each source is the subject of a finding.
SAVES = [
    {"id": f"{ANNA}/{day}", "saved_at": f"2026-03-{day + 8:02} 09:00:00", "source": source}
    | {"processed_at": None}
    for day, source in enumerate(SOURCES)
]
MEMORIES = [{"save_id": KEY, "created_at": "2026-03-07 09:00:00"}]


@pytest.fixture(scope="module")
def standalone(tmp_path_factory):
    """A plain `dbt build`, by someone whose umask lets everyone read. Its waivers are unused."""
    root = tmp_path_factory.mktemp("leaks")
    write_store(root / "store.db", "sqlite", {"saves": SAVES, "memories": MEMORIES})
    umask = os.umask(0o022)
    try:
        project = init(root / "audit", "--store", root / "store.db").root
        waivers = [
            f"extraction_stalled,{ANNA},Known.",
            f"extraction_stalled,{BEN},Known.",
            f"waiver_unused,extraction_stalled/{masked(BEN)},As it was printed.",
        ]
        write(project / "seeds" / "waivers.csv", "\n".join(["rule,subject,reason", *waivers]))
        variables = {"as_of": AS_OF, "severity": {"waiver_unused": "warn"}}
        return build(project, variables=variables, own_process=True)
    finally:
        os.umask(umask)


def test_each_source_keeps_its_finding_and_no_file_holds_a_title_or_a_key(standalone):
    stalled = standalone.rows("select subject from findings where rule = 'extraction_stalled'")
    assert {subject for (subject,) in stalled} == SHOWN
    assert lanewatch(standalone.project, "report").status == 0
    assert files_that_hold("CANARY", standalone.project) == []
    assert "CANARY" not in standalone.output
    assert "report.html" in files_that_hold(CLIENT, standalone.project)


def test_an_address_stays_in_the_marts_and_is_masked_in_the_summary_and_the_log(standalone):
    assert (f"{ANNA}/0",) in standalone.rows("select save_id from capture_outcomes")
    assert f"extraction_stalled/{masked(ANNA)}" in standalone.output
    assert "example.invalid" not in standalone.output
    assert files_that_hold("example.invalid", standalone.project / "logs") == []
    assert files_that_hold(masked(ANNA), standalone.project / "logs") == ["dbt.log"]


def test_a_waiver_covers_a_subject_as_it_was_printed(standalone):
    assert standalone.rows(
        "select subject, is_waived from findings where rule = 'waiver_unused' order by 1"
    ) == [(f"extraction_stalled/{ANNA}", False), (f"extraction_stalled/{BEN}", True)]


def test_what_a_build_writes_is_its_owners_alone(standalone):
    assert (standalone.project / "logs" / "dbt.log").is_file()
    assert open_to_others(standalone.project) == []


def test_a_command_writes_privately_but_keeps_the_mode_of_a_shared_seed(standalone, tmp_path):
    project, store = tmp_path / "audit", standalone.project.with_name("store.db")
    openly = ["sh", "-c", 'umask 022; exec "$@"', "sh", BIN / "lanewatch"]
    assert run([*openly, "init", project, "--store", store]).returncode == 0
    seed = project / "seeds" / "waivers.csv"
    assert [path.stat().st_mode & 0o777 for path in (project, seed)] == [0o700, 0o600]
    seed.chmod(0o664)
    assert (
        run([*openly, "waive", "undeclared_lane", "a", "--reason", "x"], cwd=project).returncode
        == 0
    )
    assert seed.stat().st_mode & 0o777 == 0o664


def test_a_warehouse_shows_the_same_names_and_clears_its_older_history(tmp_path):
    project, warehouse = tmp_path / "shop", tmp_path / "warehouse.duckdb"
    copy_checkout(project / "dbt_packages" / "lanewatch")
    write_store(warehouse, "duckdb", {"saves": SAVES, "memories": MEMORIES})
    inputs = {role: {"table": role} for role in ("saves", "memories")}
    config = {"name": "shop", "profile": "shop", "flags": {"send_anonymous_usage_stats": False}}
    config["vars"] = {"lanewatch_as_of": AS_OF, "lanewatch_inputs": inputs}
    output = {"type": "duckdb", "path": str(warehouse)}
    write(project / "dbt_project.yml", yaml.safe_dump(config))
    write(project / "packages.yml", "packages: [{local: dbt_packages/lanewatch}]")
    profile = {"shop": {"target": "dev", "outputs": {"dev": output}}}
    write(project / "profiles.yml", yaml.safe_dump(profile))
    with duckdb.connect(warehouse) as con:
        con.execute("create schema main_lanewatch_kept; use main_lanewatch_kept")
        con.execute("create table lanewatch_state_format as select 2 as format_version")
        con.execute(
            """
            create table lanewatch_journal as
            select
                1::bigint as build_number, 'a' as build_id, timestamp '2026-03-19' as built_at,
                built_at as as_of, 'opened' as entry, 'extraction_stalled' as topic, subject,
                'warn' as state, 'Overdue (' || subject || ').' as detail, 1::bigint as amount
            from unnest(?) as old (subject)
            """,
            [sorted(set(SOURCES))],
        )

    done = build(project, "run", "--select", "+stg_lanewatch__saves", "+stg_lanewatch__memories")
    assert done.status == 0, done.output
    with duckdb.connect(warehouse) as con:
        con.execute("set search_path = 'main_lanewatch_staging,main_lanewatch_kept'")
        sources = con.sql("select source from stg_lanewatch__saves").fetchall()
        history = con.sql("select subject, detail from lanewatch_journal").fetchall()
        links = con.sql("select save_id from stg_lanewatch__memories").fetchall()
    assert {source for (source,) in sources} == SHOWN
    assert set(history) == {(name, f"Overdue ({name}).") for name in SHOWN}
    assert links == [(stand_in(KEY, "secret"),)]
