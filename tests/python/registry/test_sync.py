import shutil
from pathlib import Path

import pytest
import yaml

from lanewatch.errors import LanewatchError
from lanewatch.project import package_link
from lanewatch.project.config import Project
from lanewatch.project.package import package_dir
from lanewatch.project.sync import check_package, check_seeds, sync
from support.projects import init, snapshot, write

UNTIDY = "Waivers\nRule;Subject;Owner\nr;café, b;ops\n".encode("cp1252")


def make(root, name="audit", **settings):
    settings = {f"lanewatch_{key}": value for key, value in settings.items()}
    write(root / "dbt_project.yml", yaml.safe_dump({"name": name, "vars": settings}))
    return Project(root)


@pytest.fixture
def project(tmp_path, capsys):
    write(tmp_path / "lanes.txt", "a\n")
    write(tmp_path / "stacks.txt", "web\n")
    project = make(tmp_path, registries={"lanes": "lanes.txt", "stacks": "stacks.txt"})
    sync(project, check=False)
    capsys.readouterr()
    return project


def test_check_names_a_change_and_only_sync_makes_it(project, capsys):
    assert sync(project, check=True) == 0
    write(project.root / "lanes.txt", "b\n")
    before = snapshot(project.root)
    assert sync(project, check=True) == 1
    assert "lanes.csv: to match lanes.txt" in capsys.readouterr().out
    assert snapshot(project.root) == before
    assert sync(project, check=False) == 0
    assert (project.seeds / "lanes.csv").read_text().splitlines()[1:] == ["b,log,,,,"]


def test_one_broken_registry_changes_nothing(project):
    write(project.root / "lanes.txt", "b\n")
    (project.root / "stacks.txt").unlink()
    before = snapshot(project.root)
    with pytest.raises(LanewatchError, match=r"stacks\.txt does not exist"):
        sync(project, check=False)
    assert snapshot(project.root) == before


def test_seeds_that_dbt_takes_are_left_alone(project):
    lanes = project.seeds / "lanes.csv"
    write(lanes, lanes.read_text().replace("\n", "\r\n"))
    write(project.seeds / "processes.csv", "process\nkept_by_hand\n")
    write(project.seeds / "waivers.csv", "\ufeffRule, Subject\r\n\r\nr,s\r\n")
    write(project.seeds / "someone_elses.csv", UNTIDY)
    check_seeds(project)
    assert sync(project, check=True) == 0


def test_a_hand_kept_seed_is_mended_where_it_lies_and_each_original_is_kept(project):
    path = write(project.seeds / "kept" / "waivers.csv", UNTIDY)
    with pytest.raises(LanewatchError, match=r"waivers\.csv: .*UTF-8.*`lanewatch sync`"):
        check_seeds(project)
    sync(project, check=False)
    check_seeds(project)
    assert path.read_bytes() == 'rule,subject,owner\nr,"café, b",ops\n'.encode()
    write(path, "rule;subject\n")
    sync(project, check=False)
    assert path.with_suffix(".csv.bak").read_bytes() == UNTIDY
    assert path.with_suffix(".csv.2.bak").read_text() == "rule;subject\n"
    assert not (project.seeds / "waivers.csv").exists()


@pytest.mark.parametrize(("seed", "sync_mends_it"), [("lanes", True), ("waivers", False)])
def test_sync_is_offered_only_where_it_helps(project, seed, sync_mends_it):
    write(project.seeds / f"{seed}.csv", "other\n1\n")
    with pytest.raises(LanewatchError, match="has no column named") as error:
        check_seeds(project)
    assert ("lanewatch sync" in str(error.value)) is sync_mends_it


def test_a_seed_that_is_its_own_registry_is_not_rewritten(tmp_path):
    path = write(tmp_path / "seeds" / "lanes.csv", "lane,owner\na,ops\n")
    sync(make(tmp_path, registries={"lanes": "seeds/lanes.csv"}), check=False)
    assert path.read_text() == "lane,owner\na,ops\n"


def test_absent_seeds_get_a_header_only_where_a_build_needs_them(project):
    assert not (project.seeds / "budget_units.csv").exists()
    sync(make(project.root, mode="standalone"), check=False)
    assert (project.seeds / "budget_units.csv").read_text() == "lane,unit\n"
    assert not list(project.seeds.glob("scan_*"))


def test_the_vars_may_be_in_a_file_of_their_own(project):
    write(project.root / "vars.yml", yaml.safe_dump({"vars": project.vars}))
    write(project.root / "dbt_project.yml", "name: audit")
    assert sync(Project(project.root), check=True) == 0
    write(project.root / "lanes.txt", "b\n")
    assert sync(Project(project.root), check=True) == 1


