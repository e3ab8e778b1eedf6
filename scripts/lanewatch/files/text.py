"""Text as editors and spreadsheets save it, and as logrotate packs it."""

import bz2
import codecs
import gzip
import io
import logging
import lzma
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import IO, Any, TextIO

from charset_normalizer import from_bytes

from lanewatch.errors import LanewatchError

REPLACEMENT = "\ufffd"
"""What a byte that is invalid in its file's encoding reads as."""

_UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
PACKED_ENDINGS = tuple(_UNPACKERS)

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")
_HEAD_BYTES = 4096
_BLOCK_BYTES = 1 << 20
_SAMPLE_LINES = 20
_UTF8, _WINDOWS = "utf-8-sig", "cp1252"
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_UNMARKED_UTF16 = re.compile(rb"([^\0]\0){2}|(?:\0[^\0]){2}")


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open `path` for streaming, without its byte order mark and with every line end as `\\n`."""
    with _open_bytes(path) as raw:
        if raw.read(4).startswith(_WORKBOOK_STARTS):
            raise LanewatchError(f"{path} is a workbook or an archive. Save it as CSV.")
        encoding = detect_encoding(raw)
        if encoding == _WINDOWS:
            _name_the_encoding(path)
        raw.seek(0)
        yield io.TextIOWrapper(raw, encoding, errors="replace")


def read_text(path: Path) -> str:
    """All of `path` as `open_text` reads it, with its accents composed."""
    with open_text(path) as file:
        return compose(file.read())


def read_intact_text(path: Path) -> str:
    """`read_text` for declarations, where a damaged byte would turn one name into another."""
    text = read_text(path).rstrip("\0\x1a")
    if "\0\0\0" in text:
        raise LanewatchError(f"{path} is not a text file. Check the path.")
    if damage := re.search(f"[{REPLACEMENT}\0]", text):
        line = text.count("\n", 0, damage.start()) + 1
        raise LanewatchError(
            f"{path}, line {line}: a character is damaged. Retype it, and save the file as UTF-8."
        )
    return text


def compose(text: str) -> str:
    """NFC, so that an accent compares equal however the system that saved it spells it."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def unreadable(path: Path, error: OSError) -> LanewatchError:
    if isinstance(error, FileNotFoundError):
        return LanewatchError(f"{path} does not exist. Check the path.")
    if isinstance(error, IsADirectoryError):
        return LanewatchError(f"{path} is a folder. Name a file.")
    return LanewatchError(f"{path} cannot be read: {error.strerror}. Check its permissions.")


def detect_encoding(raw: IO[bytes]) -> str:
    """The codec of a seekable file.

    charset_normalizer refuses UTF-8 for one damaged byte, and can rank it second for an unusual
    character, so it is asked about UTF-8 alone, a line at a time. Short lists of names cannot tell
    the Windows code pages apart, so the Western one stands for them all.
    """
    raw.seek(0)
    head = raw.read(_HEAD_BYTES)
    if head.startswith(_WIDE_MARKS):
        return _best(head, ["utf_16", "utf_32"]) or "utf-16"
    if unmarked := _UNMARKED_UTF16.match(head):  # The library often mistakes the byte order.
        return "utf-16-le" if unmarked[1] else "utf-16-be"
    encoding = _UTF8
    for line in islice(_lines_beyond_ascii(raw), _SAMPLE_LINES):
        if _best(line, ["utf_8"]):
            return _UTF8
        encoding = _WINDOWS
    return encoding


def _best(sample: bytes, candidates: list[str]) -> str | None:
    found = from_bytes(sample, cp_isolation=candidates, preemptive_behaviour=False).best()
    return found.encoding if found else None


def _lines_beyond_ascii(raw: IO[bytes]) -> Iterator[bytes]:
    raw.seek(0)
    while block := raw.read(_BLOCK_BYTES) + raw.readline(_BLOCK_BYTES):
        if not block.isascii():
            yield from (line for line in block.splitlines() if not line.isascii())


def is_plain_utf8(path: Path) -> bool:
    """Whether the file is not packed, and would be read as UTF-8."""
    with _open_bytes(path) as raw:
        return path.suffix.lower() not in _UNPACKERS and detect_encoding(raw) == _UTF8


def ends_with_line_break(path: Path) -> bool:
    with _open_bytes(path) as raw:
        raw.seek(max(0, raw.seek(0, io.SEEK_END) - 1))
        return raw.read(1) == b"\n"


@contextmanager
def _open_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        with _UNPACKERS.get(path.suffix.lower(), open)(path, "rb") as raw:
            yield raw
    except (EOFError, zlib.error, lzma.LZMAError, OSError) as error:
        if isinstance(error, OSError) and error.errno:
            raise unreadable(path, error) from error
        raise LanewatchError(
            f"{path} cannot be unpacked: it is damaged, or still being written. "
            "Build again, or move it out of its folder."
        ) from None


@cache
def _name_the_encoding(path: Path) -> None:
    logging.getLogger("lanewatch").warning(
        "%s is not UTF-8, so it was read as Windows-1252 (Western European). "
        "If it is in another encoding, its names are garbled: save it as UTF-8.",
        path,
    )
