"""Stream the records of a JSON file: lines, indented objects one after another, or an array's.

What lies between them, such as a torn line or one that the program printed, costs only itself.
"""

import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import IO, Any, NamedTuple

import msgspec

from lanewatch.files import content
from lanewatch.files.text import UNICODE, encoding_of

_HEAD_BYTES = 4096
# Spaces, a mark, the NULs that rotation leaves, and an array's own punctuation.
_GAP = re.compile(
    r'(?:[\s\0,\]]+|\xef\xbb\xbf|\[(?=\s*(?:\{\s*(?:["}]|\Z)|[\[\]]|\Z)))*+', re.ASCII
)
_END_OF_PRINT = re.compile(r"\{?[\r\n]")
_find_end = json.JSONDecoder(object_pairs_hook=len).raw_decode  # It keeps no object.
_decode = msgspec.json.Decoder().decode
_skim = msgspec.json.Decoder(msgspec.Raw).decode


class Fault(StrEnum):
    NOT_JSON = "holds what is not JSON"
    UNFINISHED = "is damaged or cut off"
    BROKEN_ARRAY = "holds a JSON array that is cut off or malformed"
    TOO_LONG = content.TOO_LONG
    TOO_DEEP = "holds a record that is nested over 200 levels deep, which is the limit"


class Record(NamedTuple):
    start: int
    end: int
    value: Any
    fault: Fault | None


def parse_json(record: bytes) -> Any:
    try:
        return _decode(record)
    except ValueError:  # The standard library also takes NaN, a raw tab and half a character.
        return json.loads(record.decode(errors="replace"), strict=False)


def checked_json(record: bytes) -> bytes:
    """The record itself, if `parse_json` takes it. That is far quicker to find out than to do."""
    try:
        _skim(record)
    except ValueError:
        parse_json(record)
    return record


@contextmanager
def open_json(path: Path) -> Iterator[IO[bytes]]:
    """The file as UTF-8, in which a damaged byte spoils one value."""
    with content.open_bytes(path) as file:
        encoding = encoding_of(file.read(_HEAD_BYTES), UNICODE)
        file.seek(0)
        if encoding.startswith("utf-8"):
            yield file
        elif len(whole := file.read(content.MAX_RECORD_BYTES)) < content.MAX_RECORD_BYTES:
            yield io.BytesIO(whole.decode(encoding, "replace").encode())
        else:
            raise content.FileError(
                path, f"is too large to read as {encoding}", "Save it as UTF-8."
            )


