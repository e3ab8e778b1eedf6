"""The journal under a look back, and recovered from the marts. The demo's SQL, in plain DuckDB."""

import shutil

import duckdb
import pytest

from lanewatch.build import duckdb_plugin
from lanewatch.build.recovery import recover_history
from lanewatch.errors import LanewatchError
from support.compiled import nodes_of

JOURNAL = "main_lanewatch_kept.lanewatch_journal"
MARTS = ("build_history", "finding_history", "status_changes")


@pytest.fixture
def state(demo, tmp_path):
    """The demo's working database, after its first build."""
    with duckdb.connect(shutil.copy(demo.project / "state" / "working.duckdb", tmp_path)) as con:
        con.execute("set search_path = 'main_lanewatch,main_lanewatch_staging'")
        yield con


@pytest.fixture
def night(demo, state):
    """Builds the history again after the SQL given, at the demo's clock, as the hook would."""
    nodes = nodes_of(demo.project)

    def build_after(*edits):
        state.execute(f"update {JOURNAL} set build_id = 'build ' || build_number")
        for edit in edits:
            state.execute(edit)
        for name in ("audit_lanewatch__journal_entries", "audit_lanewatch__full_journal", *MARTS):
            relation, sql = nodes[name]["relation_name"], nodes[name]["compiled_code"]
            state.execute(f"create or replace table {relation} as {sql}")
        entries = "from audit_lanewatch__journal_entries where entry <> 'look_back'"
        state.execute(f"insert into {JOURNAL} {entries}")
        return state.sql("from build_history order by 1").select("cleared_count, is_look_back")

    return build_after


def publish(state, file, *edits):
    state.execute(f"attach '{file}' as published")
    for mart in (*MARTS, "lane_liveness"):
        state.execute(f"create table published.{mart} as from {mart}")
    for edit in (*edits, "detach published"):
        state.execute(edit)
    return file


def journal(state):
    """All that the history shows. A lane's first status is shown only through its next one."""
    shown = "entry <> 'status' or topic is not null"
    changes = f"select * replace (if(entry = 'build', amount, null) as amount) from {JOURNAL}"
    statuses = f"select subject, arg_max(state, build_number) from {JOURNAL} where entry = 'status'"
    return [
        state.sql(query).fetchall()
        for query in (f"{changes} where {shown} order by all", f"{statuses} group by 1 order by 1")
    ]


CLEAR = "delete from findings where rule = 'lane_always_empty'"
QUIET = "update lane_liveness set status = 'quiet' where lane = 'memory'"


@pytest.mark.parametrize(
    ("earlier_clock", "expected"),
    [
        ("2026-08-29", (1, False)),
        ("2026-08-30 12:00", (1, False)),
        ("2026-08-30 12:01", (0, True)),
        ("2126-08-30", (1, False)),
    ],
)
def test_a_look_back_clears_nothing(night, earlier_clock, expected):
    builds = night(CLEAR, f"update {JOURNAL} set as_of = '{earlier_clock}'")
    assert builds.fetchall()[-1] == expected


@pytest.mark.parametrize("kept", [0, 1, 3], ids=["lost", "an older backup", "whole"])
def test_the_builds_that_the_state_lacks_are_recovered(night, state, tmp_path, kept):
    night(CLEAR)
    night(QUIET)
    published, before = publish(state, tmp_path / "marts.duckdb"), journal(state)
    state.execute(f"delete from {JOURNAL} where build_number > {kept}")
    assert recover_history(state, JOURNAL, published) == 3 - kept
    assert journal(state) == before


def test_marts_of_format_1_are_recovered_without_their_text(state, tmp_path):
    published = publish(
        state,
        tmp_path / "marts.duckdb",
        "alter table published.build_history drop is_look_back",
        "update published.build_history set format_version = 1",
        "update published.finding_history set message = 'It had secret.pdf.'",
        "update published.finding_history set subject = 'https://example.com/secret'"
        " where rule = 'lane_always_empty'",
    )
    opened = f"select topic, subject from {JOURNAL} where entry = 'opened' order by all"
    before = [row for row in state.sql(opened).fetchall() if row[0] != "lane_always_empty"]
    state.execute(f"delete from {JOURNAL}; drop table audit_lanewatch__journal_entries")
    assert recover_history(state, JOURNAL, published) == 1
    assert state.sql(opened).fetchall() == before
    assert "secret" not in str(state.sql(f"from {JOURNAL}").fetchall())


def test_a_look_back_or_another_history_is_not_recovered(night, state, tmp_path):
    night(f"update {JOURNAL} set as_of = '2026-08-31'")
    assert recover_history(state, JOURNAL, publish(state, tmp_path / "back.duckdb")) == 0
    night(f"update {JOURNAL} set as_of = '2026-08-29'")
    published = publish(state, tmp_path / "marts.duckdb")
    state.execute(f"delete from {JOURNAL} where build_number > 1")
    state.execute(f"update {JOURNAL} set build_id = 'of another project'")
    assert recover_history(state, JOURNAL, published) == 0


@pytest.mark.parametrize("held", ["Could not set lock on file", "File is already open in"])
def test_a_file_that_another_process_holds_is_waited_for(tmp_path, monkeypatch, held):
    connect, refusals = duckdb.connect, [duckdb.IOException(f"IO Error: {held} python")]

    def connect_the_second_time(*arguments, **options):
        if refusals:
            raise refusals.pop()
        return connect(*arguments, **options)

    monkeypatch.setattr(duckdb, "connect", connect_the_second_time)
    duckdb_plugin._try_opening(tmp_path / "working.duckdb", {})
    assert (tmp_path / "working.duckdb").exists()


def test_a_build_that_was_killed_after_it_published_is_not_recovered(night, state, tmp_path):
    night(CLEAR)
    published = publish(state, tmp_path / "marts.duckdb")
    state.execute(f"delete from {JOURNAL} where build_number = 2")
    assert recover_history(state, JOURNAL, published) == 0
    state.execute("update audit_lanewatch__journal_entries set build_id = 'build 1'")  # A backup.
    assert recover_history(state, JOURNAL, published) == 1


def test_every_duckdb_that_is_allowed_reads_what_a_build_writes(demo):
    for file in ("state/working.duckdb", "output/lanewatch.duckdb"):
        with duckdb.connect(demo.project / file, read_only=True) as con:
            own = con.sql("from duckdb_databases() where not internal")
            assert own.select("tags['storage_version']").fetchall() == [("v1.5.0+",)]


def test_sound_marts_that_cannot_be_read_are_not_published_over(state, tmp_path, monkeypatch):
    newer = "update published.build_history set format_version = 99"
    published = publish(state, tmp_path / "marts.duckdb", newer)
    with pytest.raises(LanewatchError, match="Upgrade lanewatch"):
        recover_history(state, JOURNAL, published)

    def as_duckdb_1_5(*arguments, **options):
        raise duckdb.IOException("The database file was created with an newer version of DuckDB.")

    monkeypatch.setattr(duckdb, "connect", as_duckdb_1_5)
    with pytest.raises(LanewatchError, match=r"comes from a newer DuckDB\. Upgrade duckdb"):
        recover_history(state, JOURNAL, published)
