"""What an earlier release left builds whole, with no edit. releases/make.py wrote each project."""

import shutil
import tarfile
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import duckdb
import pytest

from lanewatch.inputs.load.names import stand_in
from lanewatch.project import package_link
from support.builds import build
from support.installs import execute
from support.privacy import files_that_hold, open_to_others
from support.projects import write

LOGS, TRACES = ["d227c16", "60edcda"], "60edcda-traces"
TITLE, KEY = "CANARY notes on the divorce", "sk-ant-api03-CANARY0000000000000000"
QUERIES = ["retrieval:CANARY", "retrieval:CANARY is my rash contagious"]
PRUNED_AND_GROWN = """
    delete from events where at < '2026-08-18';
    delete from saves where id = 3;
    insert into events (turn_id, at, kind, lane, source, chars)
    values ('t20', '2026-08-20 09:00:00', 'inject', 'recall', 'chat', 7);
"""


def upgraded(name, root, *, has_state=True):
    """What the release published, and this code's first build after the store was pruned."""
    with tarfile.open(Path(__file__).with_name("releases") / f"{name}.tar.xz") as archive:
        archive.extractall(root / "old", filter="data")
    project = shutil.copytree(root / "old", root / "audit")
    package_link.install(project / "dbt_packages" / "lanewatch")  # pip changes what lies behind it
    for printed in ("logs/dbt.log", "logs/dbt.log.1", "output/report.html"):
        write(project / printed, f"New: extraction_stalled {TITLE}\n").chmod(0o644)
    if not has_state:
        shutil.rmtree(project / "state")
    if name == TRACES:
        for day in range(14, 19):
            (project / "traces" / f"{day}.jsonl").unlink()
    else:
        execute(project / "store.db", PRUNED_AND_GROWN)
    # The state is written anew as the process ends.
    new = build(project, variables={"as_of": "2026-08-21"}, own_process=True)
    return replace(new, project=root / "old"), new


@pytest.fixture(scope="module")
def upgrade(tmp_path_factory):
    return cache(lambda name: upgraded(name, tmp_path_factory.mktemp("upgrade")))


@pytest.fixture(params=LOGS)
def builds(request, upgrade):
    return upgrade(request.param)


@pytest.fixture(params=[*LOGS, TRACES])
def any_builds(request, upgrade):
    return upgrade(request.param)


def test_it_builds_and_fails_only_for_the_finding_that_was_open(builds):
    _, new = builds
    assert not new.nodes("error") | new.nodes("skipped"), new.output
    assert new.nodes("fail") == {"undeclared_lane"}
    assert "recovered" not in new.output, "the history must come from the state"
    assert new.rows(
        "select subject, is_waived from findings where rule = 'undeclared_lane' order by 1"
    ) == [("lab", True), ("stray", False)]


def test_the_mirror_keeps_each_pruned_event_once(builds):
    old, new = builds
    usage = "select day::text, lane, turns, chars, failures from lane_usage order by all"
    assert len(old.rows(usage)) == 30
    assert new.rows(usage) == [*old.rows(usage), ("2026-08-20", "recall", 1, 7, 0)]
    turns = "select turn_id, status from turn_reconciliation where turn_id < 't20' order by 1"
    assert new.rows(turns) == old.rows(turns) == [(f"t{day}", "match") for day in range(10, 20)]


@pytest.mark.parametrize(
    "query",
    [
        "select build_number, build_id, built_at, as_of, error_count, warn_count, waived_count"
        " from build_history where build_number <= 2",
        "select rule, subject, severity, is_open, opened_at, opened_in_build, cleared_in_build"
        " from finding_history where opened_in_build <= 2 and rule = 'undeclared_lane'",
        "select rule, subject, opened_in_build from finding_history where opened_in_build <= 2",
        "select lane, previous_status, status, build_number"
        " from status_changes where build_number <= 2",
    ],
    ids=["builds", "errors", "findings", "statuses"],
)
def test_the_history_is_whole(builds, query):
    old, new = (marts.rows(query) for marts in builds)
    cleared = {TITLE: stand_in(TITLE), KEY: stand_in(KEY, "secret")}
    assert Counter(new) == Counter(tuple(cleared.get(cell, cell) for cell in row) for row in old)
    assert len(old) >= 2


def test_the_history_goes_on(any_builds):
    _, new = any_builds
    assert not new.nodes("error") | new.nodes("skipped"), new.output
    assert new.rows("select build_number from build_history order by 1") == [(1,), (2,), (3,)]


def test_each_traced_call_is_kept_with_its_verdict(upgrade):
    query = "select turn_id, called_at, stack, lane, delivery, reason from lane_calls"
    old, new = (marts.rows(query) for marts in upgrade(TRACES))
    pooled = dict.fromkeys(QUERIES, "retrieval:unnamed")
    assert Counter(new) == Counter(tuple(pooled.get(cell, cell) for cell in row) for row in old)
    assert {lane for *_, lane, _, _ in old} == {*QUERIES, "retrieval:Search notes", "tool:clock"}


@pytest.mark.parametrize("name", ["60edcda", TRACES])
def test_what_a_user_wrote_is_cleared_from_every_file(upgrade, name):
    old, new = upgrade(name)
    assert {"working.duckdb", "lanewatch.duckdb"} <= set(files_that_hold("CANARY", old.project))
    assert set(files_that_hold("CANARY", new.project)) <= {"store.db"}
    assert "CANARY" not in new.output


def test_a_history_that_is_recovered_from_the_old_marts_is_cleared_too(tmp_path):
    _, new = upgraded("60edcda", tmp_path, has_state=False)
    assert "It was recovered from output/" in new.output
    stalled = "select subject from finding_history where rule = 'extraction_stalled'"
    assert {(stand_in(TITLE),), (stand_in(KEY, "secret"),)} < set(new.rows(stalled))
    assert files_that_hold("CANARY", new.project) == ["store.db"]


def test_every_allowed_duckdb_reads_the_state_that_was_written_anew(any_builds):
    with duckdb.connect(any_builds[1].project / "state" / "working.duckdb", read_only=True) as con:
        [(tags,)] = con.sql("select tags from duckdb_databases() where not internal").fetchall()
    assert tags["storage_version"] == "v1.5.0+"


def test_a_source_that_recurs_keeps_its_name(upgrade):
    with duckdb.connect(upgrade("60edcda")[1].project / "state" / "working.duckdb") as con:
        sources = con.sql("select distinct source from main_lanewatch_raw.events").fetchall()
    withheld = stand_in("CANARY letter to my landlord")
    assert set(sources) == {("chat",), ("Claude Desktop",), (withheld,)}


def test_the_files_that_were_left_open_are_closed(any_builds):
    old, new = any_builds
    assert open_to_others(old.project)
    assert not open_to_others(new.project)


def test_every_mart_keeps_its_columns_in_their_order(any_builds):
    query = """
        select table_name, list((column_name, data_type) order by column_index)
        from duckdb_columns() where not internal group by 1
    """
    old, new = (dict(marts.rows(query)) for marts in any_builds)
    assert {mart: new[mart][: len(columns)] for mart, columns in old.items()} == old
