"""Open the published marts, whoever else has them open."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

import duckdb

from lanewatch.errors import LanewatchError
from lanewatch.marts.storage import is_from_newer_duckdb
from lanewatch.project.config import Project
from lanewatch.project.package import macro_value


class NoMartsError(LanewatchError):
    """The file is absent or damaged, so nothing is lost when a build replaces it."""


def locate(place: str | os.PathLike[str] | None) -> Path:
    """The published file that `place` is, or that its project has."""
    path = None if place is None else Path(place).expanduser()
    if path and not path.is_dir() and (path.suffix == ".duckdb" or path.is_file()):
        return path
    return Project.find(path).published


def open_published(file: Path, *, may_be_older: bool = False) -> duckdb.DuckDBPyConnection:
    """The commands know only the marts of this release, which any build makes."""
    try:
        con = _open_private_copy(file)
    except FileNotFoundError as error:
        raise NoMartsError(
            f"{file} does not exist: no build has published yet. "
            "Run `lanewatch audit` or `dbt build` in the project."
        ) from error
    except OSError as error:
        raise LanewatchError(
            f"{file} cannot be copied to a temporary folder for reading: {error.strerror}. "
            "Check its permissions, or set TMPDIR to a folder with room."
        ) from error
    except duckdb.Error as error:
        if is_from_newer_duckdb(error):
            raise LanewatchError(f"{file} comes from a newer DuckDB. Upgrade duckdb.") from error
        raise damaged(file) from error
    try:
        _check_format(con, file, may_be_older)
    except LanewatchError:
        con.close()
        raise
    con.execute("set global TimeZone = 'UTC'")
    return con


def damaged(file: Path) -> LanewatchError:
    return NoMartsError(
        f"{file} is damaged, or does not hold lanewatch's marts. "
        "Run `dbt build` to publish it anew."
    )


def _open_private_copy(file: Path) -> duckdb.DuckDBPyConnection:
    """Opened in place, the file would come with all that its other users left.

    DuckDB would reuse an older file that this process has open at the same path, fail on a
    writer's lock, and replay a stray write-ahead log. A copy has none of these, and locks nothing.
    """
    folder = tempfile.mkdtemp(prefix="lanewatch-")
    try:
        copy = shutil.copyfile(file, Path(folder, "lanewatch.duckdb"))
        return duckdb.connect(
            copy,
            read_only=True,
            config={"autoinstall_known_extensions": False, "temp_directory": folder},
        )
    finally:
        try:
            shutil.rmtree(folder)
        except OSError:  # Windows keeps an open file.
            atexit.register(shutil.rmtree, folder, ignore_errors=True)


def _check_format(con: duckdb.DuckDBPyConnection, file: Path, may_be_older: bool) -> None:
    try:
        [(stored,)] = con.execute("select max(format_version) from build_history").fetchall()
    except duckdb.Error as error:
        raise damaged(file) from error
    if stored is None:
        raise damaged(file)
    if stored > (known := macro_value("state_format")):
        raise LanewatchError(
            f"{file} has format {stored}, from a newer lanewatch. "
            f"This release knows format {known}. Upgrade lanewatch."
        )
    if stored < known and not may_be_older:
        raise LanewatchError(
            f"{file} comes from an older lanewatch. Run `lanewatch audit` to publish it anew, "
            "or in a warehouse `dbt build` and `lanewatch fetch`."
        )
