"""What the readers of files give a `FileStore`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import pyarrow as pa

from lanewatch.errors import LanewatchError

TORN = "lanewatch_is_torn"
"""An added column of a text file, true for a line that could not be split into values."""

SHORT = "lanewatch_is_short"
"""Another, true for a line of CSV with too few cells, and NULL in JSON."""


@dataclass(frozen=True)
class FileRows:
    """A query for the rows of one file."""

    sql: str
    columns: list[str]
    is_text: bool = True


@dataclass
class Stream:
    """Batches that Python makes, and that DuckDB can scan again and again."""

    schema: pa.Schema
    batches: Callable[[], Iterator[pa.RecordBatch]]
    fault: LanewatchError | None = None
    """Why a scan stopped. DuckDB passes on only the text of an exception."""

    def __arrow_c_schema__(self) -> object:
        return self.schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return pa.RecordBatchReader.from_batches(self.schema, self._watched()).__arrow_c_stream__()

    def _watched(self) -> Iterator[pa.RecordBatch]:
        try:
            yield from self.batches()
        except LanewatchError as fault:
            self.fault = fault
            raise


Register = Callable[[Stream], str]
"""Makes a stream known to DuckDB, and gives its name there."""
