"""JSON Lines, or a JSON array of objects, as a table with a column for each key."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from lanewatch.files.content import BLOCK_BYTES, FileError
from lanewatch.files.header import column_key
from lanewatch.files.json_records import Fault, JsonRecords, open_json, parse_json
from lanewatch.files.text import compose
from lanewatch.inputs.stores.text import GARBLED
from lanewatch.inputs.stores.text_table import TextFile

MAX_JSON_KEYS = 1_000
_DECODER = msgspec.json.Decoder()
_PLAIN = (str, int, float)
_TORN: dict[str, Any] = {}
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


def read(path: Path) -> TextFile:
    keys: dict[str, Any] = {}
    is_torn = False
    for rows in _objects(path):  # A key may first appear on the last line.
        for row in rows:
            keys |= row
        is_torn = is_torn or (not keys and any(row is _TORN for row in rows))
        if len(keys) > MAX_JSON_KEYS:
            problem = f"has over {MAX_JSON_KEYS:,} different keys"
            raise FileError(path, problem, "Export only the columns that lanewatch reads.")
    if is_torn and not keys:
        problem = "is not JSON Lines, nor an array of objects"
        raise FileError(path, problem, "Write one object to a line, as `jq -c` does.")
    spellings: dict[str, list[str]] = {}
    for key in (key for key in keys if "\0" not in key):
        spellings.setdefault(column_key(key), []).append(key)
    columns = list(spellings.values())
    return TextFile([same[0].strip() or "_" for same in columns], partial(_batches, path, columns))


def _batches(path: Path, columns: list[list[str]]) -> Iterator[list[Any]]:
    for rows in _objects(path):
        cells = [pc.coalesce(*(_texts(rows, key) for key in same)) for same in columns]
        yield [*cells, [row is _TORN for row in rows], pa.nulls(len(rows))]


def _texts(rows: list[dict[str, Any]], key: str) -> pa.Array:
    values = [row.get(key) for row in rows]
    if not {str, type(None)}.issuperset(map(type, values)):
        values = [str(each) if type(each) in _PLAIN else _as_json(each) for each in values]
    return pa.array(values, pa.string())


def _as_json(value: Any) -> str | None:
    return None if value is None else msgspec.json.encode(value).decode()


def _objects(path: Path) -> Iterator[list[dict[str, Any]]]:
    with open_json(path) as file:
        records = JsonRecords(file, _parse)
        while rows := records.at_once(_parse_lines) or list(_one_by_one(path, records)):
            yield rows


def _one_by_one(path: Path, records: JsonRecords) -> Iterator[dict[str, Any]]:
    size = 0
    for start, end, value, fault in records:
        if fault in (Fault.BROKEN_ARRAY, Fault.TOO_LONG):
            fix = "Export the file again, with one object to a line."
            raise FileError(path, f"{fault}, at byte {start:,}", fix)
        if fault is not Fault.UNFINISHED:  # That one is still being written.
            yield value if type(value) is dict else _TORN
        if (size := size + end - start) > BLOCK_BYTES // 8:
            return


def _parse_lines(lines: bytes) -> list[Any]:
    return _DECODER.decode_lines(compose(lines.decode()))


def _parse(record: bytes) -> Any:
    try:
        return _DECODER.decode(compose(record.decode()))
    except ValueError:  # Some leave a last comma. JavaScript cuts a surrogate pair in two.
        record = re.sub(rb",\s*\}$", b"}", record)
        text = compose(json.dumps(parse_json(record), ensure_ascii=False))
        return json.loads(_HALF_A_CHARACTER.sub(GARBLED, text))
