"""The options, and `lanewatch scan`."""

from argparse import Namespace

import pytest
import yaml

from lanewatch.cli import scan as command
from lanewatch.errors import LanewatchError
from support.scanning import scanned, write


def pattern(source, language="typescript"):
    return {"patterns": [{"language": language, "pattern": source}]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"excludes": []}, "unknown key, 'excludes'"),
        ({"exclude": [1]}, "exclude holds 1"),
        ({"exclude": ["a\\"]}, "exclude has a bad pattern"),
        ({"ignore_lanes": {"a": 1}}, "ignore_lanes holds"),
        ({"stack_variable": "$STACK"}, "bare name"),
        ({"patterns": ["track($LANE)"]}, "patterns holds"),
        (pattern("track($LANE)", "cobol"), "unknown language, 'cobol'"),
        (pattern("track($NAME)"), r"has no \$LANE"),
        (pattern("track($LANE"), "not valid typescript"),
        (pattern("a($LANE); b()"), "not valid typescript"),
    ],
)
def test_bad_options_are_refused(tmp_path, options, message):
    with pytest.raises(LanewatchError, match=message):
        scanned(tmp_path, **options)


def run(root, **variables):
    write(root, {"dbt_project.yml": yaml.safe_dump({"name": "shop", "vars": variables})})
    return command.run(Namespace(project_dir=root))


def test_it_writes_the_seeds_and_prints_what_it_covered(tmp_path, capsys):
    files = {
        "audit/seeds/lanes.csv": "Lane\r\nmemory\r\n",
        "audit/seeds/stack_entrypoints.csv": "stack,entrypoint\nweb,up.sh\n",
        "audit/models/a.sql": "select 'memory'",
        "a.ts": "noteLane('memory'); emit({ lane: 'manual' })",
        "old/a.ts": "noteLane('memory')",
        "lanes.py": "lane = 'memory'",
        "broken.py": "def ( 'memory'",
        "a.php": "",
        "up.sh": "export VODOU_STACK=web",
    }
    project = write(tmp_path, files) / "audit"
    status = run(
        project,
        lanewatch_preset="vodou",
        lanewatch_scan={"trees": [".."], "exclude": ["old/"]},
        lanewatch_registries={"lanes": "../lanes.py"},
    )
    assert status == 0
    assert (project / "seeds/scan_sites.csv").read_text().splitlines()[1:] == [
        "memory,a.ts,1,typescript,producer",
        "memory,broken.py,1,python,mention",
    ]
    assert (project / "seeds/scan_launchers.csv").read_text().endswith("\nup.sh,true,,,web\n")
    assert "typescript,.ts,read,1,\n" in (project / "seeds/scan_files.csv").read_text()
    assert capsys.readouterr().out.splitlines()[:4] == [
        "Read: 1 shell, 1 typescript",
        "No grammar, searched as text: 1 php",
        "Too large or not fully parsed, searched as text: 'broken.py'",
        "Producers: 1. Mentions: 1. Launchers: 1.",
    ]


def test_it_finds_seeds_under_the_names_and_folders_that_the_project_gave_them(tmp_path):
    files = {
        "audit/seeds/agent/agent_lanes.csv": "lane\nprofile\n",
        "audit/seeds/agent/sites.csv": "lane,path\n",
        "a.py": 'note_lane("profile")',
    }
    project = write(tmp_path, files) / "audit"
    names = {"lanes": "agent_lanes", "scan_sites": "sites"}
    assert run(project, lanewatch_seeds=names, lanewatch_scan={"trees": [".."]}) == 0
    assert "profile,a.py,1,python,producer" in (project / "seeds/agent/sites.csv").read_text()
    assert not (project / "seeds/scan_sites.csv").exists()


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({}, "names no source to scan"),
        ({"lanewatch_scan": {"trees": ["gone"]}}, "gone' does not exist"),
        ({"lanewatch_preset": "voodoo"}, "must be among .*vodou"),
    ],
)
def test_a_bad_project_leaves_the_seeds_alone(tmp_path, variables, message):
    write(tmp_path, {"seeds/scan_sites.csv": "earlier"})
    with pytest.raises(LanewatchError, match=message):
        run(tmp_path, **variables)
    assert (tmp_path / "seeds/scan_sites.csv").read_text() == "earlier"
