"""A JSON Lines file as a table, with a column for each key."""

import json
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from lanewatch.errors import LanewatchError
from lanewatch.files.header import column_key
from lanewatch.files.text import compose, open_text
from lanewatch.inputs.stores.text import GARBLED
from lanewatch.inputs.stores.text_table import Row, TextTable

MAX_JSON_KEYS = 1_000
_decode = json.JSONDecoder(parse_float=Decimal, strict=False).decode
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=float).encode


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
        if self._is_array() or (has_torn_lines and not spellings):
            raise LanewatchError(
                f"{self.path} is not JSON Lines: its lines are not JSON objects. "
                "Write one object to a line, as `jq -c '.[]'` does for an array."
            )
        names: dict[str, str] = {}
        for key in spellings:
            names.setdefault(column_key(key), key.encode(errors="replace").decode().strip() or "_")
        places = {folded: index for index, folded in enumerate(names)}
        self._places = {key: places[column_key(key)] for key in spellings}
        return list(names.values())

    def _is_array(self) -> bool:
        with open_text(self.path) as file:
            return file.read(100).lstrip().startswith("[")

    def _rows(self) -> Iterator[Row]:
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
