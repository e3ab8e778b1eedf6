"""Stream the rows of a CSV-like file. No message here quotes a cell: it may be a user's text."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from lanewatch.errors import LanewatchError
from lanewatch.files.content import TOO_LONG, FileError
from lanewatch.files.header import BLANK, Layout, Row, column_key, filled, find_layout, parse
from lanewatch.files.text import open_text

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

    def __init__(self, path: Path, blocks: Iterable[str], layout: Layout) -> None:
        self._path, self._blocks, self._layout = path, blocks, layout
        self._is_exhausted = False
        self.blocks_read = 0
        self.is_ended = True
        """Whether a line break ends the last line of values, once that has been read."""

    def __iter__(self) -> Iterator[tuple[int, Row]]:
        keys = [column_key(name) for name in self._layout.header]
        hint = keys[0].partition("_")[0] if keys else ""  # Most rows need no closer look.
        reader = parse(chain.from_iterable(self._lines()), self._layout.delimiter)
        line, is_blank = 1, False
        try:
            for index, row in enumerate(reader):
                if self._is_exhausted:  # The parser only reads past the end inside a quote.
                    raise UnclosedQuoteError(self._path, line, row)
                is_blank = "".join(row).strip(BLANK) in ("", _CLOSING_FENCE)
                is_header = (
                    index <= self._layout.header_index
                    or is_blank
                    or (hint in row[0].lower() and [*map(column_key, row[: len(keys)])] == keys)
                )
                if not is_header:
                    yield line, row
                line = reader.line_num + 1
        except csv.Error:
            raise FileError(self._path, TOO_LONG, f"Close the quote on line {line}.") from None
        self.is_ended |= is_blank

    def _lines(self) -> Iterator[Iterable[str]]:
        for block in self._blocks:
            self.blocks_read += 1
            self.is_ended = block.endswith("\n")
            yield io.StringIO(block)
        self._is_exhausted = True


def read_layout(path: Path, expected: Collection[str]) -> Layout:
    """`expected` holds column names that help to find the header. An empty file has none."""
    with open_text(path) as blocks:
        lines = chain.from_iterable(map(io.StringIO, islice(blocks, 16)))
        return find_layout(list(islice(lines, _SAMPLE_LINES)), expected)


@contextmanager
def open_rows(path: Path, expected: Collection[str]) -> Iterator[tuple[list[str], Iterator[Cells]]]:
    """The trimmed header, and the rows below it, each as wide as the header.

    An empty cell is None. Title rows, blank rows and repeats of the header are skipped.
    """
    layout = read_layout(path, expected)
    with open_text(path) as blocks:
        yield layout.header, _fitting(path, Records(path, blocks, layout), layout)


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
