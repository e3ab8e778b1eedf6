"""`lanewatch measure`: load the stores in a project that is then thrown away, and keep their rows.

The models in macros/inputs/role_rows.sql say what the rows are.
"""

import hashlib
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from lanewatch.build.scratch import build_part
from lanewatch.errors import LanewatchError
from lanewatch.files.atomic import write_files
from lanewatch.init.make import make_project
from lanewatch.init.request import Request
from lanewatch.inputs.stores.sql import identifier
from lanewatch.project.config import Project
from lanewatch.project.package import macro_value

_LOGS = ("events", "receipts")
_UP_TO_STAGING = ("models/kept", "models/ingest", "models/staging")


def measure(request: Request) -> tuple[dict[str, int], dict[str, bool]]:
    """Gives the number of rows of each role, and what could not be read: true if a whole file."""
    with TemporaryDirectory(prefix="lanewatch-") as scratch:
        project = Project(Path(scratch) / "audit")
        make_project(replace(request, folder=project.root))
        roles = _load(project)
        with duckdb.connect(project.root / "state" / "working.duckdb", read_only=True) as con:
            tables = {role: con.table(f"rows_of_{role}") for role in roles}
            counts = {role: len(rows) for role, rows in tables.items()}
            if not any(counts.values()):
                raise LanewatchError("The stores hold no event, and no span of an agent.")
            for name in request.slices:
                having = (rows for rows in tables.values() if name in rows.columns)
                if not any(len(rows.filter(f"{identifier(name)} is not null")) for rows in having):
                    raise LanewatchError(f"--by {name}: no row has that. Check its spelling.")
            for role, rows in tables.items():
                rows.write_parquet(f"{scratch}/{role}", compression="zstd")
            problems = dict(con.table("unread_files").fetchall())
        _write(request, {role: Path(scratch, role).read_bytes() for role in roles})
    return counts, problems


def _load(project: Project) -> list[str]:
    roles = [role for role in _LOGS if project.macro("role_mapping", role)]
    roles += macro_value("trace_roles") if project.macro("has_traces") else []
    if not roles:
        raise LanewatchError("The stores hold no traces and no log. Use `lanewatch audit`.")
    models = {f"rows_of_{role}": f"role_rows('{role}')" for role in roles}
    models["unread_files"] = "unread_files()"
    for name, call in models.items():
        sql = f"{{{{ config(materialized='table') }}}} {{{{ lanewatch.{call} }}}}"
        write_files({project.root / "models" / f"{name}.sql": sql.encode()})
    build_part(project, _UP_TO_STAGING, "--select", *(f"+{name}" for name in models))
    return roles


def _write(request: Request, contents: dict[str, bytes]) -> None:
    """Traces are named by their rows, so runs never collide. A log is replaced by its next run.

    Turns are written last, since a turn without its calls would seem to have had none.
    """
    paths = sorted(bytes(path.resolve()) for path in (*request.stores, request.vodou) if path)
    traced = [content for role, content in contents.items() if role not in _LOGS]
    files = {}
    for role, content in reversed(contents.items()):
        name = hashlib.sha256(b"\0".join(paths if role in _LOGS else traced)).hexdigest()[:20]
        file = request.folder.expanduser() / role / f"{name}.parquet"
        if role in _LOGS and (others := set(file.parent.glob("*.parquet")) - {file}):
            raise LanewatchError(
                f"{min(others)} holds another log, whose ids could clash. Name another --out."
            )
        files[file] = content
    write_files(files)
