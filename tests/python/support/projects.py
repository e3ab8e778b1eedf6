"""Small stores, and the commands that make and sync a project."""

import argparse
import json
import sqlite3
from contextlib import closing

from lanewatch.cli import init as init_command
from lanewatch.project.config import Project
from lanewatch.project.package import package_dir


def sqlite_store(path, *tables):
    """A SQLite file with empty tables, each given as `name(column, ...)`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("".join(f"create table {table};" for table in tables))
    return path


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def init(folder, *options):
    parser = argparse.ArgumentParser()
    init_command.add_arguments(parser)
    assert init_command.run(parser.parse_args([str(arg) for arg in (folder, *options)])) == 0
    return Project(folder.resolve())


def warehouse_project(folder, database, **settings):
    """A parent project that reads a DuckDB file in place. Vars are named without a prefix."""
    variables = {f"lanewatch_{name}": value for name, value in settings.items()}
    profile = {"target": "a", "outputs": {"a": {"type": "duckdb", "path": str(database)}}}
    project = {"name": "parent", "profile": "parent", "vars": variables}
    write(folder / "dbt_project.yml", json.dumps(project))
    write(folder / "profiles.yml", json.dumps({"parent": profile}))
    (folder / "dbt_packages").mkdir()
    (folder / "dbt_packages" / "lanewatch").symlink_to(package_dir())
    return folder


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
