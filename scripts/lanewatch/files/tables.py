"""A CSV or Parquet file as lines of JSON, so that it can be followed like any other."""

import io
import json
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from lanewatch.errors import LanewatchError
from lanewatch.files.content import BLOCK_BYTES, CutOffError, FileError
from lanewatch.files.delimited import Records, UnclosedQuoteError, read_layout
from lanewatch.files.header import BLANK, DELIMITERS, column_key, filled
from lanewatch.files.json_records import open_json
from lanewatch.files.text import open_text

_Rows = Callable[[], Iterator[Any]]
_HEAD_BYTES = 16_384
_BATCH_ROWS = 256
_CELL_END = re.compile(f"[{DELIMITERS}\r\n]")


@contextmanager
def open_table(path: Path, columns: Collection[str]) -> Iterator[IO[bytes]]:
    """Its rows if it is Parquet, or CSV with one of these columns, and otherwise its own bytes.

    If the rows end in damage, leaving the block raises.
    """
    with open_json(path) as file:
        head = file.read(_HEAD_BYTES)
        file.seek(0)
        if head.startswith(b"PAR1"):
            lines = _Lines(partial(_parquet_rows, path, file))
        elif _has_header(head, columns):
            lines = _Lines(partial(_csv_rows, path, columns))
        else:
            yield file
            return
        yield io.BufferedReader(lines)
        if lines.fault:
            raise lines.fault


def _has_header(head: bytes, columns: Collection[str]) -> bool:
    before_json = head.decode(errors="replace").partition("{")[0]
    cells = {column_key(cell.strip(BLANK + '"')) for cell in _CELL_END.split(before_json)}
    return not cells.isdisjoint(columns) and not head.startswith((b"\0", b'["'))


def _csv_rows(path: Path, columns: Collection[str]) -> Iterator[Any]:
    """None stands for a row with more cells than the header."""
    try:
        layout = read_layout(path, columns)
        with open_text(path) as blocks:
            for line, row in (records := Records(path, blocks, layout)):
                if len(row) < len(layout.header) and not records.is_ended:
                    raise UnclosedQuoteError(path, line, row)
                is_torn = filled(row[len(layout.header) :])
                yield None if is_torn else dict(zip(layout.header, row, strict=False))
    except UnclosedQuoteError:
        raise CutOffError(path, "is damaged or cut off", "Export it again.") from None
    except FileError:
        raise
    except LanewatchError:
        raise FileError(path, "has a damaged character", "Save it as UTF-8.") from None


def _parquet_rows(path: Path, file: IO[bytes]) -> Iterator[Any]:
    try:
        table = pq.ParquetFile(file, buffer_size=BLOCK_BYTES, pre_buffer=False)
        schema = pa.schema(map(_plain, table.schema_arrow))
        for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
            yield from batch.cast(schema, safe=False).to_pylist(maps_as_pydicts="lossy")
    except (pa.ArrowException, OSError, ValueError, OverflowError):
        raise CutOffError(path, "is damaged or cut off", "Export it again.") from None


def _plain(field: pa.Field) -> pa.Field:
    """With bytes for text, which may be damaged, and with times as Python has them, in UTC."""
    kind = field.type
    if pa.types.is_timestamp(kind):
        kind = pa.timestamp("us")
    elif pa.types.is_string(kind) or pa.types.is_large_string(kind):
        kind = pa.large_binary()
    elif pa.types.is_map(kind):
        kind = pa.map_(kind.key_field.with_type(pa.string()), _plain(kind.item_field))
    elif pa.types.is_list(kind) or pa.types.is_large_list(kind):
        kind = pa.large_list(_plain(kind.value_field))
    elif pa.types.is_struct(kind):
        kind = pa.struct(map(_plain, kind))
    return field.with_type(kind)


def _text(value: Any) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


class _Lines(io.RawIOBase):
    """Made as they are read. Like a packed file, it starts again in order to go far back."""

    def __init__(self, rows: _Rows) -> None:
        self._all_rows, self._rows = rows, rows()
        self._held, self._start, self._at = bytearray(), 0, 0
        self.fault: FileError | None = None

    def readable(self) -> bool:
        return True

    seekable = readable

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = offset + (self._at if whence == io.SEEK_CUR else 0)
        return self._at

    def readinto(self, buffer: Any) -> int:
        if self._at < self._start:
            self._rows, self._held, self._start = self._all_rows(), bytearray(), 0
        while self._at >= self._start + len(self._held) and (line := self._next_line()):
            self._start += (passed := max(len(self._held) - 2 * BLOCK_BYTES, 0))
            del self._held[:passed]
            self._held += line
        part = self._held[self._at - self._start : self._at - self._start + len(buffer)]
        buffer[: len(part)] = part
        self._at += len(part)
        return len(part)

    def _next_line(self) -> bytes:
        try:
            return json.dumps(next(self._rows), default=_text).encode() + b"\n"
        except StopIteration:
            return b""
        except FileError as error:
            self.fault = error
            return b""
