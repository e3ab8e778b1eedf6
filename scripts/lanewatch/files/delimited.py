"""Stream the rows of a CSV-like file. No message here quotes a cell: it may be a user's text."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from lanewatch.errors import LanewatchError
from lanewatch.files.header import BLANK, Layout, Row, column_key, filled, find_layout, parse
from lanewatch.files.text import compose, open_text

Cells = list[str | None]

_SAMPLE_LINES = 200
_CLOSING_FENCE = "```"


class UnclosedQuoteError(LanewatchError):
    def __init__(self, path: Path, line: int, row: Row) -> None:
        super().__init__(
            f"{path}, line {line}: a double quote opens a value and never closes. "
            "Close it, or export the file again."
        )
        self.row = row


class Records:
    """Each row of values below the header with its first line, however wide it is."""

    def __init__(self, path: Path, lines: Iterable[str], layout: Layout) -> None:
        self._path, self._lines, self._layout = path, lines, layout
        self._lines_read = 0
        self._is_exhausted = False
        self.is_ended = True
        """Whether a line break ends the last line that was read."""

    def __iter__(self) -> Iterator[tuple[int, Row]]:
        keys = [column_key(name) for name in self._layout.header]
        for line, row in islice(self._all(), self._layout.header_index + 1, None):
            if "".join(row).strip(BLANK) in ("", _CLOSING_FENCE):
                self.is_ended = True
            elif column_key(row[0]) != keys[0] or [*map(column_key, row[: len(keys)])] != keys:
                yield line, row

    def _all(self) -> Iterator[tuple[int, Row]]:
        """The parser only reads past the end of the file inside a quote."""
        start = 1
        for row in parse(self._counted(), self._layout.delimiter):
            if self._is_exhausted:
                raise UnclosedQuoteError(self._path, start, row)
            yield start, row
            start = self._lines_read + 1

    def _counted(self) -> Iterator[str]:
        for line in self._lines:
            self._lines_read += 1
            self.is_ended = line.endswith("\n")
            yield compose(line)
        self._is_exhausted = True


def read_layout(path: Path, expected: Collection[str]) -> Layout:
    """`expected` holds column names that help to find the header. An empty file has none."""
    with open_text(path) as file:
        return find_layout(list(map(compose, islice(file, _SAMPLE_LINES))), expected)


@contextmanager
def open_records(path: Path, layout: Layout) -> Iterator[Records]:
    with open_text(path) as file:
        yield Records(path, file, layout)


@contextmanager
def open_rows(path: Path, expected: Collection[str]) -> Iterator[tuple[list[str], Iterator[Cells]]]:
    """The trimmed header, and the rows below it, each as wide as the header.

    An empty cell is None. Title rows, blank rows and repeats of the header are skipped.
    """
    layout = read_layout(path, expected)
    with open_records(path, layout) as records:
        yield layout.header, _fitting(path, records, layout)


def fit(row: Row, width: int) -> Cells | None:
    """The row as wide as the header, or None if it has values beyond that."""
    if len(row) > width and filled(row[width:]):
        return None
    cells: Cells = [cell or None for cell in row[:width]]
    return cells + [None] * (width - len(cells))


def _fitting(path: Path, records: Records, layout: Layout) -> Iterator[Cells]:
    width = len(layout.header)
    for line, row in records:
        if (cells := fit(row, width)) is None:
            raise LanewatchError(
                f"{path}, line {line}: the row has {len(row)} cells and the header has {width}. "
                f"Put double quotes around a value that holds {layout.delimiter!r}, "
                "or name the extra column."
            )
        yield cells
