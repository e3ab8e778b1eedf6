"""Whether dbt's own seed reader, which takes only plain CSV, reads a seed as it was meant."""

import csv
import io
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

from lanewatch.files.header import BLANK, column_key, find_layout
from lanewatch.files.seeds import read_seed, read_table, render_seed, seed_columns, unescaped
from lanewatch.files.text import read_text


def form_fault(path: Path, name: str) -> str | None:
    """Why dbt would crash on the seed or misread it, if it would. `mended` mends each such fault.

    Raises for what only a person can mend.
    """
    text = read_text(path)
    meant = read_seed(path, name)
    if not text.strip(BLANK):
        return "it is empty, without even a header"
    try:
        plain = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        return "it is not saved as UTF-8"
    if "\0" in plain:
        return "it holds NUL bytes, as UTF-16 does"
    layout = find_layout(text.splitlines(keepends=True), seed_columns(name))
    if layout.delimiter != ",":
        return f"its columns are separated by {layout.delimiter!r}, not by commas"
    if layout.header_index:
        return "its header is not its first line"
    header, *rows = csv.reader(io.StringIO(plain))
    if any(len(row) > len(header) for row in rows):
        return "a row has more cells than the header"
    if _as_staged(header, rows, name) != _without_gaps(meant):
        return "it has a repeated header, stray characters, or accents in two parts"
    if column := _retyped_column(path, header, rows, name):
        return f"the header {column!r} is not {column_key(column)!r}, so its values lose their form"
    return None


def mended(path: Path, name: str) -> bytes:
    """The seed in plain form, with every row and column that it has."""
    columns, rows = read_table(path, name)
    trimmed = [{key: (cell or "").strip(BLANK) for key, cell in row.items()} for row in rows]
    return render_seed(columns, trimmed)


def _as_staged(header: list[str], rows: list[list[str]], name: str) -> list[dict[str, str]]:
    known = seed_columns(name)
    keys = [column.strip(" ").lower().replace(" ", "_") for column in header]
    return _without_gaps(
        {
            key: unescaped(cell).strip(" ")
            for key, cell in zip(keys, row, strict=False)
            if key in known
        }
        for row in rows
    )


def _without_gaps(rows: Iterable[Mapping[str, str | None]]) -> list[dict[str, str]]:
    return [kept for row in rows if (kept := {key: cell for key, cell in row.items() if cell})]


def _retyped_column(path: Path, header: list[str], rows: list[list[str]], name: str) -> str | None:
    """`column_types` matches a header exactly. dbt guesses the others' types: 007 becomes 7."""
    known = seed_columns(name)
    guessed = [column for column in header if column not in known and column_key(column) in known]
    if not guessed:
        return None
    from dbt_common.clients.agate_helper import from_csv

    with warnings.catch_warnings(action="ignore"):
        table = from_csv(path, text_columns=known)
    for column in guessed:
        index = header.index(column)
        for row, loaded in zip(rows, table.rows, strict=True):
            value = loaded[index]
            if value is not None and str(value).strip().lower() != row[index].strip().lower():
                return column
    return None
