"""A CSV or TSV file as a table.

It is read as a seed is, except that a row with too many cells is torn, not refused: a log is
written by a program, and is audited with its faults.
"""

from collections.abc import Iterator
from functools import cache

from lanewatch.files.delimited import fit, open_records
from lanewatch.inputs.stores.text_table import Row, TextTable
from lanewatch.project.package import macro_value

_NULLS = frozenset(macro_value("spellings")["null"])


class CsvTable(TextTable):
    def _find_columns(self) -> list[str]:
        with open_records(self.path, _known_columns()) as (layout, _):
            return layout.header

    def _rows(self) -> Iterator[Row]:
        with open_records(self.path, _known_columns()) as (_layout, records):
            for _, row in records:
                yield fit(["" if cell in _NULLS else cell for cell in row], len(self.columns))


@cache
def _known_columns() -> frozenset[str]:
    roles = macro_value("input_roles").values()
    return frozenset(name for role in roles for names in role["columns"].values() for name in names)
