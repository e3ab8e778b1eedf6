"""The demo and a new project, on the oldest and the newest versions that pyproject.toml claims.

What this machine cannot get is skipped by name.
"""

import os
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from support.builds import CHECKOUT, build, copy_checkout, run
from support.installs import CLOCK, demo_install

OLDEST_PYTHON, NEWEST_PYTHON = "3.11", "3.14"
ALONE = {"PYTHONPATH": ""}
SUMMARY = "18 live, 4 unexercised, 3 dead, 2 receipt_only"


def find_python(version, scratch):
    """This one, or one from PATH, pyenv or conda-forge."""
    name = f"python{version}"
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    known = [sys.executable, shutil.which(name), *pyenv.glob(f"versions/{version}.*/bin/{name}")]
    for python in filter(None, known):
        if run([python, "--version"]).stdout.startswith(f"Python {version}."):
            return python
    if shutil.which("micromamba"):
        run(["micromamba", "create", "-y", "-p", scratch, "-c", "conda-forge", f"python={version}"])
    if not (scratch / "bin" / name).exists():
        pytest.skip(f"NOT CHECKED: this machine has no Python {version}, and cannot get it.")
    return scratch / "bin" / name


def floors():
    """Each dependency at the lowest version that it allows."""
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    return [
        f"{needed.name}=={bound.version}.*"
        for needed in map(Requirement, project["dependencies"])
        if not needed.marker or needed.marker.evaluate({"python_version": OLDEST_PYTHON})
        for bound in needed.specifier
        if bound.operator == ">="
    ]


def install(root, python, *requirements):
    """A new environment with those requirements and lanewatch. Gives its folder of commands."""
    assert run([find_python(python, root / "python"), "-m", "venv", root / "env"]).returncode == 0
    pip = [root / "env" / "bin" / "python", "-m", "pip", "--disable-pip-version-check"]
    for arguments in (requirements, ["--no-deps", CHECKOUT]):
        done = run([*pip, "install", "--no-compile", *arguments], env=ALONE)
        if lacking := done.stdout.partition("No matching distribution found for ")[2].split():
            pytest.skip(f"NOT CHECKED: this machine cannot get {lacking[0]} for Python {python}.")
        assert done.returncode == 0, done.stdout
    unmet = run([*pip, "check"], env=ALONE).stdout.splitlines()
    assert not [line for line in unmet if line.startswith("lanewatch")]
    return root / "env" / "bin"


def check_builds(root, bin_dir):
    """Gives the new project."""
    project = root / "audit"
    demo_install(root / "agent")
    made = run([bin_dir / "lanewatch", "init", project, "--vodou", root / "agent"], env=ALONE)
    assert made.returncode == 0, made.stdout
    for folder in (copy_checkout(root / "demo"), project):
        built = build(folder, variables={"as_of": CLOCK}, env=ALONE, bin_dir=bin_dir)
        assert built.status == 0, built.output
        assert not built.nodes("warn")
        assert SUMMARY in built.output
        assert "Deprecat" not in built.output
    shown = run([bin_dir / "lanewatch", "report", "--project-dir", project], env=ALONE)
    assert shown.returncode == 0, shown.stdout
    return project


def test_the_oldest(tmp_path):
    check_builds(tmp_path, install(tmp_path, OLDEST_PYTHON, *floors()))


def test_the_newest(tmp_path):
    pins = CHECKOUT / "requirements" / f"python{NEWEST_PYTHON}.txt"
    bin_dir = install(tmp_path, NEWEST_PYTHON, "--no-deps", "-r", pins)
    project = check_builds(tmp_path, bin_dir)

    (project / "packages.yml").unlink()  # As lanewatch 0.1 left it.
    assert "Run `lanewatch sync`" in build(project, "parse", env=ALONE, bin_dir=bin_dir).output
    assert run([bin_dir / "lanewatch", "sync", "--project-dir", project], env=ALONE).returncode == 0
    for command in ("deps", "parse"):
        done = build(project, command, env=ALONE, bin_dir=bin_dir)
        assert done.status == 0, done.output
