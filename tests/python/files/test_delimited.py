import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lanewatch.errors import LanewatchError
from lanewatch.files.delimited import open_rows
from support.projects import write

NAMES = ["lane", "at", "state"]
CLEAN = "lane,at,note\ncafé,1,\nskill,2,x\n"


def read(folder, content, expected=NAMES):
    with open_rows(write(folder / "events.csv", content), expected) as (header, rows):
        return header, list(rows)


@pytest.mark.parametrize("expected", [NAMES, []], ids=["by name", "by shape"])
@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.replace(",", delimiter) for delimiter in (";", "\t", "|", ", ")),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "sep=:\n" + CLEAN.replace(",", ":"),
        "Events, by lane\n\n" + CLEAN.replace(",", ";"),
        "Events,,\n,,\n" + CLEAN,
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n\n , ,\n"),
        CLEAN.replace("lane,", " lane\xa0,"),
        CLEAN.replace("1,\n", "1\n"),
        CLEAN.replace("skill", "Lane,At,Note\nskill"),
        CLEAN.replace("é", "e\u0301"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        f"```csv\n{CLEAN}```\n",
        CLEAN + "\0" * 20,
    ],
)
def test_every_saved_form_gives_the_same_rows(tmp_path, content, expected):
    rows = [["café", "1", None], ["skill", "2", "x"]]
    assert read(tmp_path, content, expected) == (["lane", "at", "note"], rows)


def test_one_column_below_a_title(tmp_path):
    assert read(tmp_path, "Dead ones\nLane\na;b\n") == (["Lane"], [["a;b"]])


def test_a_value_that_equals_a_name_is_no_header(tmp_path):
    assert read(tmp_path, "ts,what\n1,state\n") == (["ts", "what"], [["1", "state"]])


def test_an_unnamed_column_with_values_is_kept(tmp_path):
    header, rows = read(tmp_path, ",lane,at,\n0,a,1,x\n")
    assert (header, rows) == (["column_1", "lane", "at", "column_4"], [["0", "a", "1", "x"]])


def test_long_fields_and_nul_bytes_pass_through(tmp_path):
    long = "x\n" * 200_000
    assert read(tmp_path, f'lane,at\n"{long}",a\0b\n')[1] == [[long, "a\0b"]]


def test_an_empty_file_has_no_header(tmp_path):
    assert read(tmp_path, "") == ([], [])


@pytest.mark.parametrize(
    ("row", "cause"), [("a,1,private", "3 cells"), ('a,"private\nb,2', "never closes")]
)
def test_a_broken_row_is_named_by_line_and_never_quoted(tmp_path, row, cause):
    with pytest.raises(LanewatchError, match=rf"events\.csv, line 4: .*{cause}") as error:
        read(tmp_path, f'lane,at\n"two\nlines",1\n{row}\n')
    assert "private" not in str(error.value)


@settings(derandomize=True, deadline=None, database=None)
@given(
    rows=st.lists(st.lists(st.text('é,;|\t"\nx').map("x{}".format), min_size=3, max_size=3)),
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-16", "cp1252"]),
)
def test_what_a_csv_writer_saves_is_read_back(tmp_path_factory, rows, delimiter, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([NAMES, *rows])
    assert read(tmp_path_factory.mktemp("csv"), text.getvalue().encode(encoding)) == (NAMES, rows)
