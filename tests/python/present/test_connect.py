import shutil
import subprocess
import sys
import tempfile

import duckdb
import pytest

import lanewatch
from lanewatch.errors import LanewatchError
from support.builds import run
from support.published import edited

WRITER = """
import duckdb, os, sys
con = duckdb.connect(sys.argv[1])
con.execute("delete from lane_liveness")
print("writing", flush=True)
sys.stdin.read()
os._exit(0)
"""


def file_of(project):
    return project / "output" / "lanewatch.duckdb"


def lanes(con):
    return con.sql("select count(*) from lane_liveness").fetchall()[0][0]


def test_it_takes_a_project_a_file_or_the_working_directory(publish, monkeypatch):
    project = publish()
    (project / "notebooks").mkdir()
    monkeypatch.chdir(project / "notebooks")
    for place in (None, project, str(project), file_of(project)):
        with lanewatch.connect(place) as con:
            assert lanes(con) == lanes(con.cursor()) == 27


def test_it_is_read_only_and_in_utc(publish):
    project = publish()
    with lanewatch.connect(project) as con, pytest.raises(duckdb.Error, match="read-only"):
        con.execute("create table mine (x int)")
    ask = (
        "print(lanewatch.connect().cursor().sql(\"select current_setting('TimeZone')\").fetchall())"
    )
    done = run([sys.executable, "-c", f"import lanewatch; {ask}"], cwd=project, env={"TZ": "Japan"})
    assert done.stdout == "[('UTC',)]\n"


@pytest.mark.parametrize(
    "open_older",
    [lanewatch.connect, duckdb.connect, lambda file: duckdb.connect(file, read_only=True)],
    ids=["connect", "plain", "plain read-only"],
)
def test_it_sees_a_new_build_while_an_older_is_open(demo, publish, tmp_path, open_older):
    project = publish()
    newer = edited(
        demo.project, tmp_path / "newer", "delete from lane_liveness where lane = 'skill'"
    )
    with open_older(file_of(project)) as older:
        file_of(newer).replace(file_of(project))
        with lanewatch.connect(project) as con:
            assert (lanes(older), lanes(con)) == (27, 26)


def test_neither_a_writer_nor_the_log_that_it_leaves_gets_in_the_way(demo, publish):
    project = publish()
    command = [sys.executable, "-c", WRITER, file_of(project)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        assert writer.stdout.readline() == b"writing\n"
        with lanewatch.connect(project) as con:
            assert lanes(con) == 27
    shutil.copy(file_of(demo.project), file_of(project))
    assert file_of(project).with_suffix(".duckdb.wal").stat().st_size
    with lanewatch.connect(project) as con:
        assert lanes(con) == 27


def test_it_leaves_no_file_behind(publish, tmp_path, monkeypatch):
    project = publish()
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with lanewatch.connect(project):
        assert list(scratch.iterdir()) == []
        assert list((project / "output").iterdir()) == [file_of(project)]


def test_no_build_yet(tmp_path):
    (tmp_path / "dbt_project.yml").touch()
    with pytest.raises(LanewatchError, match=r"lanewatch\.duckdb does not exist.*dbt build"):
        lanewatch.connect(tmp_path)


@pytest.mark.parametrize("kept", [0, 5, 20_000])
def test_a_damaged_file(publish, kept):
    file = file_of(publish())
    file.write_bytes(file.read_bytes()[:kept])
    with pytest.raises(LanewatchError, match=r"lanewatch\.duckdb is damaged.*dbt build"):
        lanewatch.connect(file)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ("drop table build_history", "is damaged"),
        ("delete from build_history", "is damaged"),
        ("update build_history set format_version = 999", "format 999.*Upgrade lanewatch"),
    ],
)
def test_marts_that_this_release_cannot_read(publish, edit, words):
    with pytest.raises(LanewatchError, match=words):
        lanewatch.connect(publish(edit))


@pytest.mark.parametrize(
    ("arguments", "also_unwanted"),
    [
        (["--help"], ["duckdb", "jinja2", "rich"]),
        (["findings"], []),
        (["findings", "--format", "github"], []),
        (["explain", "lane", "memory"], []),
        (["stacks"], ["duckdb"]),
    ],
)
def test_commands_import_nothing_slow(demo, arguments, also_unwanted):
    code = "import sys; from lanewatch.cli import main; sys.exit(main())"
    done = run([sys.executable, "-X", "importtime", "-c", code, *arguments], cwd=demo.project)
    imported = {line.rpartition("|")[2].strip() for line in done.stdout.splitlines()}
    assert done.returncode == 0
    assert "lanewatch.cli" in imported
    assert not imported & {"dbt", "altair", "pandas", "pyarrow", "numpy", *also_unwanted}
