"""Text as a time of UTC.

Three readers are tried in turn: `lanewatch_time_format`, the SQL that also reads a warehouse's
times, and dateutil. The last is given each hour once, and its minutes and seconds are added in SQL.
"""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pytz
from dateutil import parser

from lanewatch.errors import LanewatchError
from lanewatch.inputs.load.names import normal_name
from lanewatch.inputs.stores.sql import literal

_CLOCK = literal(r"((?:^|[^\d:+-])\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?(\D|$)")
_HOURS = rf"""
    select
        regexp_replace(regexp_replace("at", ' m=[+-][\d.]+$', ''), {_CLOCK}, '\1:00\4') as hour,
        to_microseconds(cast(
            6e7 * coalesce(try_cast(clock.minute as double), 0)
            + 1e6 * coalesce(try_cast(replace(clock.second, ',', '.') as double), 0)
        as bigint)) as rest
    from (
        select *, regexp_extract("at", {_CLOCK}, ['hour', 'minute', 'second']) as clock from texts
    )
"""
_MAX_LENGTH = 100
_NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?([eE][-+]?\d+)?")
_NUMERIC_DATE = re.compile(r"(?<![\d:.])(\d{1,4})[-/.] ?(\d\d?)[-/.] ?(\d{1,4})(?!\d)")
# What JavaScript, Java and Go put around an offset. dateutil would take GMT+2 for two hours west.
_ZONE_LABELS = re.compile(
    r"\s*[(\[][^()\[\]]*[)\]]$|(?:GMT|UTC)(?=[+-]\d)|(?<= [+-]\d{4}) (?:[A-Z]+|[+-]\d+)$"
)
# Abbreviations with one meaning. CST, BST and IST have several.
_ZONE_HOURS = {
    "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "KST": 9,
}  # fmt: skip
_SERIAL_ZERO = datetime(1899, 12, 30)
_SERIAL_DAYS = range(36_526, 73_051)  # The years 2000 to 2099, as spreadsheets count days.


class Times:
    def __init__(self, con: duckdb.DuckDBPyConnection, settings: Mapping[str, Any]) -> None:
        self._con = con
        self._zone = pytz.timezone(settings["time_zone"])
        self._order = settings["date_order"]
        self._sql = settings["sql"]
        if pattern := settings["time_format"]:
            self._sql = f"coalesce({self._by_format(pattern)}, {self._sql})"
        self._offsets = {name: hours * 3600 for name, hours in _ZONE_HOURS.items()}
        for month in (1, 7):
            local = self._zone.localize(datetime(datetime.now(UTC).year, month, 1))
            self._offsets[local.strftime("%Z")] = int(
                (local.utcoffset() or timedelta()).total_seconds()
            )

    def read(self, texts: pa.ChunkedArray) -> pa.ChunkedArray:
        """The time of each text, or null."""
        if texts.null_count == len(texts):
            return pa.chunked_array([pa.nulls(len(texts), pa.timestamp("us"))])
        times = self._query(f"select cast({self._sql} as timestamp) from texts", at=texts)[0]
        if times.null_count == texts.null_count:
            return times
        parts = self._query(_HOURS, at=pc.if_else(pc.is_null(times), texts, None))
        hours = pc.unique(parts["hour"]).drop_null()
        parsed = pa.array(map(self._parse, hours.to_pylist()), pa.timestamp("us"))
        starts = parsed.take(pc.index_in(parts["hour"], hours))
        others = self._query("select start + rest from texts", start=starts, rest=parts["rest"])[0]
        return pc.coalesce(times, others)

    def _query(self, sql: str, **columns: pa.ChunkedArray) -> pa.Table:
        return self._con.register("texts", pa.table(columns)).sql(sql).to_arrow_table()

    def _by_format(self, pattern: str) -> str:
        time = f'try_strptime("at", {literal(pattern)})'
        try:
            self._con.execute(f"select {time} from (select '1' as \"at\")").fetchall()
        except duckdb.Error as error:
            raise LanewatchError(
                f"lanewatch_time_format cannot be used: {error}\n"
                "Write it with strptime's codes, as in %d.%m.%Y %H:%M."
            ) from None
        if "%z" not in pattern.lower():
            time = f"timezone({literal(str(self._zone))}, {time})"
        # strptime also takes the words infinity and epoch.
        return f"""case when regexp_matches("at", '[0-9]') then timezone('UTC', {time}) end"""

    def _parse(self, text: str) -> datetime | None:
        if len(text) > _MAX_LENGTH:
            return None
        text = normal_name(text)
        try:
            time = _from_serial(text) if _NUMBER.fullmatch(text) else self._from_words(text)
            return (time if time.tzinfo else self._zone.localize(time)).astimezone(UTC)
        except (ValueError, ArithmeticError, LookupError):
            return None

    def _from_words(self, text: str) -> datetime:
        """dateutil would fill in what is absent, and swap a day and a month to make them fit."""
        text = _ZONE_LABELS.sub("", text)
        numeric = _NUMERIC_DATE.search(text)
        leading = self._leading_field(*numeric.groups()) if numeric else None
        parse = partial(parser.parse, text, dayfirst=leading == "day", tzinfos=self._offset)
        time: datetime = parse(default=datetime(2000, 1, 1))
        if time != parse(default=datetime(2004, 3, 3)):
            raise ValueError("a part of the date is absent")
        if numeric and leading:
            second = time.day if leading == "month" else time.month
            if (getattr(time, leading), second) != (int(numeric[1]), int(numeric[2])):
                raise ValueError("the date is in another order")
        return time

    def _leading_field(self, first: str, second: str, third: str) -> str:
        if len(first) == 4:
            return "year"
        if self._order:
            return "day" if self._order == "dmy" else "month"
        if int(second) > 12:
            return "month"
        if len(third) == 4 and (int(first) > 12 or int(first) == int(second)):
            return "day"
        raise ValueError("only lanewatch_date_order can settle it")

    def _offset(self, name: str | None, seconds: int | None) -> int | None:
        return self._offsets[name] if name and seconds is None else seconds


def _from_serial(text: str) -> datetime:
    days = float(text.replace(",", "."))
    if int(days) not in _SERIAL_DAYS:
        raise ValueError("the number is no day")
    return _SERIAL_ZERO + timedelta(seconds=round(days * 86_400))
