"""A text file as an Arrow stream of strings, which DuckDB can scan again and again."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import pyarrow as pa

from lanewatch.errors import LanewatchError
from lanewatch.inputs.stores.text import GARBLED, clean

TORN = "lanewatch_is_torn"
"""An added column, true for a line that could not be split into values."""

Row = Sequence[str | None] | None
_BATCH_ROWS = 8_192


class TextTable(ABC):
    def __init__(self, path: Path) -> None:
        self.path = path
        self.fault: LanewatchError | None = None
        """Why a scan stopped. DuckDB passes on only the text of an exception."""
        self.columns = self._find_columns()
        self._schema = pa.schema(
            [*((name, pa.string()) for name in self.columns), (TORN, pa.bool_())]
        )

    @abstractmethod
    def _find_columns(self) -> list[str]: ...

    @abstractmethod
    def _rows(self) -> Iterator[Row]:
        """The values of each row, or None for a torn one."""

    def __arrow_c_schema__(self) -> object:
        return self._schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return pa.RecordBatchReader.from_batches(self._schema, self._batches()).__arrow_c_stream__()

    def _batches(self) -> Iterator[pa.RecordBatch]:
        torn_row = [GARBLED] * len(self.columns)
        rows = self._rows()
        try:
            while batch := list(islice(rows, _BATCH_ROWS)):
                columns = zip(*(row or torn_row for row in batch), strict=True)
                is_torn = pa.array([row is None for row in batch])
                yield pa.record_batch([*map(_strings, columns), is_torn], schema=self._schema)
        except LanewatchError as fault:
            self.fault = fault
            raise


def _strings(values: Sequence[str | None]) -> pa.Array:
    try:
        return pa.array(values, pa.string())
    except UnicodeEncodeError:  # JSON can spell half of a surrogate pair.
        encoded = [value and value.encode(errors="surrogatepass") for value in values]
        return clean(pa.array(encoded, pa.binary()))
