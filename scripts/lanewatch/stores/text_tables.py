"""CSV and JSON Lines files as Arrow streams of text, which DuckDB can scan again and again."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from lanewatch.errors import LanewatchError
from lanewatch.files.delimited import open_rows
from lanewatch.files.header import column_key
from lanewatch.files.text import compose, open_text
from lanewatch.package import macro_value
from lanewatch.stores.text import GARBLED

TORN = "lanewatch_is_torn"
"""An added column, true for a line that could not be split into values."""

MAX_JSON_KEYS = 1_000
_BATCH_ROWS = 8_192
_Row = Sequence[str | None] | None
_decode = json.JSONDecoder(parse_float=Decimal, strict=False).decode
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=float).encode


class TextTable(ABC):
    def __init__(self, path: Path) -> None:
        self.path = path
        self.fault: LanewatchError | None = None
        """Why a scan stopped. DuckDB passes on only the text of an exception."""
        self.columns = self._find_columns()
        self._schema = pa.schema(
            [*((name, pa.string()) for name in self.columns), (TORN, pa.bool_())]
        )

    @abstractmethod
    def _find_columns(self) -> list[str]: ...

    @abstractmethod
    def _rows(self) -> Iterator[_Row]:
        """The values of each row, or None for a torn one."""

    def __arrow_c_schema__(self) -> object:
        return self._schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return pa.RecordBatchReader.from_batches(self._schema, self._batches()).__arrow_c_stream__()

    def _batches(self) -> Iterator[pa.RecordBatch]:
        torn_row = [GARBLED] * len(self.columns)
        rows = self._rows()
        try:
            while batch := list(islice(rows, _BATCH_ROWS)):
                columns = zip(*(row or torn_row for row in batch), strict=True)
                is_torn = pa.array([row is None for row in batch])
                yield pa.record_batch([*map(_strings, columns), is_torn], schema=self._schema)
        except LanewatchError as fault:
            self.fault = fault
            raise


class CsvTable(TextTable):
    def _find_columns(self) -> list[str]:
        with open_rows(self.path, _known_columns()) as (header, _):
            return [name or f"column{index}" for index, name in enumerate(header)]

    def _rows(self) -> Iterator[_Row]:
        with open_rows(self.path, _known_columns()) as (_, rows):
            yield from rows


class JsonLinesTable(TextTable):
    def _find_columns(self) -> list[str]:
        """Every line is looked at, since a key may first appear on the last."""
        spellings: dict[str, None] = {}
        has_torn_lines = False
        for record in self._records():
            has_torn_lines |= record is None
            if record and not record.keys() <= spellings.keys():
                spellings.update(dict.fromkeys(record))
                if len(spellings) > MAX_JSON_KEYS:
                    raise LanewatchError(
                        f"{self.path} has over {MAX_JSON_KEYS:,} different keys. "
                        "Export only the columns that lanewatch reads."
                    )
        if has_torn_lines and not spellings:
            raise LanewatchError(
                f"{self.path} is not JSON Lines: none of its lines is a JSON object. "
                "Write one object to a line, as `jq -c '.[]'` does for an array."
            )
        names: dict[str, str] = {}
        for key in spellings:
            names.setdefault(column_key(key), key.encode(errors="replace").decode().strip() or "_")
        places = {folded: index for index, folded in enumerate(names)}
        self._places = {key: places[column_key(key)] for key in spellings}
        return list(names.values())

    def _rows(self) -> Iterator[_Row]:
        places, width = self._places, len(self.columns)
        for record in self._records():
            if record is None:
                yield None
                continue
            row: list[str | None] = [None] * width
            for key, value in record.items():
                if value is not None and key in places:
                    row[places[key]] = value if type(value) is str else _json_text(value)
            yield row

    def _records(self) -> Iterator[dict[str, Any] | None]:
        with open_text(self.path) as file:
            for line in file:
                if line.isspace():
                    continue
                try:
                    record = _decode(compose(line).lstrip("\ufeff"))
                except (ValueError, ArithmeticError, RecursionError):
                    if not line.endswith("\n"):
                        return  # The agent is still writing it.
                    record = None
                yield record if isinstance(record, dict) else None


def _json_text(value: Any) -> str:
    if type(value) in (int, Decimal):
        return str(value)
    try:
        return _encode(value)
    except RecursionError:
        return GARBLED


def _strings(values: Sequence[str | None]) -> pa.Array:
    try:
        return pa.array(values, pa.string())
    except UnicodeEncodeError:  # JSON can spell half of a surrogate pair.
        encoded = [value and value.encode(errors="surrogatepass") for value in values]
        return pa.array(
            [
                value.decode(errors="replace") if isinstance(value, bytes) else value
                for value in encoded
            ],
            pa.string(),
        )


@cache
def _known_columns() -> frozenset[str]:
    roles = macro_value("input_roles").values()
    return frozenset(name for role in roles for names in role["columns"].values() for name in names)
