"""A time is read as the instant that was written, or not at all."""

from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import duckdb
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lanewatch.inputs.load.times import Times
from support.loading import ISO_TIME

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)

INSTANTS = st.integers(10**9, 4 * 10**9).map(lambda second: datetime.fromtimestamp(second, UTC))
OFFSETS = st.integers(-48, 56).map(lambda quarters: timezone(timedelta(minutes=15 * quarters)))
WITH_A_ZONE = ["%Y-%m-%d %H:%M:%S %z", "%a %b %d %Y %H:%M:%S GMT%z", "%B %d, %Y %I:%M:%S %p %z"]


@pytest.fixture(scope="module")
def read():
    with duckdb.connect() as con:

        def read(texts, order=None):
            given = {"sql": ISO_TIME, "time_zone": "UTC", "date_order": order, "time_format": None}
            times = Times(con, given).read(pa.chunked_array([texts])).to_pylist()
            return [time and time.replace(tzinfo=UTC) for time in times]

        yield read


@seeded
@given(INSTANTS, OFFSETS)
def test_an_instant_is_the_same_in_every_zone_and_spelling(read, instant, offset):
    local = instant.astimezone(offset)
    texts = [local.isoformat(), format_datetime(local), *map(local.strftime, WITH_A_ZONE)]
    assert read(texts) == [instant] * len(texts)


@seeded
@given(INSTANTS, st.sampled_from("/.-"))
def test_a_day_and_a_month_are_never_swapped(read, instant, mark):
    for order, date in {"dmy": "%d/%m/%Y", "mdy": "%m/%d/%Y"}.items():
        text = instant.strftime(f"{date.replace('/', mark)} %H:%M:%S")
        is_plain = instant.day > 12 or instant.day == instant.month
        assert read([text]) == [instant if is_plain else None]
        assert read([text], order) == [instant]


@seeded
@given(st.lists(st.text("0129:-/.+, TZe\0é", max_size=25), min_size=2, max_size=6))
def test_no_text_fails_the_load_or_changes_how_its_neighbour_is_read(read, texts):
    assert read(texts)[1:] == read(texts[1:])
