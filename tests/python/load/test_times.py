"""The spellings that only the loader reads. The planted cases have those that SQL reads."""

from datetime import datetime

import duckdb
import pyarrow as pa
import pytest

from lanewatch.errors import LanewatchError
from lanewatch.inputs.load.times import Times
from support.loading import ISO_TIME, write_store

TIME, DAY = "2026-09-23 14:05:07", "2026-09-23"


def read(texts, **settings):
    defaults = {"sql": ISO_TIME, "time_zone": "UTC", "date_order": None, "time_format": None}
    with duckdb.connect() as con:
        times = Times(con, defaults | settings).read(pa.chunked_array([list(texts)]))
    return dict(zip(texts, times.to_pylist(), strict=True))


def check(cases, **settings):
    expected = {text: time and datetime.fromisoformat(time) for text, time in cases.items()}
    assert read(cases, **settings) == expected


def test_what_ordinary_programs_write():
    check(
        {
            "2026-09-23 14:05:07,123": f"{TIME}.123",
            "Wed Sep 23 14:05:07 2026": TIME,
            "Wed Sep 23 2026 16:05:07 GMT+0200 (Central European Summer Time)": TIME,
            "Wed Sep 23 2026 07:05:07 GMT-0700": TIME,
            "Wed, 23 Sep 2026 14:05:07 GMT": TIME,
            "Wed, 23 Sep 2026 19:35:07 +0530": TIME,
            "23 Sep 2026 10:05:07 EDT": TIME,
            "9/23/2026, 2:05:07\u202fPM": TIME,
            "9/23/2026 12:05:07 AM": f"{DAY} 00:05:07",
            "23.9.2026, 14:05:07": TIME,
            "9/23/26 14:05": f"{DAY} 14:05",
            "23-Sep-26": DAY,
            "September 23, 2026 at 2:05 PM": f"{DAY} 14:05",
            "46288.586886574": TIME,
            "2026-09-23 14:05:07.25 +0000 UTC": f"{TIME}.25",
            "2026-09-23 22:05:07 +0800 CST m=+0.000012": TIME,
            "2026-09-23 11:05:07 -0300 -03": TIME,
            "0001-01-01 00:00:00 +0000 UTC": "0001-01-01",
            "20260923T163507+02:30": TIME,
            "2026-09-23t14:05:07z": TIME,
            "2026-09-23T16:05:07+02:00[Europe/Paris]": TIME,
        }
    )


def test_nothing_is_guessed():
    unreadable = [
        *("05:00.0", "Sep 23 14:05:07", "September 2026", "May", "now", "", "260923", "12"),
        *("03/04/2026, 2:05 PM", "23/09/26", "2026-23-09 14:05:07,1", "2026-02-30 10:00:00,5"),
        *("2026-09-23 14:61:07,1", "2026-09-23 14:05:61,1", "2026-09-23 14:05:07 IST", "1e999"),
        *("2026-09-23 14:05:07 +9900", "9" * 400, "0001-01-01 00:00:00 +0200 EET"),
    ]
    check(dict.fromkeys(unreadable))


def test_the_date_order_settles_a_date_and_is_never_swapped():
    cases = {"03/04/26, 2:05 PM": "2026-04-03 14:05", "2026-03-04, 2 PM": "2026-03-04 14:00"}
    check(cases | {"23/09/26": DAY, "9/23/2026, 2:05 PM": None}, date_order="dmy")


def test_the_zone_applies_where_a_time_names_none_and_lends_its_abbreviation():
    cases = ["Sep 23 2026 19:35:07", "Sep 23 2026 19:35:07 IST", "Sep 23 2026 14:05:07 UTC"]
    check(dict.fromkeys(cases, TIME), time_zone="Asia/Kolkata")


def test_an_explicit_format_comes_first():
    cases = {"26.09.23 16h05": f"{DAY} 14:05", "epoch": None, "23 Sep 2026 14:05:07 GMT": TIME}
    check(cases, time_format="%y.%m.%d %Hh%M", time_zone="Europe/Paris")
    check({"23/Sep/2026:16:05:07 +0200": TIME}, time_format="%d/%b/%Y:%H:%M:%S %z")
    with pytest.raises(LanewatchError, match="lanewatch_time_format cannot be used"):
        read(["1"], time_format="%Y %Q")


def test_a_new_setting_also_dates_the_rows_that_only_the_mirror_holds(loader):
    rows = [{"lane": "a", "at": f"0{day}/04/2026"} for day in (1, 2, 3)]
    write_store(loader.store, "csv", {"events": rows})
    assert loader.load(events={}).column("select at_utc from raw.events") == [None] * 3
    write_store(loader.store, "csv", {"events": rows[1:]})
    loader.times = {"date_order": "dmy"}
    days = loader.load(events={}).column("select at_utc::date::varchar from raw.events order by 1")
    assert days == ["2026-04-01", "2026-04-02", "2026-04-03"]
