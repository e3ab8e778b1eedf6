"""Stream the rows of a CSV-like file. No message here quotes a cell: it may be a user's text."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from lanewatch.errors import LanewatchError
from lanewatch.files.header import BLANK, Layout, Row, column_key, filled, find_layout, parse
from lanewatch.files.text import compose, open_text

Cells = list[str | None]

_SAMPLE_LINES = 200
_CLOSING_FENCE = "```"


@contextmanager
def open_rows(path: Path, expected: Collection[str]) -> Iterator[tuple[list[str], Iterator[Cells]]]:
    """The trimmed header, and the rows below it, each as wide as the header.

    `expected` holds column names that help to find the header. An empty cell is None. Title rows,
    blank rows and repeats of the header are skipped. An empty file has an empty header.
    """
    with open_records(path, expected) as (layout, records):
        yield layout.header, _fitting(path, records, layout)


@contextmanager
def open_records(
    path: Path, expected: Collection[str]
) -> Iterator[tuple[Layout, Iterator[tuple[int, Row]]]]:
    """The layout, and each row of values below the header with its line, however wide it is."""
    with open_text(path) as file:
        lines = map(compose, file)
        sample = list(islice(lines, _SAMPLE_LINES))
        layout = find_layout(sample, expected)
        records = _records(path, chain(sample, lines), layout.delimiter)
        yield layout, _with_values(islice(records, layout.header_index + 1, None), layout)


def fit(row: Row, width: int) -> Cells | None:
    """The row as wide as the header, or None if it has values beyond that."""
    if len(row) > width and filled(row[width:]):
        return None
    cells: Cells = [cell or None for cell in row[:width]]
    return cells + [None] * (width - len(cells))


def _records(path: Path, lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, Row]]:
    """Each record with its first line. The parser only reads past the end inside a quote."""
    lines_read = 0
    ended = False

    def counted() -> Iterator[str]:
        nonlocal lines_read, ended
        for line in lines:
            lines_read += 1
            yield line
        ended = True

    start = 1
    for row in parse(counted(), delimiter):
        if ended:
            raise LanewatchError(
                f"{path}, line {start}: a double quote opens a value and never closes. "
                "Close it, or export the file again."
            )
        yield start, row
        start = lines_read + 1


def _with_values(records: Iterable[tuple[int, Row]], layout: Layout) -> Iterator[tuple[int, Row]]:
    keys = [column_key(name) for name in layout.header]
    for line, row in records:
        if "".join(row).strip(BLANK) in ("", _CLOSING_FENCE):
            continue
        if column_key(row[0]) != keys[0] or [*map(column_key, row[: len(keys)])] != keys:
            yield line, row


def _fitting(path: Path, records: Iterable[tuple[int, Row]], layout: Layout) -> Iterator[Cells]:
    width = len(layout.header)
    for line, row in records:
        if (cells := fit(row, width)) is None:
            raise LanewatchError(
                f"{path}, line {line}: the row has {len(row)} cells and the header has {width}. "
                f"Put double quotes around a value that holds {layout.delimiter!r}, "
                "or name the extra column."
            )
        yield cells
