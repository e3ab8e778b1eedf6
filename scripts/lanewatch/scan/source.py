"""Read a file of any size and encoding as text, or find that it is binary."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PARSE_LIMIT_BYTES = 2_000_000
_HEAD_BYTES = 8192
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


@dataclass(frozen=True)
class Source:
    path: Path
    encoding: str
    head: str
    is_huge: bool

    @classmethod
    def open(cls, path: Path) -> "Source | None":
        """None for a binary file."""
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        encoding = _encoding(head)
        if encoding is None:
            return None
        is_huge = path.stat().st_size > PARSE_LIMIT_BYTES
        return cls(path, encoding, head.decode(encoding, "replace"), is_huge)

    def text(self) -> str:
        try:
            return self.path.read_text(self.encoding)
        except UnicodeError:
            fallback = "cp1252" if self.encoding == "utf-8-sig" else self.encoding
            return self.path.read_text(fallback, "replace")

    def blocks(self) -> Iterator[tuple[int, str]]:
        """The text in pieces of bounded size, each with the number of its first line."""
        if not self.is_huge:
            yield 1, self.text()
            return
        line = 1
        with self.path.open(encoding=self.encoding, errors="replace") as file:
            while block := file.read(PARSE_LIMIT_BYTES) + file.readline(PARSE_LIMIT_BYTES):
                yield line, block
                line += block.count("\n")


def _encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if b"\0" not in head or head.startswith(b"#!"):
        return "utf-8-sig"
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) * 0.4 and min(even, odd) < len(head) * 0.01:
        return "utf-16-le" if odd > even else "utf-16-be"
    # Source may hold a stray NUL in a string; a binary file is full of control characters.
    controls = sum(byte < 9 or 13 < byte < 27 for byte in head)
    return "utf-8-sig" if controls < max(3, len(head) * 0.02) else None
