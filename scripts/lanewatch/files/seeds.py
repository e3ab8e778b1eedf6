"""Read a seed however it was saved, and write one in the form that dbt takes."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from lanewatch.errors import LanewatchError
from lanewatch.files.atomic import write_files
from lanewatch.files.delimited import open_rows
from lanewatch.files.header import BLANK, column_key
from lanewatch.project.package import macro_value

SeedRow = dict[str, str | None]

# A spreadsheet would run such a cell. An apostrophe before it keeps it text, and is no part of it.
_FORMULA = re.compile(r"(?![-+][\d.]*$)'*[=+@-]")
_ESCAPED = re.compile("^'(?='*[=+@-])")


def unescaped(cell: str) -> str:
    return _ESCAPED.sub("", cell)


def _escaped(cell: str | None) -> str | None:
    return f"'{cell}" if cell and _FORMULA.match(cell) else cell


def seed_columns(name: str) -> list[str]:
    """Every column that the seed `name` may have."""
    seed = macro_value("seed_columns")[name]
    return [*seed["columns"], *seed.get("extra", [])]


def columns_for(name: str, rows: Sequence[SeedRow]) -> list[str]:
    """The seed's usual columns, and each further one that some row fills."""
    usual = macro_value("seed_columns")[name]["columns"]
    return [c for c in seed_columns(name) if c in usual or any(row.get(c) for row in rows)]


def read_table(path: Path, name: str) -> tuple[list[str], list[SeedRow]]:
    """The columns that the file has, by their matched names, and its rows as they are written."""
    seed = macro_value("seed_columns")[name]
    with open_rows(path, seed_columns(name)) as (header, rows):
        columns = [column_key(column) for column in header] or list(seed["columns"])
        if absent := [column for column in seed["required"] if column not in columns]:
            raise LanewatchError(
                f"{path} has no column named {' or '.join(absent)}. "
                f"Give it the header `{','.join(seed['columns'])}`."
            )
        if twice := [column for column in columns if columns.count(column) > 1]:
            raise LanewatchError(f"{path} has two columns named {twice[0]}. Rename or remove one.")
        plain = ([cell and unescaped(cell) for cell in row] for row in rows)
        return columns, [dict(zip(columns, row, strict=True)) for row in plain]


def read_seed(path: Path, name: str) -> list[SeedRow]:
    """The rows as staging sees them: the seed's own columns, trimmed, None where absent."""
    columns = macro_value("seed_columns")[name]["columns"]
    written, rows = read_table(path, name)
    columns = [column for column in seed_columns(name) if column in columns or column in written]
    return [{c: (row.get(c) or "").strip(BLANK) or None for c in columns} for row in rows]


def render_seed(columns: Sequence[str], rows: Iterable[Mapping[str, str | None]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_escaped(row.get(column)) for column in columns] for row in rows)
    return text.getvalue().encode(errors="replace")


def write_seed(
    path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, str | None]]
) -> None:
    write_files({path: render_seed(columns, rows)})
