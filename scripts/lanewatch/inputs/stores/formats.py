"""Tell what a path holds from its content."""

import re
import stat
from enum import Enum, auto
from pathlib import Path

from lanewatch.files.content import FileError, unreadable
from lanewatch.files.json_records import open_json
from lanewatch.inputs.stores.faults import (
    CorruptStoreError,
    ForbiddenStoreError,
    MissingStoreError,
    NotAStoreError,
)

TEXT_ENDINGS = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".txt")
PARQUET_ENDINGS = (".parquet", ".pq")
_DATABASE_ENDINGS = (".db", ".sqlite", ".sqlite3", ".duckdb", ".ddb")
_HEAD = 4096


class Format(Enum):
    FOLDER = auto()
    SQLITE = auto()
    DUCKDB = auto()
    PARQUET = auto()
    JSON = auto()
    CSV = auto()


def detect_format(path: Path) -> Format:
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            return Format.FOLDER
        if not stat.S_ISREG(mode):
            raise NotAStoreError(path)
        with path.open("rb") as file:
            head = file.read(16)
    except (FileNotFoundError, NotADirectoryError):
        raise MissingStoreError(path) from None
    except PermissionError:
        raise ForbiddenStoreError(path) from None
    except OSError as error:
        raise unreadable(path, error) from error

    if head == b"SQLite format 3\0":
        return Format.SQLITE
    if head[8:12] == b"DUCK":
        return Format.DUCKDB
    if head.startswith(b"PAR1"):
        return Format.PARQUET
    if not head and _ending(path) not in TEXT_ENDINGS + PARQUET_ENDINGS:
        return Format.SQLITE  # SQLite leaves a new database empty until its first table.
    return _text_format(path)


def _ending(path: Path) -> str:
    """That of `events.csv-20260131.gz` is `.csv`."""
    known = "|".join(map(re.escape, TEXT_ENDINGS + PARQUET_ENDINGS))
    found = re.search(rf"({known})(?![a-z])", path.name.lower())
    return found[1] if found else path.suffix.lower()


def _text_format(path: Path) -> Format:
    """Any text can pass for CSV, so here the ending has a say."""
    ending = _ending(path)
    with open_json(path) as file:
        head = file.read(_HEAD).decode("utf-8-sig", "replace").lstrip()
    if ending in PARQUET_ENDINGS:
        raise CorruptStoreError(path)
    if ending in _DATABASE_ENDINGS:
        raise NotAStoreError(path)
    if ending in TEXT_ENDINGS and head[:4].count("\0") == 2:
        raise FileError(path, "is UTF-16 with no byte order mark", "Save it as UTF-8.")
    if head.startswith(("{", "[{")) or ending in (".jsonl", ".ndjson", ".json"):
        return Format.JSON
    first_line = head.partition("\n")[0]
    if ending in TEXT_ENDINGS or ("\0" not in head and any(mark in first_line for mark in ",;\t")):
        return Format.CSV
    raise NotAStoreError(path)
