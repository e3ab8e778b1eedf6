"""JSON Lines, or a JSON array of objects, as a table with a column for each key.

Python decodes the bytes, so that a damaged one spoils a value and not its line. DuckDB parses.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb
import pyarrow as pa

from lanewatch.errors import LanewatchError
from lanewatch.files.header import column_key
from lanewatch.files.text import compose, open_text
from lanewatch.inputs.stores.file_rows import SHORT, TORN, FileRows, Register, Stream
from lanewatch.inputs.stores.sql import identifier, literal
from lanewatch.inputs.stores.text import GARBLED

MAX_JSON_KEYS = 1_000
_BLOCK_CHARS = 4 << 20
_LINES = pa.schema([("line", pa.string())])
# JavaScript writes half of a surrogate pair when it cuts a text short, and some programs write a
# tab as it is. Neither is valid, and neither should cost the line's other values.
_OBJECTS = r"""
    select case when text ^@ '{' and json_valid(text) then text end as object
    from (
        select
            case when json_valid(trimmed) then trimmed else regexp_replace(
                regexp_replace(trimmed, '\\u[dD][89a-fA-F][0-9a-fA-F]{2}', chr(65533), 'g'),
                '[\x01-\x1f]', ' ', 'g'
            ) end as text,
            is_whole
        from (
            select
                if(line ^@ '{', line, regexp_replace(line, '^[\s\x00\x{feff}]+', '')) as trimmed,
                ends_with(line, chr(10)) as is_whole
            from LINES
        )
        where trimmed <> ''
    )
    where is_whole or object is not null  -- Otherwise the line is still being written.
"""


def json_rows(path: Path, engine: duckdb.DuckDBPyConnection, register: Register) -> FileRows:
    lines = register(Stream(_LINES, partial(_lines, path)))
    objects = f"({_OBJECTS.replace('LINES', lines)})"
    spellings: dict[str, list[str]] = defaultdict(list)
    for key in _keys(path, engine, objects):
        spellings[column_key(key)].append(key)

    keys = [key for same in spellings.values() for key in same]
    pointers = ", ".join(literal("/" + key.replace("~", "~0").replace("/", "~1")) for key in keys)
    columns = {same[0].strip() or "_": same for same in spellings.values()}
    values = [
        f"if(object is null, '{GARBLED}', coalesce("
        + ", ".join(f"cells[{keys.index(key) + 1}]" for key in same)
        + f")) as {identifier(name)}"
        for name, same in columns.items()
    ]
    marks = [f"object is null as {TORN}", f"null::boolean as {SHORT}"]
    cells = f"json_extract_string(object, [{pointers}])" if keys else "null"
    return FileRows(
        f"select {', '.join(values + marks)} from (select object, {cells} as cells from {objects})",
        list(columns),
    )


def _keys(path: Path, engine: duckdb.DuckDBPyConnection, objects: str) -> list[str]:
    """Every line is looked at, since a key may first appear on the last."""
    found = engine.execute(f"""
        select key
        from (select distinct coalesce(json_keys(object), [null]) as keys from {objects}),
            unnest(keys) with ordinality as listed (key, place)
        group by key
        order by min(place), key
        limit {MAX_JSON_KEYS + 2}
    """).fetchall()
    keys = [key for (key,) in found if key is not None]
    if len(keys) > MAX_JSON_KEYS:
        raise LanewatchError(
            f"{path} has over {MAX_JSON_KEYS:,} different keys. "
            "Export only the columns that lanewatch reads."
        )
    if found and not keys:
        raise LanewatchError(
            f"{path} is not JSON Lines, nor an array of objects. "
            "Write one object to a line, as `jq -c` does."
        )
    return [key for key in keys if "\0" not in key]


def _lines(path: Path) -> Iterator[pa.RecordBatch]:
    with open_text(path) as file:
        lines = file.readlines(_BLOCK_CHARS)
        if next((line for line in lines if line.strip()), "").lstrip().startswith("["):
            lines = _elements(path, "".join(lines) + file.read())
        while lines:
            yield pa.record_batch([list(map(compose, lines))], schema=_LINES)
            lines = file.readlines(_BLOCK_CHARS)


def _elements(path: Path, text: str) -> list[str]:
    try:
        return [f"{json.dumps(element)}\n" for element in json.loads(compose(text), strict=False)]
    except (ValueError, RecursionError) as error:
        raise LanewatchError(
            f"{path}, line {getattr(error, 'lineno', 1)}: the JSON array is cut off or malformed. "
            "Export the file again, or write one object to a line."
        ) from None
