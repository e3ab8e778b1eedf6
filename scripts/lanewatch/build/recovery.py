"""What to do when the working database is damaged, lost, or older than the published marts."""

from pathlib import Path

import duckdb
import pyarrow as pa

from lanewatch.inputs.load.names import has_name_form
from lanewatch.inputs.load.old_history import ask_for_clearing
from lanewatch.inputs.stores.sql import identifier
from lanewatch.marts.connection import NoMartsError, open_published

_ENTRIES = "audit_lanewatch__journal_entries"
_FORMAT_OF_NAMES = 3  # Earlier ones kept a value as a name without evidence.
# The history marts as rows of the journal again. audit_lanewatch__journal_entries has the columns.
_JOURNAL = """
    with builds as (  -- The union gives the column to marts of a release that had none.
        from build_history union all by name (select false as is_look_back limit 0)
    ),
    entries (build_number, entry, topic, subject, state, detail, amount) as (
        select build_number, 'build', topic, null, null, null, amount
        from build_history unpivot (amount for topic in (
            error_count, warn_count, info_count, waived_count, not_checked_count
        ))
        union all
        select opened_in_build, 'opened', rule, subject, severity, message, null
        from finding_history
        union all
        select cleared_in_build, 'cleared', rule, subject, severity, message, null
        from finding_history
        union all
        select build_number, 'status', previous_status, lane, status, reason, null
        from status_changes
        union all
        -- A lane's first status is no change, so only the last build shows it.
        select (select max(build_number) from builds), 'status', null, lane, status, reason, null
        from lane_liveness anti join status_changes using (lane)
    )
    select entries.*, build_id, built_at, as_of
    from entries join builds using (build_number)
    where is_look_back is not true
"""


def is_damage(error: Exception) -> bool:
    """DuckDB has no exception class for a block that fails its checksum."""
    return "Corrupt database file" in str(error)


def damaged_state(folder: Path, error: Exception) -> str:
    return (
        f"The database in {folder} is damaged: {error}\n"
        "Restore that folder from a backup, or move it away, and build again. The history is then "
        "recovered from output/, and the log is read anew from the stores."
    )


def recover_history(con: duckdb.DuckDBPyConnection, journal: str, published: Path) -> int:
    """Append the builds that `published` has and the table `journal` lacks, and count them.

    Otherwise this build would publish a shorter history over the only copy of the longer one.
    So marts that are sound and cannot be read here, such as a newer DuckDB's, stop the build.
    """
    known = dict(con.execute(f"select distinct build_number, build_id from {journal}").fetchall())
    try:
        with open_published(published, may_be_older=True) as marts:
            builds = dict(marts.sql("select build_number, build_id from build_history").fetchall())
            if not known.items() < builds.items():
                return 0
            if _was_cut_short(con, set(builds.values()) - set(known.values())):
                return 0
            lost = marts.sql(_JOURNAL).filter(f"build_number > {max(known, default=0)}")
            entries = lost.to_arrow_table()
            [(version,)] = marts.sql("select min(format_version) from build_history").fetchall()
    except (NoMartsError, duckdb.Error):
        return 0
    if version < _FORMAT_OF_NAMES:
        ask_for_clearing(con)
    if version == 1:
        entries = _without_text(entries)
    con.from_arrow(entries).query("lost", f"insert into {journal} by name from lost")
    return len(set(entries["build_number"].to_pylist()))


def _was_cut_short(con: duckdb.DuckDBPyConnection, lacking: set[str]) -> bool:
    """Whether the one build that the journal lacks is this state's own last.

    That was killed after it published, and perhaps before it told anyone what it had opened.
    """
    found = con.sql("from duckdb_tables()").filter(f"table_name = '{_ENTRIES}'")
    return any(
        con.execute(f"select distinct build_id from {identifier(schema)}.{_ENTRIES}").fetchall()
        == [(build,) for build in lacking]
        for (schema,) in found.select("schema_name").fetchall()
    )


def _without_text(entries: pa.Table) -> pa.Table:
    """Format 1 let a user's text into subjects and messages, and no upgrade will see these rows."""
    is_name = [has_name_form(subject or "") for subject in entries["subject"].to_pylist()]
    return entries.filter(pa.array(is_name, pa.bool_())).drop_columns("detail")
