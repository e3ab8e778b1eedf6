"""Run `dbt build` in a process of its own, and keep what a person needs from its log."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from tempfile import TemporaryDirectory
from typing import Any

from lanewatch.files.atomic import write_files
from lanewatch.project.config import Project
from lanewatch.project.package import macro_value

_DBT = (sys.executable, "-P", "-m", "lanewatch.build.dbt_process")
CLOCK = "LANEWATCH_INTERNAL_CLOCK"  # The macro `setting` reads it.


@dataclass
class DbtRun:
    status: int = 0
    build_id: str | None = None
    summary: list[str] = field(default_factory=list)
    """What the hooks and the loader said."""
    errors: list[str] = field(default_factory=list)
    """All that went wrong, but for the rules that failed: the summary has those."""


def run_dbt(
    project: Project, as_of: str | None, progress: Callable[[int, int], None], *options: str
) -> DbtRun:
    """`progress` is told the number of each node as it starts, and how many there are."""
    command = [*_DBT, "build", "--no-use-colors", f"--project-dir={project.root}", *options]
    # dbt prints no log of its own here, and by default would then write none.
    command.append(f"--log-level-file={_flags(project).get('log_level_file', 'info')}")
    if (project.root / "profiles.yml").is_file():
        command.append(f"--profiles-dir={project.root}")
    run = DbtRun()
    stray = []
    with _started(command, as_of) as dbt:
        for line in dbt.stdout or ():
            try:
                event = json.loads(line)
                info, data = event["info"], event["data"]
            except (ValueError, KeyError, TypeError):
                stray.append(line.rstrip())
                continue
            if info["name"] == "LogStartLine":
                progress(data["index"], data["total"])
            _keep(run, info, data)
    run.status = dbt.returncode
    if run.status < 0:
        run.errors.append(f"dbt was stopped by signal {-run.status}, as when memory runs out.")
        run.status = 128 - run.status  # As a shell reports it.
    elif run.status and not (run.errors or run.summary):
        run.errors = stray  # Python itself failed, before dbt could log.
    return run


def _flags(project: Project) -> dict[str, Any]:
    flags = project.config.get("flags")
    return flags if isinstance(flags, dict) else {}


def keep_clock_for_retry(project: Project, run: DbtRun, as_of: str) -> None:
    """`dbt retry` takes the vars of the last run from its results, but not its environment."""
    file = project.root / str(project.config.get("target-path", "target")) / "run_results.json"
    with suppress(OSError, ValueError):  # dbt did not get so far.
        results = json.loads(file.read_bytes())
        if results["metadata"]["invocation_id"] == run.build_id:
            results["args"]["vars"] = {"lanewatch_as_of": as_of}
            write_files({file: json.dumps(results).encode()})


@contextmanager
def _started(command: list[str], as_of: str | None) -> Iterator["subprocess.Popen[str]"]:
    """Ctrl-C kills dbt, which itself would first let the load end. A build is safe to kill."""
    with (
        TemporaryDirectory(prefix="lanewatch-") as scratch,  # A killed dbt cannot tidy up.
        subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, "TMPDIR": scratch, CLOCK: as_of or ""},
            text=True,
            errors="replace",
        ) as dbt,
    ):
        try:
            yield dbt
        except BaseException:
            dbt.kill()
            raise
        finally:
            dbt.wait()


def _keep(run: DbtRun, info: dict[str, Any], data: dict[str, Any]) -> None:
    run.build_id = info["invocation_id"]
    node = data.get("node_info", {})
    match info["name"]:
        case "JinjaLogInfo":
            run.summary.append(data["msg"])
        case "AdapterEventWarning" if data["name"] == "lanewatch":
            run.summary.append(data["base_msg"])
        case "MainEncounteredError":
            run.errors.append(data["exc"])
        case "RunResultError" if node.get("resource_type") != "test":
            run.errors.append(data["msg"])
        case "RunResultError" if not _is_broken_rule(node["node_name"], data["msg"]):
            run.errors.append(f"The test {node['node_name']} did not pass. {data['msg']}")


def _is_broken_rule(test: str, message: str) -> bool:
    """A test that ran says how many rows it got. One that could not run gives its error."""
    return test in macro_value("rule_catalog") and message.startswith("Got ")
