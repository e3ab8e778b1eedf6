"""Run the commands of one version of lanewatch as a user would, and measure them."""

import compileall
import json
import os
import shutil
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from benchmark.process import Usage, failure, run
from lanewatch.build.runner import CLOCK
from lanewatch.errors import LanewatchError
from lanewatch.project.package import package_dir

PUBLISHED = Path("output", "lanewatch.duckdb")

_TOOLS = Path(sysconfig.get_path("scripts"))
_RULES_MAY_FAIL = (0, 1)  # The traces have planted drops.


@dataclass(frozen=True)
class Build(Usage):
    node_seconds: dict[str, float]
    broken_rules: int

    @property
    def load_seconds(self) -> float:
        return self.node_seconds["lanewatch_load"]


@dataclass(frozen=True)
class Checkout:
    name: str
    root: Path

    @classmethod
    def ours(cls) -> "Checkout":
        return cls("ours", package_dir())._compiled()

    @classmethod
    def of(cls, commit: str, folder: Path) -> "Checkout":
        """It runs its own Python and its own dbt package, on this environment's libraries."""
        archive = folder.with_suffix(".tar")
        git: list[str | Path] = ["git", "-C", package_dir(), "archive", "--output", archive, commit]
        run(git, folder.with_suffix(".log"))
        shutil.unpack_archive(archive, folder)
        return cls(commit, folder)._compiled()

    @property
    def folder_name(self) -> str:
        return self.name.replace("/", "-")

    def lanewatch(self, log: Path, *arguments: str | Path) -> None:
        run([_TOOLS / "lanewatch", *arguments], log, self._env)

    def init(self, project: Path, *options: str | Path) -> None:
        self.lanewatch(_log(project, "init"), "init", project, *options)

    def audit(self, project: Path, name: str, *options: str | Path) -> Usage:
        published, log = project / PUBLISHED, _log(project, name)
        before = published.exists() and published.stat().st_mtime_ns
        command = [_TOOLS / "lanewatch", "audit", project, *options]
        usage = run(command, log, self._env, _RULES_MAY_FAIL)
        if not published.exists() or published.stat().st_mtime_ns == before:
            raise failure(log, "The audit published nothing.")
        self._accept(project, log, usage)
        return usage

    def build(self, project: Path, name: str, as_of: object) -> Build:
        """The clock is set as `lanewatch audit` sets it, since a changed var would cost a parse.

        A commit from before that runs on the real clock.
        """
        results, log = project / "target" / "run_results.json", _log(project, name)
        results.unlink(missing_ok=True)
        command: list[str | Path] = [_TOOLS / "dbt", "build"]
        command += ["--project-dir", project, "--profiles-dir", project]
        usage = run(command, log, self._env | {CLOCK: str(as_of)}, _RULES_MAY_FAIL)
        nodes = json.loads(results.read_bytes())["results"] if results.exists() else []
        if not nodes or any(node["status"] in ("error", "skipped") for node in nodes):
            raise failure(log, "The build broke.")
        self._accept(project, log, usage)
        return Build(
            **vars(usage),
            node_seconds={n["unique_id"].split(".", 2)[2]: n["execution_time"] for n in nodes},
            broken_rules=sum(node["status"] in ("warn", "fail") for node in nodes),
        )

    @property
    def _env(self) -> dict[str, str]:
        return {**os.environ, "PYTHONPATH": str(self.root / "scripts")}

    def _compiled(self) -> "Checkout":
        """An install has its bytecode."""
        compileall.compile_dir(self.root / "scripts", quiet=1)
        return self

    def _accept(self, project: Path, log: Path, usage: Usage) -> None:
        if not (project / "dbt_packages" / "lanewatch").samefile(self.root):
            raise LanewatchError(f"{project} was built with another package than {self.root}.")
        print(
            f"{log.parent.name}/{log.stem}: {usage.seconds:.1f} s, "
            f"{usage.cpu_seconds:.1f} s of processor time, {usage.peak_bytes / 1e9:.2f} GB",
            file=sys.stderr,
        )


def _log(project: Path, name: str) -> Path:
    return project.with_name(f"{project.name}-{name}.log")