class JsonRecords(Iterator[Record]):
    def __init__(self, file: IO[bytes], parse: Callable[[bytes], Any] = parse_json) -> None:
        self._file, self._parse = file, parse
        self._text = ""  # A window on the file, with a character for each byte.
        self._offset, self._at = file.tell(), 0
        self._is_in_array = False

    def seek(self, position: int) -> None:
        self._at, self._is_in_array = position - self._offset, False
        if not 0 <= self._at <= len(self._text):
            self._text, self._offset, self._at = "", self._file.seek(position), 0

    def at_once(self, parse_lines: Callable[[bytes], list[Any]], kind: type = dict) -> list[Any]:
        """Many records, far faster, if the next lines are whole objects. Otherwise none."""
        if not self._is_in_array and (self._at < len(self._text) or self._read_on()):
            with suppress(ValueError, RecursionError):
                values = parse_lines(self._text[self._at :].encode("latin-1"))
                if set(map(type, values)) == {kind}:
                    self._at = len(self._text)
                    return values
        return []

    def __next__(self) -> Record:
        gap = "\n"
        while self._at < len(self._text) or self._read_on():
            if found := _GAP.match(self._text, self._at):
                gap, self._at = found[0] or gap * (not self._at), found.end()
            if "[" in gap or "]" in gap:
                self._is_in_array = gap.rfind("[") > gap.rfind("]")
            if self._at < len(self._text):
                start = self._offset + self._at
                value, fault = self._take(gap)
                return Record(start, self._offset + self._at, value, fault)
        if not self._is_in_array:
            raise StopIteration
        self._is_in_array = False
        return Record(self._offset + self._at, self._offset + self._at, None, Fault.BROKEN_ARRAY)

    def _take(self, gap: str) -> tuple[Any, Fault | None]:
        if self._text[self._at] != "{" and not self._is_in_array:
            self._skip_to(_END_OF_PRINT)
            return None, Fault.NOT_JSON
        try:
            end = self._text.find("\n", self._at) if gap.endswith("\n") else -1
            if end > 0 and self._text.endswith(("}", "}\r"), self._at, end):
                with suppress(ValueError):  # The line may hold more or less than one record.
                    return self._parsed(end - (self._text[end - 1] == "\r")), None
            found = self._end()
            if not isinstance(found, Fault):
                return self._parsed(found), None
        except RecursionError:
            found = Fault.TOO_DEEP
        except ValueError:
            found = Fault.NOT_JSON
        if self._is_in_array and found in (Fault.NOT_JSON, Fault.UNFINISHED):
            found = Fault.BROKEN_ARRAY
        # The next record starts on a line that is indented no further than this one.
        indent = min(len(gap) - len(gap.rstrip(" \t")), 64)
        self._skip_to(re.compile(rf"[\r\n][ \t]{{0,{indent}}}[^\s\]}}]", re.ASCII))
        self._is_in_array = False
        return None, found

    def _parsed(self, end: int) -> Any:
        value = self._parse(self._text[self._at : end].encode("latin-1"))
        self._at = end
        return value

    def _end(self) -> int | Fault:
        """Where the value ends that starts here."""
        while True:
            try:
                return _find_end(self._text, self._at)[1]
            except ValueError as error:
                if self._has_line_end(getattr(error, "pos", self._at)):
                    return Fault.NOT_JSON
            held = len(self._text) - self._at
            if held >= content.MAX_RECORD_BYTES:
                return Fault.TOO_LONG
            if not self._read_on(min(3 * held, content.MAX_RECORD_BYTES - held)):
                return Fault.UNFINISHED

    def _skip_to(self, pattern: re.Pattern[str]) -> None:
        while not (
            self._has_line_end(self._at) and (found := pattern.search(self._text, self._at))
        ):
            self._at = max(self._at, len(self._text) - 80)  # A match may span two windows.
            if not self._read_on():
                self._at = len(self._text)
                return
        self._at = found.start()

    def _has_line_end(self, start: int) -> bool:
        return self._text.find("\n", start) >= 0 or self._text.find("\r", start) >= 0

    def _read_on(self, size: int = 0) -> bool:
        """Drop what has been read from the window, and widen it, if possible to a line's end."""
        more = self._file.read(max(size, content.BLOCK_BYTES // 4))
        more += self._file.readline(content.BLOCK_BYTES)
        self._text = self._text[self._at :] + more.decode("latin-1")
        self._offset, self._at = self._offset + self._at, 0
        return bool(more)


class TypedRecords(JsonRecords):
    """Decodes only the keys that `kind` names. Each value is a list of records that lie together.

    A record of another shape is None in that list.
    """

    def __init__(self, file: IO[bytes], kind: type) -> None:
        super().__init__(file, self._one)
        self._kind, self._singly_until = kind, 0
        self._decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder(kind)

    def __next__(self) -> Record:
        if (start := self._offset + self._at) >= self._singly_until:
            if values := self.at_once(self._decoder.decode_lines, self._kind):
                return Record(start, self._offset + self._at, values, None)
            self._singly_until = self._offset + len(self._text)
        return super().__next__()

    def _one(self, record: bytes) -> list[Any]:
        with suppress(ValueError):
            return [self._decoder.decode(record)]
        with suppress(msgspec.ValidationError):
            return [msgspec.convert(parse_json(record), self._kind)]
        return [None]
