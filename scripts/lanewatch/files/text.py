"""Bytes as text."""

import io
import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import IO

import chardet

from lanewatch.errors import LanewatchError
from lanewatch.files.content import BLOCK_BYTES, MAX_RECORD_BYTES, TOO_LONG, FileError, open_bytes

# Without its mark, UTF-16 is mistaken for other text and other text for it.
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")
# A list of names is too short to tell Excel's code pages apart, so only the Western one is offered.
SAVED = (*UNICODE, "cp1252")
_HEAD_BYTES = 16 << 20
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_GARBLED_AS_WESTERN = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80|[\x80-\xff]{4}")
"""An accent or a quote of UTF-8, or a word in another script."""


def encoding_of(head: bytes, among: Sequence[str] = SAVED) -> str:
    """UTF-8 unless the bytes show another. Its invalid bytes read as U+FFFD, and are reported."""
    found = chardet.detect(
        head, max_bytes=_HEAD_BYTES, include_encodings=among, no_match_encoding="utf-8"
    )
    return (found["encoding"] or "ascii").lower().replace("ascii", "utf-8")


@contextmanager
def open_text(path: Path) -> Iterator[Iterator[str]]:
    """Blocks of whole lines, with accents composed and every line end as `\\n`."""
    with open_bytes(path) as raw:
        head = raw.read(_HEAD_BYTES)
        if head.startswith(_WORKBOOK_STARTS):
            raise FileError(path, "is a workbook or an archive", "Save it as CSV.")
        if (encoding := encoding_of(head)) not in UNICODE and not head.isascii():
            if _GARBLED_AS_WESTERN.search(head):
                raise _damaged(path, head.decode(errors="replace").partition("\ufffd")[0])
            _name_the_encoding(path)
        raw.seek(0)
        yield _blocks(path, io.TextIOWrapper(raw, encoding, errors="replace"))


def _blocks(path: Path, file: IO[str]) -> Iterator[str]:
    while block := file.read(BLOCK_BYTES // 4):
        if len(rest := file.readline(MAX_RECORD_BYTES)) == MAX_RECORD_BYTES:
            raise FileError(path, TOO_LONG, "Remove that line.")
        yield compose(block + rest)


def read_text(path: Path) -> str:
    """All of a declaration, in which a damaged byte would turn one name into another."""
    with open_text(path) as blocks:
        text = "".join(blocks).rstrip("\0\x1a")
    if "\0\0\0" in text:
        raise FileError(path, "is not a text file", "Check the path.")
    if damage := re.search("[\ufffd\0]", text):
        raise _damaged(path, text[: damage.start()])
    return text


def compose(text: str) -> str:
    """NFC, so that an accent compares equal however the system that saved it spells it."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def _damaged(path: Path, before: str) -> LanewatchError:
    line = before.count("\n") + 1
    return LanewatchError(
        f"{path}, line {line}: a character is damaged, or the file is not in UTF-8, marked "
        "UTF-16 or Windows-1252. Retype it, or save the file as UTF-8."
    )


@cache
def _name_the_encoding(path: Path) -> None:
    logging.getLogger("lanewatch").warning(
        "%s is not UTF-8, so it was read as Windows-1252 (Western European). "
        "If it is in another encoding, save it as UTF-8.",
        path,
    )
