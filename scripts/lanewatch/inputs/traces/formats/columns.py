"""A row of a vendor's table, whether it came as JSON, as CSV, as Parquet or through pandas."""

import ast
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any
from warnings import catch_warnings

from lanewatch.files.follow import RecordError
from lanewatch.inputs.traces.spans import Json, nanoseconds
from lanewatch.inputs.traces.values import decoded

_NULLS = (None, "", "None", "null", "NULL", "\\N", "NaT", "nan")
_NUMBER = re.compile(r"(\d+)(?:\.(\d*))?")


class Row:
    """`row["traceid"]` is the column `trace_id`, `traceId` or `TraceId`, and None if empty."""

    def __init__(self, record: Json) -> None:
        self._record, self._names = record, _names(tuple(record))

    def __contains__(self, column: str) -> bool:
        return column in self._names

    def __getitem__(self, column: str) -> Any:
        value = self.content(column)
        return None if value in _NULLS or value != value else value  # NaN is unlike itself.

    def content(self, column: str) -> Any:
        """As it is written, since a tool may well answer `None`."""
        return self._record[self._names[column]] if column in self._names else None

    def mapping(self, column: str) -> Json:
        return mapping(self[column])

    def array(self, column: str) -> list[Any]:
        return value if isinstance(value := _structured(self[column]), list) else []

    def time(self, column: str) -> int:
        """In nanoseconds. A number's size tells its unit, for any date from 1974 on."""
        if not (found := _NUMBER.fullmatch(str(value := self[column]))):
            try:
                return nanoseconds(value)
            except ValueError:
                problem = "holds a time that is not in ISO 8601, as after a spreadsheet saved it"
                raise RecordError(problem) from None
        whole = int(found[1])
        places = next((n for n in (9, 6, 3) if whole < 10 ** (20 - n)), 0)
        return int(found[1] + (found[2] or "").ljust(places, "0")[:places])


def mapping(value: Any) -> Json:
    """An object, or the text of one. Anything else is empty."""
    return value if isinstance(value := _structured(value), dict) else {}


def present(values: Json) -> Json:
    return {key: value for key, value in values.items() if value not in (None, "", [], {})}


def _structured(value: Any) -> Any:
    """ClickHouse and pandas write a map or an array into a cell as Python would print it.

    In TSV, ClickHouse escapes JSON once more, as Python would inside quotes.
    """
    if isinstance(value := decoded(value), str) and value[:1] + value[-1:] in ("{}", "[]"):
        is_escaped_json = value.lstrip("[").startswith('{"')
        with suppress(ValueError, SyntaxError, MemoryError), catch_warnings(action="ignore"):
            return decoded(ast.literal_eval(f"'{value}'" if is_escaped_json else value))
    return value


@lru_cache(maxsize=256)
def _names(written: tuple[str, ...]) -> dict[str, str]:
    """The first of two alike is the vendor's. A user's scores are added after it."""
    return {re.sub(r"[\W_]", "", name.lower()): name for name in reversed(written)}
