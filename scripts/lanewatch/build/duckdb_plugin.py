"""The dbt-duckdb plugin that profiles.yml names. It owns the working file, and publishes."""

import atexit
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError
from filelock import FileLock, Timeout

from lanewatch.build.context import running_project, say
from lanewatch.build.recovery import damaged_state, is_damage
from lanewatch.errors import LanewatchError
from lanewatch.inputs.load.compaction import compact, needs_compacting
from lanewatch.inputs.stores.sql import identifier
from lanewatch.marts.publish import publish
from lanewatch.marts.storage import STORAGE_VERSION, is_from_newer_duckdb

_WAIT_SECONDS = 60
_HANDOVER_SECONDS = 10
# What DuckDB says of a file that another process holds: on Linux and macOS, and on Windows.
_HELD = ("Could not set lock", "File is already open in")
_locks: dict[Path, FileLock] = {}  # Held until the process ends, however it ends.


class Plugin(BasePlugin):  # type: ignore[misc]
    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        working = running_project().path(creds.path)
        creds.path = str(working)
        self._working = working
        # A file keeps the version that it was made with. An upgrade of the state makes it anew.
        config["storage_compatibility_version"] = STORAGE_VERSION
        try:
            working.parent.mkdir(parents=True, exist_ok=True)
            _take_turn(working)
            _try_opening(working, config)
        except (OSError, duckdb.Error) as error:
            if is_from_newer_duckdb(error):
                raise DbtRuntimeError(
                    f"{working} comes from a newer DuckDB, and is left as it is. Upgrade duckdb "
                    "and build once. After that, any DuckDB that lanewatch allows can read it."
                ) from None
            if is_damage(error):
                raise DbtRuntimeError(damaged_state(working.parent, error)) from None
            raise DbtRuntimeError(
                f"{working} cannot be opened: {error}\n"
                "Close any program that has it open (a notebook should use lanewatch.connect()), "
                "and check the disk space and permissions. If it is damaged, restore it from a "
                "backup or move it away: the history is then recovered from output/."
            ) from None

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        conn.execute("set global TimeZone = 'UTC'")
        self._connection = conn

    def store(self, target_config: Any) -> None:
        """Called by the `publish` macro, with the dbt node of each model by its name."""
        try:
            with self._connection.cursor() as con:
                publish(con, target_config.config, running_project().published)
        except LanewatchError as error:
            raise DbtRuntimeError(str(error)) from None
        # Every table has been made anew by now, but dbt has yet to write the journal.
        if needs_compacting(self._connection):
            atexit.register(self._compact)

    def _compact(self) -> None:
        with suppress(OSError, duckdb.Error):  # The next build will try again.
            compact(self._working, self._connection)


def _take_turn(working: Path) -> None:
    lock = _locks.setdefault(working, FileLock(working.with_suffix(".lock"), thread_local=False))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say(f"Another build is using {working}. Waiting up to {_WAIT_SECONDS} s for it.")
        try:
            lock.acquire(timeout=_WAIT_SECONDS)
        except Timeout:
            raise DbtRuntimeError(
                f"Another build is still using {working}. Run this one when it has ended."
            ) from None


def _try_opening(working: Path, config: dict[str, Any]) -> None:
    """A build that is ending gives up its turn a moment before DuckDB lets go of the file."""
    deadline = time.monotonic() + _HANDOVER_SECONDS
    while True:
        try:
            with duckdb.connect(working, config=config) as con:
                _read_state_format(con)
            return
        except duckdb.IOException as error:
            if not any(words in str(error) for words in _HELD) or time.monotonic() > deadline:
                raise
            time.sleep(0.2)


def _read_state_format(con: duckdb.DuckDBPyConnection) -> None:
    """The first hook reads this table, and could not explain damage in it."""
    found = con.sql("from duckdb_tables()").filter("table_name = 'lanewatch_state_format'")
    for (schema,) in found.select("schema_name").fetchall():
        con.execute(f"from {identifier(schema)}.lanewatch_state_format").fetchall()