def test_a_copy_of_a_repository_reads_its_own_registry(tmp_path):
    original = tmp_path / "original"
    (original / ".git").mkdir(parents=True)
    lanes = write(original / "lanes.txt", "a\n")
    store = write(tmp_path / "elsewhere" / "events.csv", "at,lane\n2026-03-01,a\n").parent
    init(original / "tools" / "audit", "--lanes", lanes, "--store", store)
    copy = shutil.copytree(original, tmp_path / "deeper" / "copy", symlinks=True)
    project = Project(copy / "tools" / "audit")
    assert [given["path"] for given in project.setting("stores").values()] == [str(store)]
    assert sync(project, check=True) == 0
    write(copy / "lanes.txt", "b\n")
    assert sync(project, check=True) == 1


@pytest.mark.parametrize(("seeds", "file"), [(["lanes"], "lanes.csv"), ({"lanes": "x"}, "x.csv")])
def test_lanewatch_seeds_limits_and_renames(tmp_path, seeds, file):
    project = make(tmp_path, seeds=seeds)
    write(project.seeds / "processes.csv", "someone;else\n")
    check_seeds(project)
    sync(project, check=False)
    assert {path.name for path in project.seeds.iterdir()} == {file, "processes.csv"}


@pytest.mark.parametrize(
    "setting", [{"seeds": ["lane"]}, {"seeds": "lanes"}, {"registries": {"lane": "x"}}]
)
def test_a_bad_var_is_named(tmp_path, setting):
    with pytest.raises(LanewatchError, match=f"yml: lanewatch_{next(iter(setting))} "):
        sync(make(tmp_path, **setting), check=True)


@pytest.mark.parametrize("state", ["absent", "dangling", "another link", "another copy"])
def test_the_package_is_restored(tmp_path, state):
    link = tmp_path / "dbt_packages" / "lanewatch"
    link.parent.mkdir()
    other = write(tmp_path / "other" / "dbt_project.yml", "name: lanewatch")
    if state == "another copy":
        write(link / "dbt_project.yml", "name: lanewatch")
    elif state != "absent":
        link.symlink_to(tmp_path / "gone" if state == "dangling" else other.parent)
    project = make(tmp_path, mode="standalone", seeds=[])
    assert [sync(project, check) for check in (True, False, True)] == [1, 0, 0]
    assert link.resolve() == package_dir()
    assert other.exists()


def test_the_package_is_copied_where_symlinks_are_refused(tmp_path, monkeypatch):
    def refuse(*args, **kwargs):
        raise PermissionError

    monkeypatch.setattr(Path, "symlink_to", refuse)
    project = make(tmp_path, mode="standalone", seeds=[])
    assert [sync(project, check) for check in (False, True)] == [0, 0]
    copied = {path.name for path in (tmp_path / "dbt_packages" / "lanewatch").iterdir()}
    assert {"dbt_project.yml", "macros"} <= copied
    assert not {"scripts", "seeds"} & copied


def test_a_project_gets_a_list_of_packages_if_its_dbt_needs_one(tmp_path, monkeypatch):
    write(tmp_path / ".gitignore", "/state/")
    project = make(tmp_path, mode="standalone", seeds=[])
    package_link.install(project.package_link)
    monkeypatch.setattr("lanewatch.project.sync.version", lambda _: "1.11.2")
    check_package(project)
    assert sync(project, check=True) == 0
    monkeypatch.setattr("lanewatch.project.sync.version", lambda _: "1.12.0")
    with pytest.raises(LanewatchError, match=r"no packages\.yml.*`lanewatch sync`"):
        check_package(project)
    assert [sync(project, check) for check in (True, False, True)] == [1, 0, 0]
    check_package(project)
    assert (tmp_path / ".gitignore").read_text() == "/.lanewatch\n/state/"


@pytest.mark.parametrize("name", ["packages.yml", "dependencies.yml"])
def test_the_users_own_list_of_packages_is_left_alone(tmp_path, name):
    own = write(tmp_path / name, "packages: [{local: ../utilities}]")
    sync(make(tmp_path, mode="standalone", seeds=[]), check=False)
    assert set(tmp_path.glob("*.yml")) == {own, tmp_path / "dbt_project.yml"}
    assert own.read_text() == "packages: [{local: ../utilities}]"


def test_a_consumer_keeps_its_own_packages(tmp_path):
    sync(make(tmp_path, "audit", mode="warehouse"), check=False)
    assert not (tmp_path / "dbt_packages").exists()


def test_the_checkout_is_in_sync_with_the_demo():
    assert sync(Project(package_dir()), check=True) == 0


def test_the_seed_has_an_owner_only_if_the_registry_names_one(tmp_path):
    project = make(tmp_path, registries={"lanes": "lanes.toml"})
    for registry, written in [
        ('[lanes.a]\n[lanes.b]\nowner = "search"\n', ["a,log,,,,,", "b,log,,,,,search"]),
        ("[lanes.a]\n", ["a,log,,,,"]),
    ]:
        write(tmp_path / "lanes.toml", registry)
        assert [sync(project, check) for check in (True, False, True)] == [1, 0, 0]
        assert (project.seeds / "lanes.csv").read_text().splitlines()[1:] == written
