"""A CSV or TSV file as a table.

DuckDB reads a file in which every row is regular. Any other is read as a seed is, except that a row
with too many cells is torn, not refused: a log is written by a program, and is audited with its
faults.
"""

import glob
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice
from pathlib import Path

import duckdb
import pyarrow as pa

from lanewatch.files.delimited import Cells, UnclosedQuoteError, fit, open_records, read_layout
from lanewatch.files.header import BLANK, Layout, Row, column_key
from lanewatch.files.text import ends_with_line_break, is_plain_utf8
from lanewatch.inputs.stores.file_rows import SHORT, TORN, FileRows, Register, Stream
from lanewatch.inputs.stores.sql import identifier, literal
from lanewatch.inputs.stores.text import GARBLED
from lanewatch.project.package import macro_value

_NULLS = frozenset(macro_value("spellings")["null"])
_BATCH_ROWS = 8_192
_MAX_NAMES = 1_000


def csv_rows(path: Path, engine: duckdb.DuckDBPyConnection, register: Register) -> FileRows:
    layout = read_layout(path, _known_columns())
    if sql := _regular_rows(path, layout, engine):
        return FileRows(sql, layout.header)
    # DuckDB 1.5 cannot scan a stream that repeats a name, so the header is put on afterwards.
    cells = {f"c{index}": name for index, name in enumerate(layout.header)}
    named = [f"{cell} as {identifier(name or cell)}" for cell, name in cells.items()]
    columns = [(cell, pa.string()) for cell in cells]
    schema = pa.schema([*columns, (TORN, pa.bool_()), (SHORT, pa.bool_())])
    stream = Stream(schema, partial(_batches, path, layout, schema))
    sql = f"select {', '.join([*named, TORN, SHORT])} from {register(stream)}"
    return FileRows(sql, layout.header)


@cache
def _known_columns() -> frozenset[str]:
    roles = macro_value("input_roles").values()
    return frozenset(name for role in roles for names in role["columns"].values() for name in names)


def _regular_rows(path: Path, layout: Layout, engine: duckdb.DuckDBPyConnection) -> str | None:
    """A query that reads the file with DuckDB, if a trial shows that no row needs more care."""
    header = layout.header
    is_simple = (
        len(header) > 1
        and not layout.header_index
        and len(set(map(column_key, header))) == len(header)
    )
    if not (is_simple and is_plain_utf8(path) and ends_with_line_break(path)):
        return None
    cells = [f"c{index}" for index in range(len(header))]
    nulls = ", ".join(map(literal, ["", *sorted(_NULLS)]))
    file = f"""read_csv(
        {literal(glob.escape(str(path.absolute())))}, auto_detect = false, header = true,
        delim = {literal(layout.delimiter)}, quote = '"', escape = '"', strict_mode = true,
        columns = {dict.fromkeys(cells, "varchar")}, nullstr = [{nulls}],
        hive_partitioning = false, buffer_size = {4 << 20}
    )"""
    row = f"concat({', '.join(cells)})"
    blank = "".join(rf"\x{{{ord(mark):x}}}" for mark in BLANK)
    needs_care = [
        f"regexp_full_match({row}, '[{blank}]*')",
        f"contains({row}, chr(13))",
        f"contains(replace(lower(c0), ' ', '_'), {literal(column_key(header[0]))})"
        f" and contains(replace(lower(c1), ' ', '_'), {literal(column_key(header[1]))})",
        *(f"{cell} ^@ ' '" for cell in cells),
    ]
    try:
        if engine.execute(
            f"select 1 from {file} where {' or '.join(needs_care)} limit 1"
        ).fetchall():
            return None
    except duckdb.Error:
        return None
    values = [
        f"nfc_normalize({cell}) as {identifier(name)}"
        for cell, name in zip(cells, header, strict=True)
    ]
    return f"select {', '.join(values)}, false as {TORN}, false as {SHORT} from {file}"


def _batches(path: Path, layout: Layout, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    width = len(layout.header)

    def cells(row: Row) -> list[str | bool | None]:
        fitted: Cells | None = fit(["" if cell in _NULLS else cell for cell in row], width)
        return [*(fitted or [GARBLED] * width), fitted is None, len(row) < width]

    rows = map(cells, _finished_rows(path, layout))
    while batch := list(islice(rows, _BATCH_ROWS)):
        yield pa.record_batch(list(zip(*batch, strict=True)), schema=schema)


def _finished_rows(path: Path, layout: Layout) -> Iterator[Row]:
    """Many programs end a file with no line break, so a last line waits only if it looks cut off.

    It does if it has fewer cells than any other, or ends in the beginning of a name from above.
    """
    width, narrowest = len(layout.header), len(layout.header)
    names: set[str] = set()
    held: Row | None = None
    with open_records(path, layout) as records:
        try:
            for _, row in records:
                if held:
                    narrowest = min(narrowest, len(held))
                    if len(names) < _MAX_NAMES and held[-1][:1].isalpha():
                        names.add(held[-1])
                    yield held
                held = row
        except UnclosedQuoteError as error:
            swallowed = error.row[-1].split("\n")[1:]
            hides_rows = any(line.count(layout.delimiter) >= width - 1 for line in swallowed)
            if hides_rows or records.is_ended:
                raise
            yield from filter(None, [held])
            return
        if held is None:
            return
        end = held[-1]
        is_cut_name = end and end not in names and any(name.startswith(end) for name in names)
        if records.is_ended or not (len(held) < narrowest or is_cut_name):
            yield held
