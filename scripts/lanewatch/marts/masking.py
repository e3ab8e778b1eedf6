"""Mail addresses stay in the marts, and are masked in all that is printed or sent."""

import hashlib
import re
from collections.abc import Collection

import duckdb

from lanewatch.marts.storage import PARTS, VIEW
from lanewatch.project.package import macro_value

_FORM = macro_value("mail_form")
_ADDRESS = re.compile(_FORM["address"])
_AS_DECLARED = ("owner", "waiver_reason", "path")
"""Columns that come from the user's own project, and never from a store."""


def masked(text: str, owners: Collection[str] = ()) -> str:
    def mask(found: re.Match[str]) -> str:
        digest = hashlib.md5(found[0].encode(), usedforsecurity=False).hexdigest()
        return found[0] if found[0] in owners else f"{_FORM['prefix']}{digest[: _FORM['digits']]}"

    return _ADDRESS.sub(mask, text)


def mask_marts(con: duckdb.DuckDBPyConnection) -> None:
    """Put a masked view in front of each mart that holds an address.

    So no query can print one, and an id that is typed as it was printed is found as it is.
    """
    texts = con.execute(
        "select database_name, table_name, list(column_name) from duckdb_columns()"
        " where database_name = current_database() and schema_name = 'main'"
        " and data_type = 'VARCHAR' group by all"
    ).fetchall()
    found = {
        (database, mart): _values_to_mask(con, mart, columns) for database, mart, columns in texts
    }
    owners = set(_ADDRESS.findall(" ".join(t for f in found.values() for t in f.get("owner", ()))))
    for (database, mart), values in found.items():
        replacements = []
        for column in values.keys() - _AS_DECLARED:
            masks, name = _quoted(f"masks of {mart}.{column}"), _quoted(column)
            _write_masks(con, masks, {text: masked(text, owners) for text in values[column]})
            mask = f"(select printed from {masks} where written = mart.{name})"
            replacements.append(f"coalesce({mask}, {name}) as {name}")
        if replacements:
            con.execute(
                f"create temp view {_quoted(mart)} as"
                f" select * replace ({', '.join(replacements)})"
                f" from {_quoted(database)}.main.{_quoted(mart)} as mart"
            )


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _values_to_mask(
    con: duckdb.DuckDBPyConnection, mart: str, columns: list[str]
) -> dict[str, list[str]]:
    lists = ", ".join(
        f"list(distinct {name}) filter (contains({name}, '@') or contains({name}, '%40'))"
        for name in map(_quoted, columns)
    )
    [row] = con.execute(f"select {lists} from {_stored_rows(con, mart)}").fetchall()
    return {column: values for column, values in zip(columns, row, strict=True) if values}


def _stored_rows(con: duckdb.DuckDBPyConnection, mart: str) -> str:
    """The parts of a view hold its names and ids in far fewer rows."""
    listed = f"select table_name from duckdb_tables() where schema_name = '{PARTS}'"
    parts = con.execute(listed).fetchall() if mart == VIEW else []
    if not parts:
        return _quoted(mart)
    queries = [f"from {PARTS}.{_quoted(part)}" for (part,) in parts]
    return f"({' union all by name '.join([*queries, f'(from {VIEW} limit 0)'])})"


def _write_masks(con: duckdb.DuckDBPyConnection, table: str, masks: dict[str, str]) -> None:
    import pyarrow as pa  # Most marts hold no address, and the import is slow.

    rows = pa.table({"written": list(masks), "printed": list(masks.values())})
    con.register("masks", rows).execute(f"create temp table {table} as from masks")
    con.unregister("masks")
