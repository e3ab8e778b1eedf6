import json
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from lanewatch.cli.findings import FORMATS
from lanewatch.present.words import plain
from support.projects import write
from support.published import BAD_NIGHT, HOSTILE, HOSTILE_NAMES, lanewatch

OLD_ERROR = "update finding_history set opened_in_build = 1 where rule = 'undeclared_lane'"


def findings(project, form, *options):
    return lanewatch(project, "findings", "--format", form, *options)


def cases(xml):
    return {case.get("name"): case for case in ElementTree.fromstring(xml).iter("testcase")}


@pytest.mark.parametrize("form", FORMATS)
def test_a_waived_error_is_shown_and_does_not_fail(demo, form):
    done = findings(demo.project, form)
    assert done.status == 0
    assert "receipt_claim_not_logged" in done.out
    assert "The hook can add its text" in done.out
    assert "Build 1 of the DEMO, on synthetic data, as of 2026-08-30 12:00" in done.out + done.err


@pytest.mark.parametrize("form", FORMATS)
def test_only_an_error_among_the_rows_shown_fails(publish, form):
    project = publish(BAD_NIGHT, OLD_ERROR, "update build_history set is_demo = false")
    everything, new = findings(project, form), findings(project, form, "--new")
    assert (everything.status, new.status) == (1, 0)
    assert "scratchpad" in everything.out
    assert "scratchpad" not in new.out
    assert "web/memory" in new.out
    assert "DEMO" not in new.out + new.err


def test_the_table_leads_with_errors_and_marks_the_new(publish):
    lines = findings(publish(BAD_NIGHT), "table").out.splitlines()
    assert re.match(r"1 error, 1 warning, \d+ notes, 1 waived finding.", lines[1])
    assert lines[3:6] == [
        "ERROR undeclared_lane",
        "  scratchpad (new)  scratchpad is in no registry. (gateway/src/turn.ts:12)",
        "  Fix:              Declare the lane and run `lanewatch sync`.",
    ]
    assert sum("(new)" in line for line in lines) == 2


@pytest.mark.parametrize("form", ["table", "markdown"])
def test_rules_of_what_was_never_configured_share_one_line(publish, form):
    project = publish("""
        delete from findings;
        update rule_status set status = 'not_checked', reason = 'Too young.',
            never_configured = case when rule like 'stack%' then 'stacks' else 'events' end;
        update rule_status set never_configured = null where rule = 'yield_dropped';
        update rule_status set never_configured = null, status = 'passed' where rule = 'no_evidence'
    """)
    out = findings(project, form).out
    assert "1 of 2 rules could not be checked" in out
    assert re.findall(r"(\w+)\W+Too young", out) == ["yield_dropped"]
    assert re.search(r"\d\d more rules need what is not configured: events, stacks.\n$", out)


def test_json_is_the_rows_of_the_mart(demo):
    rows = json.loads(findings(demo.project, "json").out)
    assert list(rows[0]) == [name for name, *_ in demo.rows("describe findings")]
    in_utc = "select * replace (strftime(since_at, '%Y-%m-%dT%H:%M:%SZ') as since_at) from findings"
    assert {tuple(row.values()) for row in rows} == set(demo.rows(in_utc))


def test_json_says_since_when_and_with_what(publish):
    dated = "update findings set since_at = '2026-08-20 09:30', coincides_with = 'version 2.4.1'"
    row = json.loads(findings(publish(dated), "json").out)[0]
    assert (row["since_at"], row["coincides_with"]) == ("2026-08-20T09:30:00Z", "version 2.4.1")


def test_no_findings(publish):
    project = publish("delete from findings")
    assert json.loads(findings(project, "json").out) == []
    assert "No findings." in findings(project, "table").out
    assert "New in this build: nothing." in findings(project, "markdown", "--new").out


def test_junit_has_every_rule_and_fails_errors_alone(demo, publish):
    project = publish(BAD_NIGHT)
    xml = findings(project, "junit").out
    found = cases(xml)
    assert {name.split(":")[0] for name in found} == {
        r for (r,) in demo.rows("select rule from rule_status")
    }
    failed = [name for name, case in found.items() if case.find("failure") is not None]
    skipped = {name for name, case in found.items() if case.find("skipped") is not None}
    assert failed == ["undeclared_lane: scratchpad"]
    assert skipped == {"lane_failing: web/memory"} | {
        r for (r,) in demo.rows("select rule from rule_status where status = 'not_checked'")
    }
    warning = found["lane_failing: web/memory"].find("skipped").text
    assert warning == "warn: memory failed on 31 of 90 rows in web.\nFix: Mend what it depends on."
    totals = ElementTree.fromstring(xml).find("testsuite").attrib
    assert [int(totals[n]) for n in ("tests", "failures", "skipped")] == [
        len(found),
        1,
        len(skipped),
    ]
    with_old_findings = cases(findings(project, "junit", "--new").out)["lane_in_no_stack"]
    assert with_old_findings.find("skipped") is not None


