"""What every kind of store offers."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import pyarrow as pa
import pyarrow.compute as pc

from lanewatch.files.header import column_key
from lanewatch.inputs.stores.sql import enclosed
from lanewatch.inputs.stores.text import clean

FIRST, LAST = -(2**63), 2**63 - 1
"""The range of positions."""

BATCH_ROWS = 61_440
"""Half a DuckDB row group, and about a tenth of a second of reading."""


@dataclass(frozen=True)
class Source:
    """A table or a query, ready for a `from` clause."""

    sql: str
    columns: list[str]
    table: str | None = None


@dataclass(frozen=True)
class Key:
    """A unique integer that rises as rows are added. `column` is the column it equals, if any."""

    sql: str
    column: str | None


@dataclass(frozen=True)
class Selection:
    """What to read. Each of `values` is an expression in the store's own SQL."""

    source: Source
    values: Mapping[str, str]
    where: str | None = None
    key: Key | None = None
    ids: Collection[str] = ()
    """The names among `values` that hold ids."""

    @property
    def position(self) -> str:
        return self.key.sql if self.key else "null"

    @property
    def condition(self) -> str:
        return enclosed(self.where) if self.where else "1 = 1"

    @property
    def schema(self) -> pa.Schema:
        return pa.schema([("position", pa.int64()), *((name, pa.string()) for name in self.values)])

    def batch(self, columns: list[pa.Array], *, lossy: bool = False) -> pa.RecordBatch:
        """A position and the raw values, as a batch in `schema`."""
        position, *values = columns
        texts = [
            clean(column, lossy=lossy, is_id=name in self.ids)
            for name, column in zip(self.values, values, strict=True)
        ]
        return pa.record_batch([position, *texts], schema=self.schema)


class Page(NamedTuple):
    """Some neighbouring rows. Two pages with the same digest have the same rows."""

    start: int
    digest: str
    rows: pa.RecordBatch | None
    """None if the reader has them already."""

    @classmethod
    def of(cls, start: int, rows: pa.RecordBatch, known: Mapping[int, str]) -> Self:
        digest = hashlib.sha256(rows.serialize()).hexdigest()
        return cls(start, digest, None if known.get(start) == digest else rows)


class Store(ABC):
    """An open store. Rows come as batches in `Selection.schema`, cleaned by `text.clean`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def tables(self) -> list[str]:
        """Its tables and views, as it spells them."""

    @abstractmethod
    def table(self, name: str) -> Source:
        """One of `tables()`."""

    @abstractmethod
    def query(self, sql: str) -> Source: ...

    @abstractmethod
    def key(self, source: Source, id_column: str | None) -> Key | None:
        """What tells the new rows of `source` from the old, if anything does."""

    @abstractmethod
    def _select(self, selection: Selection, bounds: str) -> Iterator[pa.RecordBatch]:
        """The selected rows that also meet `bounds`, from one statement."""

    def short_rows(self, source: Source) -> str | None:
        """A condition that holds for the lines with too few cells, if there can be any."""
        return None

    def files_read(self) -> list[Path]:
        """The files and subfolders that the tables used so far were read from."""
        return [self.path]

    def columns(self, table: str) -> list[str]:
        """The columns of `table`, as the store spells them. An absent table has none."""
        found = matching(self.tables(), [table])
        return self.table(found[0]).columns if found else []

    def read(
        self, selection: Selection, first: int = FIRST, last: int = LAST
    ) -> Iterator[pa.RecordBatch]:
        """Every selected row. With a key, only those at the positions `first` to `last`."""
        bounds = f"{selection.position} between {first} and {last}" if selection.key else "1 = 1"
        return self._select(selection, bounds)

    def pages(
        self, selection: Selection, known: Mapping[int, str], first: int = FIRST
    ) -> Iterator[Page]:
        """As `read`, where `known` has the digests of an earlier read, by the start of each page.

        Rows without a key have their row number as a position.
        """
        count = 0
        for batch in filter(len, self.read(selection, first)):
            numbers = pa.arange(count + 1, (count := count + batch.num_rows) + 1)
            rows = batch if selection.key else batch.set_column(0, "position", numbers)
            yield Page.of(pc.min(rows["position"]).as_py(), rows, known)

    def read_at(self, selection: Selection, positions: Collection[int]) -> Iterator[pa.RecordBatch]:
        listed = ", ".join(map(str, positions)) or "null"
        return self._select(selection, f"{selection.position} in ({listed})")


def matching(names: Iterable[str], wanted: Iterable[str]) -> list[str]:
    """Those of `names` that are `wanted`, whatever their letter case and stray spaces."""
    keys = set(map(column_key, wanted))
    return [name for name in names if column_key(name) in keys]
