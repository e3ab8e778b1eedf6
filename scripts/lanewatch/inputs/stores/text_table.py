"""The text files of one table, as a stream that DuckDB can scan again and again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from lanewatch.errors import LanewatchError
from lanewatch.files.header import column_key
from lanewatch.inputs.stores.sql import identifier
from lanewatch.inputs.stores.text import GARBLED

TORN = "lanewatch_is_torn"
"""An added column, true for a line that could not be split into values."""
SHORT = "lanewatch_is_short"
"""Another, true for a line of CSV with too few cells, and NULL in JSON."""
PART = "lanewatch_part"


@dataclass(frozen=True)
class TextFile:
    """What a format of tables makes of one file."""

    columns: list[str]
    batches: Callable[[], Iterator[Sequence[Any]]]
    """A batch is the values of each column, then of TORN, then of SHORT."""


class TextTable:
    """One file is open at a time, and one batch of it in memory, however many there are."""

    def __init__(self, files: list[TextFile]) -> None:
        self._files = files
        spellings: dict[tuple[str, int], str] = {}
        for file in files:
            for key, column in zip(_keys(file), file.columns, strict=True):
                spellings.setdefault(key, column)
        self._keys, self.columns = list(spellings), list(spellings.values())
        cells = [(f"c{index}", pa.string()) for index in range(len(spellings))]
        marks = [(TORN, pa.bool_()), (SHORT, pa.bool_()), (PART, pa.int32())]
        self._schema = pa.schema([*cells, *marks])
        self.fault: LanewatchError | None = None
        """Why a scan stopped. DuckDB passes on only the text of an exception."""

    def query(self, stream: str) -> str:
        cells = [
            f"if({TORN}, '{GARBLED}', c{index}) as {identifier(name)}"
            for index, name in enumerate(self.columns)
        ]
        return f"select {', '.join([*cells, TORN, SHORT, PART])} from {stream}"

    def __arrow_c_schema__(self) -> object:
        return self._schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return pa.RecordBatchReader.from_batches(self._schema, self._batches()).__arrow_c_stream__()

    def _batches(self) -> Iterator[pa.RecordBatch]:
        try:
            for part, file in enumerate(self._files):
                keys = {key: index for index, key in enumerate(_keys(file))}
                for *cells, torn, short in file.batches() if keys else ():
                    absent, parts = pa.nulls(len(torn)), pa.repeat(part, len(torn))
                    ordered = [cells[keys[k]] if k in keys else absent for k in self._keys]
                    yield pa.record_batch([*ordered, torn, short, parts], schema=self._schema)
        except LanewatchError as fault:
            self.fault = fault
            raise


def _keys(file: TextFile) -> list[tuple[str, int]]:
    """What pairs the columns of two files. One file may have the same name twice."""
    keys = [column_key(column) for column in file.columns]
    return [(key, keys[:index].count(key)) for index, key in enumerate(keys)]
