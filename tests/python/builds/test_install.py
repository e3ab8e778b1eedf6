"""Installed elsewhere, from a wheel and from a git URL: offline, and on awkward paths."""

import shutil
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
import yaml

from support.builds import CHECKOUT, build, run
from support.installs import CLOCK, demo_install
from support.projects import write

PIP = ("-m", "pip", "--disable-pip-version-check")
ONLY_LANEWATCH = ("--no-deps", "--no-build-isolation", "--no-index")
NOTE_NETWORK_USE = """
import os, sys

def note(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        open(os.environ["NETWORK_LOG"], "a").write(f"{event} {arguments}\\n")
        raise OSError("offline")

sys.addaudithook(note)
"""


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout as it is now, committed to a repository of its own."""
    root = tmp_path_factory.mktemp("repository")
    listing = run(["git", "ls-files", "-z", "-co", "--exclude-standard"], cwd=CHECKOUT).stdout
    for name in filter(None, listing.split("\0")):
        if (CHECKOUT / name).is_file():
            write(root / name, (CHECKOUT / name).read_bytes())
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Copy"]):
        assert run(["git", *step], cwd=root).returncode == 0
    return root


def install(folder, requirement):
    """A new environment with its own lanewatch, which borrows the dependencies of this one."""
    venv.create(folder, symlinks=True)
    python = folder / "bin" / "python"
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    write(packages / "borrowed.pth", sysconfig.get_path("purelib"))
    done = run([python, *PIP, "install", *ONLY_LANEWATCH, "--ignore-installed", requirement])
    assert done.returncode == 0, done.stdout
    write(packages / "sitecustomize.py", NOTE_NETWORK_USE)
    launch = "from dbt.cli.main import cli; cli()"
    write(folder / "bin" / "dbt", f'#!/bin/sh\nexec "{python}" -c "{launch}" "$@"\n').chmod(0o755)
    return folder / "bin"


@pytest.fixture(scope="module")
def from_wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    made = run([sys.executable, *PIP, "wheel", *ONLY_LANEWATCH, "-w", folder, repository])
    assert made.returncode == 0, made.stdout
    return install(folder / "env", *folder.glob("*.whl"))


def installed_files(bin_dir):
    (packages,) = bin_dir.parent.glob("lib/*/site-packages")
    return {
        file.relative_to(packages): file.read_bytes()
        for file in packages.rglob("*")
        if file.is_file() and file.suffix != ".pyc" and ".dist-info" not in str(file)
    }


def test_a_git_url_installs_what_the_wheel_does(repository, from_wheel, tmp_path):
    from_git = install(tmp_path / "env", f"git+{repository.as_uri()}")
    assert installed_files(from_git) == installed_files(from_wheel)
    assert run([from_git / "lanewatch", "--help"], env={"PYTHONPATH": ""}).returncode == 0


def test_the_wheel_the_dbt_project_and_the_changelog_have_one_version(from_wheel):
    version = yaml.safe_load((CHECKOUT / "dbt_project.yml").read_bytes())["version"]
    said = run([from_wheel / "lanewatch", "--version"], env={"PYTHONPATH": ""}).stdout
    assert said == f"lanewatch {version}\n"
    assert (CHECKOUT / "CHANGELOG.md").read_text("utf-8").split("\n## ")[1].startswith(version)


def test_init_and_build_work_where_it_is_installed(from_wheel, tmp_path):
    bin_dir = from_wheel
    root, project = tmp_path / "Zoë's agent", tmp_path / "mes données" / "l'audit {{ 1 }}"
    demo_install(root)
    shutil.rmtree(root / "engine")  # As in a real install, which ships no Rust.
    env = {"NETWORK_LOG": str(tmp_path / "network.log"), "PYTHONPATH": ""}

    made = run([bin_dir / "lanewatch", "init", project, "--vodou", root], env=env)
    assert made.returncode == 0, made.stdout
    assert (project / "dbt_packages" / "lanewatch").resolve().is_relative_to(bin_dir.parent)
    built = build(project, variables={"as_of": CLOCK}, env=env, bin_dir=bin_dir)

    assert built.status == 0, built.output
    assert not built.nodes("warn")
    assert "DEMO" not in built.output
    assert "18 live, 4 unexercised, 3 dead, 2 receipt_only" in built.output
    assert list(project.parent.iterdir()) == [project], "it ran from here, and left nothing"
    assert run([bin_dir / "lanewatch", "report", "--project-dir", project], env=env).returncode == 0
    assert list((project / "notebooks").glob("*.ipynb"))
    assert not (tmp_path / "network.log").exists()
