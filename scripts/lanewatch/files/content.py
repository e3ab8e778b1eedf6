"""The bytes of a file, however it is packed, and what can be wrong with them."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from xopen import xopen

from lanewatch.errors import LanewatchError

PACKED_ENDINGS = (".gz", ".bz2", ".xz", ".zst")
BLOCK_BYTES = 1 << 20
MAX_RECORD_BYTES = 256 << 20
"""The longest line, row or JSON object. The largest prompts that models take are a few MB."""

TOO_LONG = f"holds a record of over {MAX_RECORD_BYTES >> 20} MB, which is the limit"


class FileError(LanewatchError):
    def __init__(self, path: Path, problem: str, fix: str) -> None:
        super().__init__(f"{path} {problem}. {fix}")
        self.problem = problem


class CutOffError(FileError):
    """A packed file ends early, as it also does while it is being written."""


def unreadable(path: Path, error: OSError) -> FileError:
    if isinstance(error, FileNotFoundError):
        return FileError(path, "does not exist", "Check the path.")
    if isinstance(error, IsADirectoryError):
        return FileError(path, "is a folder", "Name a file.")
    return FileError(path, f"cannot be read: {error.strerror}", "Check its permissions.")


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """All that can be unpacked. If that is not all of the file, leaving the block raises."""
    try:
        # Without its name, the file is unpacked by its content: a download may keep a false `.gz`.
        with path.open("rb") as named, open(named.fileno(), "rb", closefd=False) as raw:
            unpacked = _UpToDamage(file := xopen(raw, "rb", threads=0))
            try:
                yield raw if file is raw else io.BufferedReader(unpacked)
            except LanewatchError:
                if not unpacked.damage:
                    raise
    except OSError as error:
        raise unreadable(path, error) from error
    if unpacked.damage:
        raise (CutOffError if isinstance(unpacked.damage, EOFError) else FileError)(
            path,
            "cannot be unpacked to its end: it is damaged or cut off",
            "If it is still being written, build again. Otherwise move it out of its folder.",
        )


class _UpToDamage(io.RawIOBase):
    """Ends where unpacking fails. The read that meets the error is lost, so each is small."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self.damage: Exception | None = None

    def readable(self) -> bool:
        return True

    seekable = readable

    def readinto(self, buffer: Any) -> int:
        return self._tried(self._file.readinto1, memoryview(buffer)[:8192])

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._tried(self._file.seek, offset, whence)

    def _tried(self, action: Callable[..., int], *arguments: Any) -> int:
        try:
            return action(*arguments)
        except Exception as error:  # Each unpacker has a class of its own.
            if isinstance(error, OSError) and error.errno:
                raise
            self.damage = self.damage or error
            return 0
