"""The package's SQL as dbt compiles it for a set of vars. The parse is done once a process."""

import json
import tempfile
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

import yaml

from lanewatch.project.config import PROJECT_FILE
from support.in_process import invoke
from support.planted.disk import write_project
from support.planted.world import World

EVERY_SUBJECT = {
    "lanewatch_stores": {"main": {"path": "none"}},
    "lanewatch_inputs": {role: {"table": role} for role in ("events", "receipts", "saves")},
    "lanewatch_traces": {"store": "main"},
    "lanewatch_scan": {"trees": ["none"]},
}


def nodes_of(project):
    """By name, the models and seeds of the project's last run."""
    manifest = json.loads((project / "target" / "manifest.json").read_bytes())
    return {
        node["name"]: node
        for node in manifest["nodes"].values()
        if node["resource_type"] in ("model", "seed")
    }


def compiled_nodes(variables):
    return _compiled(json.dumps(variables, default=str))


@cache
def _compiled(variables):
    _, project = _blank_project()
    command = ["compile", "--select", "resource_type:model", "--vars", variables]
    run_parsed(project, *command, "--threads", 1)
    return nodes_of(project)


@cache
def _blank_project():
    """It sets nothing, and has every column of every seed. It lasts as long as its folder."""
    folder = tempfile.TemporaryDirectory(prefix="lanewatch-")
    with redirect_stdout(None):
        project = write_project(World(), Path(folder.name))
    config = yaml.safe_load((project / PROJECT_FILE).read_bytes())
    config["vars"] = {"lanewatch_mode": "standalone"}
    (project / PROJECT_FILE).write_text(yaml.safe_dump(config), encoding="utf-8")
    _dbt(project, "seed", "--vars", json.dumps(EVERY_SUBJECT))  # So no model is disabled.
    return folder, project


def run_parsed(project, *command):
    """Run a dbt command on the project's last parse, whatever vars it is given."""
    _dbt(project, *command, manifest=_parsed(project))


def _parsed(project):
    """Read anew for each run, which changes it. Other vars would make dbt itself parse again."""
    from dbt.contracts.graph.manifest import Manifest
    from dbt.parser.manifest import extended_mashumuro_decoder

    saved = (project / "target" / "partial_parse.msgpack").read_bytes()
    manifest = Manifest.from_msgpack(saved, decoder=extended_mashumuro_decoder)
    manifest.build_flat_graph()
    return manifest


def _dbt(project, *command, manifest=None):
    places = ["--project-dir", project, "--profiles-dir", project]
    status, output = invoke([*command, *places, "--quiet"], project, manifest)
    assert status == 0, output
