"""A copy of the synthetic demo as a user's own install, and a project that audits it."""

import shutil
import sqlite3
from contextlib import closing

import yaml

from lanewatch.demo import ensure_demo
from support.builds import CHECKOUT
from support.projects import init

CLOCK = "2026-08-30 12:00:00"


def demo_install(root):
    """The registries, source and stores of the demo under `root`. Returns the stores."""
    shutil.copytree(CHECKOUT / "demo", root)
    return ensure_demo(root)


def audit_of(root, folder):
    """`lanewatch init --vodou`, with the clock set to the demo's."""
    project = init(folder, "--vodou", root).root
    set_vars(project, as_of=CLOCK)
    return project


def set_vars(project, **values):
    file = project / "dbt_project.yml"
    config = yaml.safe_load(file.read_text(encoding="utf-8"))
    config["vars"] |= {f"lanewatch_{name}": value for name, value in values.items()}
    file.write_text(yaml.safe_dump(config, sort_keys=False), encoding="utf-8")


def execute(store, script):
    with closing(sqlite3.connect(store, timeout=0)) as connection:
        connection.executescript(script)


def replace_in(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


def verdicts(build):
    """Every mart that depends on neither the history nor where the stores lie."""
    marts = {name for (name,) in build.rows("show tables")}
    marts -= {"build_history", "finding_history", "status_changes", "source_health"}
    found = {mart: build.rows(f"from {mart} order by all") for mart in marts}
    health = build.rows("select * exclude (location) from source_health order by all")
    return found | {"source_health": health}
