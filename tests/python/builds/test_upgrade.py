"""What an earlier release left builds whole, with no edit. releases/make.py wrote each project."""

import shutil
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest

from lanewatch.project import package_link
from support.builds import build
from support.installs import execute

RELEASES = sorted(Path(__file__).with_name("releases").glob("*.tar.xz"))
PRUNED_AND_GROWN = """
    delete from events where at < '2026-08-18';
    insert into events (turn_id, at, kind, lane, source, chars)
    values ('t20', '2026-08-20 09:00:00', 'inject', 'recall', 'chat', 7);
"""


@pytest.fixture(scope="module", params=RELEASES, ids=lambda archive: archive.name)
def builds(request, tmp_path_factory):
    """What the release published, and this code's first build after the store was pruned."""
    root = tmp_path_factory.mktemp("upgrade")
    with tarfile.open(request.param) as archive:
        archive.extractall(root / "old", filter="data")
    project = shutil.copytree(root / "old", root / "audit")
    package_link.install(project / "dbt_packages" / "lanewatch")  # pip changes what lies behind it
    execute(project / "store.db", PRUNED_AND_GROWN)
    new = build(project, variables={"as_of": "2026-08-21"})
    return replace(new, project=root / "old"), new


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
    old, new = (marts.rows(f"{query} order by all") for marts in builds)
    assert new == old
    assert len(old) >= 2


def test_the_history_goes_on(builds):
    assert builds[1].rows("select build_number from build_history order by 1") == [(1,), (2,), (3,)]


def test_every_mart_keeps_its_columns_in_their_order(builds):
    query = """
        select table_name, list((column_name, data_type) order by column_index)
        from duckdb_columns() where not internal group by 1
    """
    old, new = (dict(marts.rows(query)) for marts in builds)
    assert {mart: new[mart][: len(columns)] for mart, columns in old.items()} == old