@pytest.mark.parametrize(
    ("trees", "written", "expected"),
    [
        ("[../app]", "src/turn.ts", "file=app/src/turn.ts,line=12,"),
        ("[../other, ../app]", "app/src/turn.ts", "file=app/src/turn.ts,line=12,"),
        ("[../app]", "lanes.toml", "file=audit é/lanes.toml,line=12,"),
        ("[]", "{root}/app/src/turn.ts", "file=app/src/turn.ts,line=12,"),
        ("[]", "nul' || chr(0) || '/byte.ts", ""),
        ("[]", "/outside/the/repository.db", ""),
        ("[]", "since/deleted.ts", "file=since/deleted.ts,line=12,"),
    ],
)
def test_annotations_start_at_the_repository(publish, tmp_path, trees, written, expected):
    path = written.format(root=tmp_path)
    project = publish(BAD_NIGHT, f"update findings set path = '{path}' where line = 12")
    write(project / "dbt_project.yml", f"vars: {{lanewatch_scan: {{trees: {trees}}}}}")
    for file in (".git/HEAD", "app/src/turn.ts", "audit é/lanes.toml"):
        write(tmp_path / file, "")
    lines = findings(project, "github").out.splitlines()
    assert lines[1].startswith(f"::error {expected}title=undeclared_lane%3A scratchpad::")
    assert lines[2].startswith("::warning title=lane_failing%3A web/memory::")
    assert {line.split()[0] for line in lines[3:]} == {"::notice"}


def test_the_ten_annotations_that_github_shows_hide_no_rule(publish):
    project = publish("""
        insert into findings by name
        select 'emits_mismatch' as rule, 'lane' || n as subject, n as evidence_count
        from range(30) as lanes (n)
        union all select 'undeclared_lane', 'lone', 1;
        update findings set severity = 'error', is_waived = false where severity is null
    """)
    errors = re.findall(r"(?m)^::error title=(.*?)::(.*)", findings(project, "github").out)
    assert [title.split()[-1] for title, _ in errors[:3]] == ["lane29", "lone", "lane28"]
    assert errors[9] == ("lanewatch", "22 more errors are in the log of this step.")
    assert len(errors) == 32


def test_a_submodule_is_no_root_in_a_workspace(publish, tmp_path, monkeypatch):
    project = publish(BAD_NIGHT)
    write(project / "dbt_project.yml", "vars: {lanewatch_scan: {trees: [../app]}}")
    for file in (".git/HEAD", "app/.git", "app/gateway/src/turn.ts"):
        write(tmp_path / file, "")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    assert "file=app/gateway/src/turn.ts," in findings(project, "github").out


@pytest.mark.parametrize("form", FORMATS)
def test_names_steer_no_terminal_and_no_runner(publish, form):
    out = findings(publish(HOSTILE_NAMES), form).out
    assert not re.search(r"[\x00-\x09\x0b-\x1f\u202e]|##\[", out)
    commands = re.findall(r"(?m)^\s*::(\w+)", out)
    assert commands == (["error"] + ["notice"] * 7 if form == "github" else [])


def test_names_stay_whole(publish):
    project = publish(HOSTILE_NAMES)
    assert json.loads(findings(project, "json").out)[0]["subject"] == HOSTILE
    assert f"lane_always_empty: {plain(HOSTILE)}" in cases(findings(project, "junit").out)
    assert r"|[bold]x[/]\n::error::y\x1b[2J" in findings(project, "table").out
    annotation = findings(project, "github").out.splitlines()[1]
    properties, _, message = annotation.removeprefix("::error ").partition("::")
    assert [part.split("=")[0] for part in properties.split(",")] == ["file", "line", "title"]
    assert message.startswith("a,b:%250A|")


def test_names_are_no_markdown(publish):
    source = findings(publish(HOSTILE_NAMES), "markdown").out
    html = MarkdownIt("commonmark").enable("table").render(source)
    row = ElementTree.fromstring(f"<body>{html}</body>").find("table/tbody/tr")
    assert len(row) == 5
    assert list(row[2]) == []
    assert row[2].text.replace("\u2060", "") == plain(HOSTILE)
    assert "@team" not in html
    assert "https://" not in source


def test_bad_input_exits_2(publish, tmp_path):
    for project, words in [
        (tmp_path, "not a dbt project"),
        (publish("drop table findings"), "damaged"),
    ]:
        done = findings(project, "json")
        assert (done.status, done.out) == (2, "")
        assert words in done.err
