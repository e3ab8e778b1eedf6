"""A CSV or TSV file as a table.

It is read as a seed is, except that a row with too many cells is torn, not refused: a log is
written by a program, and is audited with its faults.
"""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lanewatch.files.delimited import Records, UnclosedQuoteError, read_layout
from lanewatch.files.header import Layout, Row, filled
from lanewatch.files.text import open_text
from lanewatch.inputs.stores.text_table import TextFile
from lanewatch.project.package import macro_value

_MAX_NAMES = 1_000


def read(path: Path) -> TextFile:
    roles = macro_value("input_roles").values()
    known = {name for role in roles for names in role["columns"].values() for name in names}
    layout = read_layout(path, known)
    return TextFile(layout.header, partial(_batches, path, layout))


def _batches(path: Path, layout: Layout) -> Iterator[list[Any]]:
    width = len(layout.header)
    nulls = ["", *macro_value("spellings")["null"]]
    null = pa.scalar(None, pa.string())
    for rows in filter(None, _finished_rows(path, layout)):
        torn, short = [False] * len(rows), [False] * len(rows)
        for index, row in enumerate(rows):
            if len(row) != width:
                torn[index] = filled([cell for cell in row[width:] if cell not in nulls]) > 0
                short[index], rows[index] = len(row) < width, (row + [""] * width)[:width]
        cells = pa.array(list(chain.from_iterable(rows)), pa.string())
        cells = pc.if_else(pc.is_in(cells, pa.array(nulls)), null, cells)
        columns = [cells.take(pa.arange(index, len(cells), width)) for index in range(width)]
        yield [*columns, torn, short]


def _finished_rows(path: Path, layout: Layout) -> Iterator[list[Row]]:
    """Many programs end a file with no line break, so a last line waits only if it looks cut off.

    It does if it has fewer cells than any other, or ends in the beginning of a name from above.
    """
    width = narrowest = len(layout.header)
    names: set[str] = set()
    rows: list[Row] = []

    def noted(rows: list[Row]) -> list[Row]:
        nonlocal narrowest
        narrowest = min([narrowest, *map(len, rows)])
        if len(names) < _MAX_NAMES:
            names.update(end for end in {row[-1] for row in rows} if end[:1].isalpha())
        return rows

    with open_text(path) as blocks:
        records, block = Records(path, blocks, layout), 0
        try:
            for _, row in records:
                if records.blocks_read > block:
                    yield noted(rows)
                    rows, block = [], records.blocks_read
                rows.append(row)
        except UnclosedQuoteError as error:
            swallowed = error.row[-1].split("\n")[1:]
            hides_rows = any(line.count(layout.delimiter) >= width - 1 for line in swallowed)
            if hides_rows or records.is_ended:
                raise
        else:
            if rows and not records.is_ended:
                noted(rows[:-1])
                end = rows[-1][-1]
                is_cut = end and end not in names and any(name.startswith(end) for name in names)
                if is_cut or len(rows[-1]) < narrowest:
                    rows.pop()
        yield rows
