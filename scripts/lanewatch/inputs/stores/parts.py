"""Which files of a folder make which table. A log's rotated files are parts of its table."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lanewatch.errors import LanewatchError
from lanewatch.files.content import PACKED_ENDINGS
from lanewatch.files.find import files_in
from lanewatch.files.header import column_key
from lanewatch.inputs.stores.faults import ForbiddenStoreError
from lanewatch.inputs.stores.formats import PARQUET_ENDINGS, TEXT_ENDINGS

_NOT_DATA = (".", "_", "~$")  # Hidden files, Spark's markers and Office's lock files.
_TABLE_ENDINGS = sorted({*TEXT_ENDINGS, *PARQUET_ENDINGS} - {".txt"})
_DATE = r"20\d\d[-_.]?[01]\d(?:[-_.]?[0-3]\d(?:[-_.T]?\d[-_.:\dZ]*)?)?"
_FILE_NAME = re.compile(
    rf"(?P<table>.+?)(?P<stamp>\.\d+|[-_.]{_DATE})?"
    rf"(?P<ending>{'|'.join(map(re.escape, _TABLE_ENDINGS))})"
    rf"(?P<rotation>(?:[-_.]\d[-_.:\dTZ]*)?(?:{'|'.join(map(re.escape, PACKED_ENDINGS))})?)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _File:
    """`events-2026-01-31.csv.1.gz` is a table, a stamp, an ending and a rotation."""

    path: Path
    table: str
    stamp: str = ""
    ending: str = ""
    rotation: str = ""

    @property
    def is_plain(self) -> bool:
        return not self.stamp and not self.rotation


def find_tables(path: Path, *, is_log: bool) -> dict[str, list[Path]]:
    """The tables of a folder, or that of one file, each with its parts.

    Beside `saves.csv`, `saves-2026-01-31.csv` is more likely an old copy than a part, and its rows
    may have changed since. So it counts only if the table `is_log`, whose rows never change.
    """
    if not path.is_dir():
        return _alone(path, is_log=is_log)
    groups: dict[str, list[_File]] = defaultdict(list)
    for file in filter(None, map(_as_file, entries(path))):
        groups[column_key(file.table)].append(file)
    tables: dict[str, list[Path]] = {}
    for files in groups.values():
        # A dated file can also be mapped alone, under its whole name.
        tables |= {f.table + f.stamp: [f.path] for f in files if f.stamp and not f.rotation}
        plain = [file for file in files if file.is_plain]
        if len(plain) > 1:
            raise LanewatchError(
                f"{plain[0].path} and {plain[1].path} both hold the table {plain[1].table.strip()}."
                " Move one of them out of the folder."
            )
        first = (plain or files)[0]
        tables[first.table] = _parts(first, files, is_log=is_log)
    return dict(sorted(tables.items()))


def entries(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith(_NOT_DATA))
    except PermissionError:
        raise ForbiddenStoreError(folder) from None


def parquet_parts(folder: Path) -> Iterator[Path]:
    return (path for path in files_in(folder, _NOT_DATA) if path.suffix.lower() in PARQUET_ENDINGS)


def _alone(path: Path, *, is_log: bool) -> dict[str, list[Path]]:
    """A store that is one file takes in that file's own rotated parts."""
    first = _as_file(path)
    if first is None or not first.is_plain:
        is_packed = path.suffix.lower() in PACKED_ENDINGS
        return {first.table if first and is_packed else path.stem: [path]}
    beside = (
        other for other in sorted(path.parent.glob("*")) if other.name.startswith(first.table)
    )
    files = [file for other in beside if (file := _as_file(other)) and file.table == first.table]
    return {path.stem: _parts(first, files, is_log=is_log)}


def _parts(first: _File, files: list[_File], *, is_log: bool) -> list[Path]:
    takes_dated = is_log or not first.is_plain
    others = [
        file.path
        for file in files
        if file != first and file.ending == first.ending and (takes_dated or not file.stamp)
    ]
    return [first.path, *others]


def _as_file(path: Path) -> _File | None:
    if path.is_dir():
        return _File(path, path.stem) if any(parquet_parts(path)) else None
    if not (name := _FILE_NAME.fullmatch(path.name)):
        return None
    return _File(path, name["table"], name["stamp"] or "", name["ending"].lower(), name["rotation"])
