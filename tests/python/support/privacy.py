"""Search a project for what must not be in it."""

import os
from pathlib import Path

import duckdb

WRITTEN = ("state", "output", "logs", "target")


def paths_in(folder):
    """Links are not followed, so the package itself is left out."""
    for parent, folders, files in os.walk(folder):
        yield from (Path(parent, name) for name in (*folders, *files))


def files_that_hold(text, project):
    """The names of the files with `text` in their bytes, or in a table that may be compressed."""
    return [
        path.name
        for path in paths_in(project)
        if path.is_file() and text.lower().encode() in _content(path).lower()
    ]


def _content(file):
    if file.suffix != ".duckdb":
        return file.read_bytes()
    with duckdb.connect(file, read_only=True) as con:
        tables = con.sql("select schema_name, table_name from duckdb_tables()").fetchall()
        rows = [
            con.sql(f'select each::varchar from "{schema}"."{table}" as each').fetchall()
            for schema, table in tables
        ]
    return file.read_bytes() + str(rows).encode()


def open_to_others(project):
    folders = [project / name for name in WRITTEN if (project / name).exists()]
    paths = [*folders, *(path for folder in folders for path in paths_in(folder))]
    return [path for path in paths if path.stat().st_mode & 0o077]
