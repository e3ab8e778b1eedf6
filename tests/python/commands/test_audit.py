"""`lanewatch audit` around a stand-in for dbt. test_broken_nights.py runs the real one."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from lanewatch.build import runner
from lanewatch.cli import main
from lanewatch.project.config import Project
from support.projects import init, snapshot, write
from support.published import SUMMARY

pytestmark = pytest.mark.usefixtures("elsewhere")


def failed_test(name, message):
    node = {"resource_type": "test", "node_name": name}
    return "RunResultError", {"msg": message, "node_info": node}


def test_the_command_can_be_repeated_but_not_with_other_options(dbt, tmp_path, capsys):
    dbt()
    init(tmp_path / "audit", "--lanes", tmp_path / "lanes.txt")
    for options in ([], ["--lanes", "lanes.txt"]):
        main(["audit", *options])
        assert "the build broke" in capsys.readouterr().err  # So dbt was run.
    before = snapshot(tmp_path)
    assert main(["audit", "--lanes", "lanes.txt", "--date-order", "dmy"]) == 2
    assert "was not made with these options" in capsys.readouterr().err
    assert snapshot(tmp_path) == before


def test_it_builds_no_project_that_is_absent_or_somebody_elses(dbt, tmp_path, capsys):
    dbt(ending="open('ran', 'w')")
    assert main(["audit"]) == 2
    assert "lanewatch audit --store PATH" in capsys.readouterr().err
    write(tmp_path / "dbt_project.yml", "name: shop")
    assert main(["audit"]) == 2
    assert "would build all of it" in capsys.readouterr().err
    assert not (tmp_path / "ran").exists()


def test_it_prints_the_summary_and_writes_the_report(dbt, publish, capsys):
    report = publish() / "output" / "report.html"
    notice = ("AdapterEventWarning", {"name": "lanewatch", "base_msg": "a notice"})
    dbt(notice, SUMMARY, failed_test("undeclared_lane", "Got 1 result"), ending="exit(1)")
    assert main(["audit"]) == 1
    assert capsys.readouterr() == (f"a notice\nthe summary\nThe report is {report}\n", "")
    assert "scratchpad" in report.read_text(encoding="utf-8")


def test_only_new_is_silent_about_what_is_old_or_waived(dbt, publish, capsys):
    publish(
        "update finding_history set opened_in_build = 1 where rule = 'undeclared_lane'",
        "update findings set is_waived = true where rule = 'lane_failing'",
    )
    dbt(SUMMARY, ending="exit(1)")
    assert main(["audit", "--only-new"]) == 1
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("edit", "fail_on", "status"),
    [("is_waived", "error", 0), ("is_waived", "warn", 1), ("true", "warn", 0)],
)
def test_fail_on_warn_counts_the_warnings_that_are_not_waived(dbt, publish, edit, fail_on, status):
    publish(
        "delete from findings where severity = 'error'", f"update findings set is_waived = {edit}"
    )
    dbt(SUMMARY)
    for command in ("audit", "findings"):
        assert main([command, "--fail-on", fail_on]) == status


@pytest.mark.parametrize(
    ("age", "options", "looks_back"),
    [(8, [], True), (6, [], False), (8, ["--as-of=2026-09-30"], False), (8, ["--only-new"], False)],
)
def test_only_an_old_store_gets_a_look_back(dbt, publish, capsys, age, options, looks_back):
    clock = "(select max(as_of) from build_history)"
    publish(f"update source_health set newest_at = {clock} - interval {age} day")
    dbt(SUMMARY)
    assert main(["audit", *options]) == 0
    assert ("LOOK BACK" in capsys.readouterr().out) == looks_back


@pytest.mark.parametrize(
    ("options", "clock"), [([], ""), (["--as-of=2026-09-30"], "2026-09-30T00:00:00")]
)
def test_only_the_option_sets_the_clock(dbt, publish, monkeypatch, tmp_path, options, clock):
    publish()
    monkeypatch.setenv(runner.CLOCK, "2001-01-01")
    dbt(SUMMARY, ending=f"import os; open('clock', 'w').write(os.environ[{runner.CLOCK!r}])")
    main(["audit", "--only-new", *options])
    assert (tmp_path / "clock").read_text() == clock


@pytest.mark.parametrize(
    ("events", "ending", "status", "words"),
    [
        ([("MainEncounteredError", {"exc": "a bad var"})], "exit(2)", 2, "a bad var"),
        ([], "import no_such_dbt", 1, "No module named 'no_such_dbt'"),
        ([], "import signal; signal.raise_signal(9)", 137, "stopped by signal 9"),
        ([], "", 1, "the build broke"),
        ([SUMMARY, failed_test("findings_is_sound", "Got 1")], "exit(1)", 1, "findings_is_sound"),
        ([SUMMARY, failed_test("undeclared_lane", "IO Error")], "exit(1)", 1, "IO Error"),
    ],
)
def test_a_broken_build_is_never_silent(dbt, publish, capsys, events, ending, status, words):
    publish(*[] if SUMMARY in events else ["update build_history set build_id = 'last night'"])
    dbt(*events, ending=ending)
    assert main(["audit", "--only-new"]) == status
    said = capsys.readouterr()
    assert words in said.err
    assert ("scratchpad" in said.out) == (SUMMARY in events)


@pytest.mark.parametrize("options", [["--only-new"], []])
def test_what_a_killed_audit_opened_is_told_by_the_next(dbt, publish, capsys, options):
    """The marts are those of the next audit. The killed one made build 1."""
    publish(
        "update finding_history set opened_in_build = 1",
        "insert into build_history by name select * replace"
        " (1 as build_number, 'killed' as build_id, timestamp '2100-01-01' as built_at)"
        " from build_history limit 1",
    )
    note = write(Path("audit/state/untold_since"), "2099-01-01T00:00:00")
    dbt(SUMMARY, ending="exit(1)")
    main(["audit", *options])
    assert "scratchpad" in capsys.readouterr().out
    assert not note.exists()


def test_an_audit_that_tells_nothing_leaves_its_news_to_the_next(dbt, publish):
    note = publish("update build_history set build_id = 'last night'") / "state" / "untold_since"
    dbt(ending="import signal; signal.raise_signal(9)")
    main(["audit", "--only-new"])
    first = note.read_text()
    main(["audit", "--only-new"])
    assert note.read_text() == first


def test_ctrl_c_ends_a_dbt_that_would_go_on(dbt, tmp_path):
    started = json.dumps(
        {"info": {"name": "LogStartLine"}, "data": {"index": "PID", "total": "SCRATCH"}}
    )
    dbt(
        ending=f"""import os, time
print({started!r}.replace("PID", str(os.getpid())).replace("SCRATCH", os.environ["TMPDIR"]))
print(flush=True)
time.sleep(600)"""
    )
    write(tmp_path / "dbt_project.yml", "name: audit")
    with pytest.raises(KeyboardInterrupt) as stopped:
        runner.run_dbt(Project(tmp_path), None, interrupt)
    pid, scratch = stopped.value.args
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid), 0)
    assert not Path(scratch).exists()


def interrupt(*said):
    raise KeyboardInterrupt(*said)


def test_dbt_ends_when_the_command_that_started_it_has_died():
    command = [*runner._DBT, "parse"]
    project = init(Path("audit"), "--lanes", "lanes.txt").root
    orphan = subprocess.run(command, cwd=project, stdin=subprocess.DEVNULL, capture_output=True)
    assert orphan.returncode == 1
    assert not (project / "target" / "partial_parse.msgpack").exists()
