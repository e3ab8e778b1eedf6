"""A CSV or TSV file as a table.

It is read as a seed is, except that a row with too many cells is torn, not refused: a log is
written by a program, and is audited with its faults.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice

from lanewatch.errors import LanewatchError
from lanewatch.files.header import BLANK, column_key, filled, find_layout, parse
from lanewatch.files.text import compose, open_text
from lanewatch.package import macro_value
from lanewatch.stores.text_table import Row, TextTable

_SAMPLE_LINES = 200


class CsvTable(TextTable):
    def _find_columns(self) -> list[str]:
        with open_text(self.path) as file:
            sample = list(islice(map(compose, file), _SAMPLE_LINES))
        self._layout = find_layout(sample, _known_columns())
        return self._layout.header

    def _rows(self) -> Iterator[Row]:
        width = len(self.columns)
        header = list(map(column_key, self.columns))
        for cells in islice(self._records(), self._layout.header_index + 1, None):
            if not "".join(cells).strip(BLANK):
                continue
            if len(cells) > width and filled(cells[width:]):
                yield None
            elif column_key(cells[0]) != header[0] or [*map(column_key, cells[:width])] != header:
                yield [cell or None for cell in cells[:width]] + [None] * (width - len(cells))

    def _records(self) -> Iterator[list[str]]:
        """The parser reads past the last line only in search of a closing quote."""
        line_number, is_past_end = 0, False

        def lines() -> Iterator[str]:
            nonlocal line_number, is_past_end
            with open_text(self.path) as file:
                for line in file:
                    line_number += 1
                    yield compose(line)
            is_past_end = True

        start = 1
        for record in parse(lines(), self._layout.delimiter):
            if is_past_end:
                raise LanewatchError(
                    f"{self.path}, line {start}: a double quote opens a value and never closes. "
                    "Close it, or export the file again."
                )
            yield record
            start = line_number + 1


@cache
def _known_columns() -> frozenset[str]:
    roles = macro_value("input_roles").values()
    return frozenset(name for role in roles for names in role["columns"].values() for name in names)
