"""Stream the records of a binary file: each behind its length in four bytes, or all of it one."""

import io
import re
from collections.abc import Callable, Iterator
from typing import IO, Any

from xopen import xopen

from lanewatch.files import content
from lanewatch.files.json_records import Fault, Record

_ZSTD = b"\x28\xb5\x2f\xfd"
FRAME = re.compile(
    rb'[\0-\x03]...(?:\n[\x80-\xff]{0,3}[\0-\x7f][\n\x12]|\{"|%s)' % re.escape(_ZSTD), re.S
)
"""A length, and then the start of protobuf, of JSON or of either packed with zstd."""
_START_BYTES = 10


class Frames(Iterator[Record]):
    """`parse` raises `ValueError` for a damaged record, which costs only itself."""

    def __init__(self, file: IO[bytes], parse: Callable[[bytes], Any]) -> None:
        self._file, self._parse = file, parse
        self._is_framed = file.read(1) != b"\n"
        self.seek(0)

    def seek(self, position: int) -> None:
        self._file.seek(position)

    def __next__(self) -> Record:
        start = self._file.tell()
        value, fault = self._framed(start) if self._is_framed else self._bare()
        if (end := self._file.tell()) == start:
            raise StopIteration
        return Record(start, end, value, fault)

    def _bare(self) -> tuple[Any, Fault | None]:
        whole = self._file.read(content.MAX_RECORD_BYTES)
        if len(whole) == content.MAX_RECORD_BYTES:
            while self._file.read(content.BLOCK_BYTES):
                pass
            return None, Fault.TOO_LONG
        try:
            return self._parse(whole), None
        except ValueError:
            return None, Fault.UNFINISHED

    def _framed(self, start: int) -> tuple[Any, Fault | None]:
        head = self._file.read(4)
        if (size := int.from_bytes(head)) < content.MAX_RECORD_BYTES:
            if len(body := self._file.read(size)) < size or len(head) < 4:
                return None, Fault.UNFINISHED
            try:
                return self._parse(_unpacked(body)) if body else {}, None
            except (ValueError, RecursionError):
                pass
        self._skip_to_frame(start + 1)
        return None, Fault.NOT_JSON

    def _skip_to_frame(self, position: int) -> None:
        self.seek(position)
        held = b""
        while more := self._file.read(content.BLOCK_BYTES // 16):
            held = held[-_START_BYTES:] + more
            if found := FRAME.search(held):
                self.seek(self._file.tell() - len(held) + found.start())
                return


def _unpacked(body: bytes) -> bytes:
    if not body.startswith(_ZSTD):
        return body
    try:
        with xopen(io.BytesIO(body), "rb", threads=0) as file:
            return file.read(content.MAX_RECORD_BYTES)
    except Exception:  # Each unpacker has a class of its own.
        raise ValueError("it cannot be unpacked") from None
