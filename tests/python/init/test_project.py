import json
import subprocess
import sys

import pytest

from lanewatch.errors import LanewatchError
from lanewatch.files.seeds import read_seed
from lanewatch.project import package_link
from lanewatch.project.sync import check_seeds, sync
from support.projects import init, snapshot, sqlite_store, write

LANES = """
lane = [
    {name = "memory", injector = "llm.ts"},
    {name = "hook_memory", injector = "src/daemon.rs"},
    {name = "shipped", injector = "shipped.rs"},
    {name = "lenses", injector = "src/lenses.rs", emits = "none"},
]
"""


@pytest.fixture
def lanes(tmp_path):
    return write(tmp_path / "lanes.toml", LANES)


def seed(project, name):
    return [tuple(row.values()) for row in read_seed(project.seeds / f"{name}.csv", name)]


def test_a_vodou_install(tmp_path):
    root = tmp_path / 'l\'été "{{ x }}" #1'
    sqlite_store(root / "vodou-core.db", "turn_events(lane, at)")
    gateway = sqlite_store(root / "MCP-servers/Vodou-Console/gateway.db", "turn_events(lane, at)")
    write(root / "lanes.toml", LANES)
    write(root / "shipped.rs", "")
    project = init(tmp_path / "audit", "--vodou", root)
    assert project.vars["lanewatch_preset"] == "vodou"
    assert project.vars["lanewatch_stores"] == {
        "core": {"path": str(root / "vodou-core.db")},
        "gateway": {"path": str(gateway)},
        "memory": {"path": str(root / "memory.db"), "optional": True},
    }
    assert project.vars["lanewatch_scan"] == {"trees": [str(root)]}
    assert seed(project, "external_producers") == [("hook_memory", "src/daemon.rs")]
    assert seed(project, "known_dead_lanes") == [("lenses",)]
    assert ("capture", None, "false") in seed(project, "entry_paths")
    assert ("memory", "tokens") in seed(project, "budget_units")
    assert ("receipt_turn", None, None) in seed(project, "provenance_cuts")
    assert seed(project, "waivers")[0][:2] == ("receipt_claim_not_logged", "hook_*")


def test_an_old_install_is_told_what_it_lacks(tmp_path, capsys):
    sqlite_store(tmp_path / "old" / "vodou-core.db", "metadata(key, value)")
    project = init(tmp_path / "audit", "--vodou", tmp_path / "old")
    assert project.vars["lanewatch_stores"]["gateway"]["optional"]
    output = capsys.readouterr().out
    assert all(lack in output for lack in ("no lanes.toml", "gateway.db", "no table turn_events"))


def test_a_new_project_is_complete_and_in_sync(tmp_path, lanes):
    options = ("--time-zone=Europe/Paris", "--date-order=dmy", "--stack-variable=ON")
    project = init(tmp_path / "audit", "--lanes", lanes, *options)
    check_seeds(project)
    assert sync(project, check=True) == 0
    assert seed(project, "known_dead_lanes") == [("lenses",)]
    assert f"\n{project.config['profile']}:\n" in (project.root / "profiles.yml").read_text()
    assert project.vars["lanewatch_time_zone"] == "Europe/Paris"
    assert project.vars["lanewatch_date_order"] == "dmy"
    assert project.vars["lanewatch_scan"]["stack_variable"] == "ON"
    cells = json.loads((project.root / "notebooks" / "lanewatch.ipynb").read_bytes())["cells"]
    assert cells
    assert not any(cell.get("outputs") for cell in cells)


def test_a_project_without_a_store_can_be_committed(tmp_path, lanes):
    project = init(tmp_path / "ci" / "audit", "--lanes", lanes, "--source", tmp_path)
    assert project.vars["lanewatch_registries"] == {"lanes": "../../lanes.toml"}
    assert project.vars["lanewatch_scan"]["trees"] == ["../.."]


def test_only_a_store_inside_the_project_is_relative(tmp_path, lanes):
    store = sqlite_store(tmp_path / "audit" / "~a.db", "events(lane, at)")
    project = init(tmp_path / "audit", "--store", store, "--lanes", lanes)
    assert project.vars["lanewatch_stores"] == {"a": {"path": "./~a.db"}}
    assert project.vars["lanewatch_registries"] == {"lanes": str(lanes)}


@pytest.mark.parametrize("existing", ["audit", "audit/notes.txt", "audit/dbt_project.yml"])
def test_it_never_overwrites(tmp_path, lanes, existing):
    write(tmp_path / existing, "mine")
    before = snapshot(tmp_path)
    with pytest.raises(LanewatchError, match="Name a new"):
        init(tmp_path / "audit", "--lanes", lanes)
    assert snapshot(tmp_path) == before


def test_an_input_in_a_folder_that_the_project_needs_is_safe(tmp_path):
    lanes = write(tmp_path / "audit" / "seeds" / "lanes.csv", "lane\na\n")
    with pytest.raises(LanewatchError, match="holds seeds"):
        init(tmp_path / "audit", "--lanes", lanes)
    assert lanes.read_text() == "lane\na\n"


@pytest.mark.parametrize("folder", ["new/audit", "empty"])
def test_a_late_failure_leaves_nothing(tmp_path, lanes, monkeypatch, folder):
    def fail(link):
        raise LanewatchError("disk full")

    monkeypatch.setattr(package_link, "install", fail)
    (tmp_path / "empty").mkdir()
    before = snapshot(tmp_path)
    with pytest.raises(LanewatchError, match="disk full"):
        init(tmp_path / folder, "--lanes", lanes)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "nothing to audit"),
        ("--vodou .", "is not a Vodou install"),
        ("--vodou absent", "absent does not exist"),
        ("--vodou . --store a.db", "takes no --store"),
        ("--store absent.db", r"absent\.db"),
        ("--lanes absent.toml", r"absent\.toml does not exist"),
        ("--source lanes.toml", "is not a folder"),
        ("--source . --map events=x", "Add --store"),
        ("--source . --time-zone Mars/Base", "must be an IANA time zone"),
        ("--source . --stack-variable $X", "environment variable"),
    ],
)
def test_a_bad_request_says_why(tmp_path, lanes, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(LanewatchError, match=message):
        init(tmp_path / "audit", *options.split())
    assert not (tmp_path / "audit").exists()


def test_a_clone_without_the_package_fails_and_names_the_mend(tmp_path, lanes):
    root = init(tmp_path / "audit", "--lanes", lanes).root
    (root / "dbt_packages" / "lanewatch").unlink()
    command = [sys.executable, "-c", "from dbt.cli.main import cli; cli()", "build"]
    result = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert result.returncode == 2
    assert "Run `lanewatch sync`" in result.stdout


@pytest.mark.parametrize(
    ("script", "variable", "note"),
    [
        ("export MY_STACK=web RUST_MIN_STACK=8388608", "MY_STACK", "in MY_STACK."),
        ("export A_STACK=web B_STACK=web", None, "use A_STACK and B_STACK"),
        ("# export MY_STACK=web", None, "No launcher says which stack"),
    ],
)
def test_the_stack_variable_is_found_and_never_guessed(tmp_path, capsys, script, variable, note):
    write(tmp_path / "agent" / "start.sh", f"{script}\n")
    stacks = write(tmp_path / "stacks.yaml", "web: {entrypoints: [start.sh]}")
    project = init(tmp_path / "audit", "--stacks", stacks, "--source", tmp_path / "agent")
    assert project.vars["lanewatch_scan"].get("stack_variable") == variable
    assert note in capsys.readouterr().out
