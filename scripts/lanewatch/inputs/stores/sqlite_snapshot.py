"""Consistent reads of a SQLite file in a rollback journal mode, without a lock.

In those modes any reader's lock makes a commit fail, unless the writer has set a busy timeout. So
the file is read as if it never changed, and a result is given out only once it is known to be a
committed state: nothing was written meanwhile, or a second read finds the same rows.
"""

import os
import time
from collections.abc import Callable, Generator, Hashable, Iterator
from contextlib import closing
from pathlib import Path

import pyarrow as pa

from lanewatch.errors import LanewatchError
from lanewatch.inputs.stores import faults

MAX_HELD_BYTES = 512 << 20
"""A larger result cannot wait for a second read, so the writer must be idle while it is read."""

_ATTEMPTS = 20
_POLL_SECONDS = 0.0005
# From SQLite's file format. The header holds a counter that each commit changes first of all.
_HEADER_BYTES = 100
_COMMIT_LOCK, _TRANSACTION_LOCK = 0x40000000, 0x40000001
_JOURNAL_MARK = bytes.fromhex("d9d505f920a163d7")


class RestlessStoreError(LanewatchError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is written too often to be read without holding up its writer. "
            "Run `pragma journal_mode = wal` on it once, or point lanewatch at a copy."
        )


class UnfinishedWriteError(LanewatchError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} holds a write that was cut short, which a reader cannot undo. "
            "Start the agent, or open the file once with sqlite3, and build again."
        )


def committed_rows(
    path: Path, read: Callable[[], Generator[pa.RecordBatch]], patience_seconds: float
) -> Generator[pa.RecordBatch]:
    """The rows of `read`, which opens the file anew and takes no lock."""
    earlier: list[pa.RecordBatch] | None = None
    earlier_error = None
    for _ in range(_ATTEMPTS):
        before = _state_between_commits(path, patience_seconds)
        held: list[pa.RecordBatch] = []
        with closing(read()) as batches:
            try:
                is_whole = _hold(batches, held)
            except LanewatchError as error:
                # A commit during the read can make a sound file look corrupt, but not twice alike.
                is_repeated = isinstance(error, faults.QueryError) and str(error) == earlier_error
                if is_repeated or _state(path) == before:
                    raise
                earlier_error = str(error)
                continue
            if not is_whole:
                yield from _while_unchanged(path, before, held, batches)
                return
        if _state(path) == before:
            yield from held
            return
        if earlier is not None and _begins_with(held, earlier):
            yield from earlier
            return
        earlier = held
    raise RestlessStoreError(path)


def _hold(batches: Iterator[pa.RecordBatch], held: list[pa.RecordBatch]) -> bool:
    """Move batches into `held`, and say whether that was all of them."""
    size = 0
    for batch in batches:
        held.append(batch)
        if (size := size + batch.nbytes) > MAX_HELD_BYTES:
            return False
    return True


def _while_unchanged(
    path: Path, before: Hashable, held: list[pa.RecordBatch], rest: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    try:
        while (batch := held.pop(0) if held else next(rest, None)) is not None:
            if _state(path) != before:
                break
            yield batch
    except LanewatchError:
        if _state(path) == before:
            raise
    if _state(path) != before:
        raise RestlessStoreError(path)


def _begins_with(later: list[pa.RecordBatch], earlier: list[pa.RecordBatch]) -> bool:
    """Rows that were appended meanwhile are no disagreement. They wait for the next build."""
    return len(later) >= len(earlier) and all(
        new.slice(0, old.num_rows).equals(old) for new, old in zip(later, earlier, strict=False)
    )


def _state_between_commits(path: Path, patience_seconds: float) -> Hashable:
    deadline = time.monotonic() + patience_seconds
    while (state := _state(path)) is None:
        if time.monotonic() > deadline:
            is_locked = _is_locked(path, _COMMIT_LOCK)
            raise faults.LockedStoreError(path) if is_locked else UnfinishedWriteError(path)
        time.sleep(_POLL_SECONDS)
    return state


def _state(path: Path) -> Hashable:
    """What any write changes, or None while the file may be half written."""
    try:
        if _is_being_written(path):
            return None
        with path.open("rb", buffering=0) as file:
            status = os.fstat(file.fileno())
            state = file.read(_HEADER_BYTES), status.st_ino, status.st_size, status.st_mtime_ns
        return None if _is_being_written(path) else state
    except FileNotFoundError:
        raise faults.StoreChangedError(path) from None


def _is_being_written(path: Path) -> bool:
    """A journal with no transaction in sight is that of a crash, or of a writer on another host."""
    try:
        with path.with_name(f"{path.name}-journal").open("rb", buffering=0) as journal:
            has_journal = journal.read(len(_JOURNAL_MARK)) == _JOURNAL_MARK
    except FileNotFoundError:
        has_journal = False
    except PermissionError:
        has_journal = True
    is_abandoned = has_journal and not _is_locked(path, _TRANSACTION_LOCK)
    return is_abandoned or _is_locked(path, _COMMIT_LOCK)


def _is_locked(path: Path, byte: int) -> bool:
    """Whether another process holds that lock. Asking takes none. Windows cannot be asked."""
    if not hasattr(os, "lockf"):
        return False
    with path.open("rb", buffering=0) as file:
        file.seek(byte)
        try:
            os.lockf(file.fileno(), os.F_TEST, 1)
        except OSError as error:
            return isinstance(error, BlockingIOError | PermissionError)
    return False
