"""Run the real `dbt` and `lanewatch` commands, and read what they leave behind."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import duckdb
from filelock import FileLock

from support.in_process import invoke

CHECKOUT = Path(__file__).resolve().parents[3]
BIN = Path(sys.executable).parent


@dataclass(frozen=True)
class Build:
    project: Path
    status: int
    output: str
    results: dict[str, str]  # dbt's status for each node, by name

    def rows(self, sql, *parameters):
        """Query the published marts as they are now."""
        with duckdb.connect(self.project / "output" / "lanewatch.duckdb", read_only=True) as con:
            return con.execute(sql, parameters).fetchall()

    def nodes(self, status):
        return {name for name, result in self.results.items() if result == status}


def dbt_command(project, *arguments, variables=None, bin_dir=BIN):
    command = [bin_dir / "dbt", *(arguments or ["build"]), "--no-use-colors"]
    command += ["--project-dir", project, "--profiles-dir", project]
    if variables:
        command += ["--vars", json.dumps({f"lanewatch_{k}": v for k, v in variables.items()})]
    return [str(part) for part in command]


def build(project, *arguments, variables=None, own_process=False, env=None, bin_dir=BIN):
    """`dbt build`, or the command given, from another folder. Vars are named without a prefix.

    It runs in this process, unless it is given an environment or an install. Ask for `own_process`
    to test locks, which never bar the process that holds them.
    """
    report = project / "target" / "run_results.json"
    report.unlink(missing_ok=True)
    command = dbt_command(project, *arguments, variables=variables, bin_dir=bin_dir)
    if own_process or env or bin_dir != BIN:
        done = run(command, cwd=project.parent, env=env)
        status, output = done.returncode, done.stdout
    else:
        status, output = invoke(command[1:], project.parent)
    assert "Traceback" not in output, output
    results = json.loads(report.read_text())["results"] if report.exists() else []
    statuses = {result["unique_id"].split(".")[2]: result["status"] for result in results}
    return Build(project, status, output, statuses)


def built_once(tmp_path_factory, name, make_project, **options):
    """A build that all of pytest's workers share. `make_project` is given a new folder's path."""
    root = tmp_path_factory.getbasetemp()
    folder = (root.parent if root.name.startswith("popen-") else root) / name
    with FileLock(folder.with_suffix(".lock")):
        record = folder.with_suffix(".pickle")
        if not record.exists():
            record.write_bytes(pickle.dumps(build(make_project(folder), **options)))
        return pickle.loads(record.read_bytes())


def run(command, *, cwd=None, env=None):
    """Run a command to its end. Its standard error is merged into its output."""
    return subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=1800,
        check=False,
    )


def copy_checkout(target):
    """The dbt project and its demo as a fresh clone has them, free to be changed."""
    target.mkdir(parents=True)
    for folder in ("demo", "macros", "models", "seeds", "tests/guarantees", "tests/invariants"):
        shutil.copytree(CHECKOUT / folder, target / folder)
    for file in ("dbt_project.yml", "profiles.yml"):
        shutil.copy(CHECKOUT / file, target)
    return target
