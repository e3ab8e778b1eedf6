"""Projects that lack most inputs: one with no store, and one with saves alone."""

import json

import pytest

from support.browser import open_report
from support.builds import build
from support.projects import init, write
from support.published import lanewatch, report, run_notebook
from support.replay import ProjectReplay

OWN_EXPOSURES = """
exposures:
  - {name: report, type: dashboard, owner: {name: Platform}}
  - {name: notebook, type: notebook, owner: {name: Platform}}
"""


@pytest.fixture(scope="module")
def no_store(tmp_path_factory):
    root = tmp_path_factory.mktemp("repository")
    write(root / ".git" / "HEAD", "")
    write(root / "app" / "turn.py", 'log(lane="memory")\nlog(lane="scratchpad")\n')
    lanes = write(root / "lanes.txt", "memory\n")
    project = init(root / "audit", "--lanes", lanes, "--source", root / "app").root
    write(project / "models" / "exposures.yml", OWN_EXPOSURES)
    return build(project)


@pytest.fixture(scope="module")
def saves_alone(tmp_path_factory):
    root = tmp_path_factory.mktemp("saves")
    write(root / "store" / "saves.csv", "id,saved_at\n2.0,2026-03-01 09:00:00\n3,\n")
    project = init(root / "audit", "--store", root / "store").root
    return ProjectReplay(project, {"as_of": "2026-03-01 12:00:00"}).publish()


def test_a_pull_request_is_annotated_at_its_line(no_store):
    done = lanewatch(no_store.project, "findings", "--format", "github", "--new")
    assert done.status == no_store.status == 1
    assert "::error file=app/turn.py,line=2,title=undeclared_lane%3A scratchpad::" in done.out
    assert "DEMO" not in done.out


def test_the_exposures_sit_beside_those_of_the_project(no_store):
    manifest = json.loads((no_store.project / "target" / "manifest.json").read_bytes())
    names = sorted(exposure["name"] for exposure in manifest["exposures"].values())
    assert names == ["lanewatch_notebook", "lanewatch_report", "notebook", "report"]


def test_explain_says_what_is_lacking(no_store, saves_alone):
    assert (
        "There is no log to look in."
        in lanewatch(no_store.project, "explain", "lane", "memory").out
    )
    assert "Save 2: can't tell" in lanewatch(saves_alone.project, "explain", "save", "2.0").out
    assert "has no turn" in lanewatch(saves_alone.project, "explain", "turn", "2").err


@pytest.mark.browser
@pytest.mark.parametrize(
    ("project", "shown", "words"),
    [
        ("no_store", "lanes", "1 error needs attention"),
        ("saves_alone", "captures", "newest row 3 hours old"),
    ],
)
def test_the_report_leaves_out_what_is_not_configured(browser, request, project, shown, words):
    page = open_report(browser, report(request.getfixturevalue(project).project), 380)
    sections = page.eval_on_selector_all("section", "all => all.map(section => section.id)")
    assert sections == ["findings", shown, "unchecked"]
    assert page.locator("nav a").count() == 3
    assert words in page.inner_text("body")
    assert "None" not in page.inner_text("body")
    assert "more rules need what is not configured" in page.inner_text("#unchecked")
    assert "receipt_missing" not in page.inner_text("#unchecked")


@pytest.mark.parametrize(("project", "has_saves"), [("no_store", False), ("saves_alone", True)])
def test_the_notebook_runs(request, project, has_saves):
    shown = run_notebook(request.getfixturevalue(project).project)
    assert "no such rows" in shown["turns"]["text/markdown"]
    assert ("image/svg+xml" in shown["saves"]) == has_saves
