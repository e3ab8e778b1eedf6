"""Read a file of any size and encoding as text, or find that it is binary."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lanewatch.files.text import SAVED, compose, encoding_of

PARSE_LIMIT_BYTES = 2_000_000
_HEAD_BYTES = 4096
_ENCODINGS = (*SAVED, "utf-16-le", "utf-16-be")  # Or such a file would pass for a binary one.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


@dataclass(frozen=True)
class Source:
    path: Path
    encoding: str
    head: str
    is_huge: bool

    @classmethod
    def open(cls, path: Path) -> "Source | None":
        """None for a binary file. Source may hold a stray NUL, and a script may carry a payload."""
        with path.open("rb") as file:
            encoding = encoding_of(start := file.read(PARSE_LIMIT_BYTES), _ENCODINGS)
        head = start[:_HEAD_BYTES].decode(encoding, "replace")
        if not head.startswith("#!") and len(_CONTROL.findall(head)) > max(2, len(head) // 50):
            return None
        return cls(path, encoding, head, path.stat().st_size > PARSE_LIMIT_BYTES)

    def text(self) -> str:
        return compose(self.path.read_text(self.encoding, "replace"))

    def blocks(self) -> Iterator[tuple[int, str]]:
        """The text in pieces of bounded size, each with the number of its first line."""
        line = 1
        with self.path.open(encoding=self.encoding, errors="replace") as file:
            while block := file.read(PARSE_LIMIT_BYTES) + file.readline(PARSE_LIMIT_BYTES):
                yield line, compose(block)
                line += block.count("\n")
