"""Find the delimiter and the header among the first lines of a delimited file."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from lanewatch.files.content import BLOCK_BYTES, MAX_RECORD_BYTES

DELIMITERS = ",;\t|"
BLANK = " \t\n\r\xa0\u200b\ufeff\x00\x1a"
"""What an empty cell may hold: spaces, stray marks, and the padding that ends some files."""

_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_MAX_TITLE_ROWS = 30

Row = list[str]

csv.field_size_limit(MAX_RECORD_BYTES + 2 * BLOCK_BYTES)


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header_index: int
    """The number of records above the header, blank ones included."""
    header: list[str]


def column_key(name: str) -> str:
    """A header as it is matched: `' Expires On'` is `expires_on`."""
    return "_".join(name.strip(BLANK).lower().split())


def parse(lines: Iterable[str], delimiter: str) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip(BLANK))


def find_layout(lines: Sequence[str], expected: Collection[str]) -> Layout:
    """The layout under which a row holds most `expected` names, else the most regular one."""
    declared = _SEP_LINE.fullmatch(lines[0]) if lines else None
    if declared:
        lines = ["\n", *lines[1:]]
    names = {column_key(name) for name in expected}
    readings = {
        delimiter: list(parse(lines, delimiter))
        for delimiter in (declared[1] if declared else DELIMITERS)
    }
    named = {delimiter: _header_by_name(rows, names) for delimiter, rows in readings.items()}

    def fit(delimiter: str) -> tuple[int, int, int]:
        matches, index = named[delimiter]
        rows = readings[delimiter]
        is_one_column = matches and len(rows[index]) == 1
        return (matches, 0, 1) if is_one_column else (matches, *_regularity(rows))

    delimiter = max(readings, key=fit)
    rows = readings[delimiter]
    matches, index = named[delimiter]
    if not matches:
        index = _header_by_shape(rows)
    return Layout(delimiter, index, _header(rows[index:]))


def _header_by_name(rows: list[Row], names: set[str]) -> tuple[int, int]:
    """The most names that one row holds, and the first row that holds as many."""
    best = (0, 0)
    widest = 0
    candidates = [(index, row) for index, row in enumerate(rows) if filled(row)]
    for index, row in candidates[:_MAX_TITLE_ROWS]:
        matches = len(names.intersection(map(column_key, row)))
        # One name among other cells, below a row as wide, is a value that looks like a name.
        is_value = matches == 1 and filled(row) <= widest and widest > 1
        if matches > best[0] and not is_value:
            best = (matches, index)
        widest = max(widest, filled(row))
    return best


def _header_by_shape(rows: list[Row]) -> int:
    """The first row that spans the table and is mostly filled, which a title is not."""
    width = _regularity(rows)[1]
    fullest = max((filled(row) for row in rows if len(row) >= width), default=0)
    spanning = (i for i, row in enumerate(rows) if len(row) >= width and filled(row) * 2 > fullest)
    return next(spanning, 0)


def _regularity(rows: list[Row]) -> tuple[int, int]:
    """How many rows share the commonest width above one, and that width."""
    widths = Counter(len(row) for row in rows if len(row) > 1 and filled(row))
    return max(((count, width) for width, count in widths.items()), default=(0, 1))


def _header(rows: list[Row]) -> list[str]:
    """The first row, less the empty columns at its end. An unnamed column gets its number."""
    if not rows:
        return []
    names = [cell.strip(BLANK) for cell in rows[0]]
    while names and not any(filled(row[len(names) - 1 : len(names)]) for row in rows):
        names.pop()
    return [name or f"column_{number}" for number, name in enumerate(names, 1)]
