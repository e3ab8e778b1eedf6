"""Text in any encoding that editors and spreadsheets save."""

import codecs
import io
import re
import unicodedata
from pathlib import Path
from typing import BinaryIO, TextIO

from lanewatch.errors import LanewatchError

REPLACEMENT = "\ufffd"
"""What a byte that is invalid in its file's encoding reads as."""

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")
_HEAD_BYTES = 4096
_BLOCK_BYTES = 1 << 20
_ENOUGH_EVIDENCE = 10_000
# Windows-1252 text forms a valid UTF-8 sequence only by accident, far more rarely than this.
_INVALID_PER_VALID = 20
_VALID = re.compile("[^\x00-\x7f\udc80-\udcff]")
_INVALID = re.compile("[\udc80-\udcff]+")
# Bytes that Windows-1252 leaves undefined, and the two that damage most often leaves.
_DAMAGE = "\udc81\udc8d\udc8f\udc90\udc9d\udcfe\udcff"


def open_text(path: Path) -> TextIO:
    """Open `path` for streaming, without its byte order mark and with every line end as `\\n`."""
    try:
        with path.open("rb") as raw:
            if raw.peek().startswith(_WORKBOOK_STARTS):
                raise LanewatchError(f"{path} is a workbook or an archive. Save it as CSV.")
            encoding = detect_encoding(raw)
        return path.open(encoding=encoding, errors="replace")
    except OSError as error:
        raise unreadable(path, error) from error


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


def detect_encoding(raw: BinaryIO) -> str:
    """The codec of a seekable file. General detectors guess wrongly on short lists of names."""
    head = raw.read(_HEAD_BYTES)
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    raw.seek(0, io.SEEK_SET)
    return _unmarked_utf16(head) or ("cp1252" if _is_windows_1252(raw) else "utf-8")


def _unmarked_utf16(head: bytes) -> str | None:
    """Mostly Latin text in UTF-16 has a NUL in every other byte, and hardly any in between."""
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) * 6 > len(head) and min(even, odd) * 10 < max(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _is_windows_1252(raw: BinaryIO) -> bool:
    """Weigh the characters that are valid UTF-8 against the runs of bytes that are not."""
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    valid = invalid = 0
    while valid + invalid < _ENOUGH_EVIDENCE:
        block = raw.read(_BLOCK_BYTES)
        text = decoder.decode(block, final=not block)
        if not text.isascii():
            valid += len(_VALID.findall(text))
            invalid += sum(1 for run in _INVALID.findall(text) if run.strip(_DAMAGE))
        if not block:
            break
    return invalid > valid * _INVALID_PER_VALID
