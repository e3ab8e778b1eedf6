"""Each verdict on a seed is held against what dbt's own reader does with it."""

import pytest
from dbt_common.clients.agate_helper import from_csv

from lanewatch.errors import LanewatchError
from lanewatch.files.seed_form import form_fault, mended
from lanewatch.files.seeds import read_seed, write_seed
from support.projects import write

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

CLEAN = "stack,lane\ncafé,007\n"
MEANT = [{"stack": "café", "lane": "007"}]


def dbt_reads_as_meant(path):
    try:
        table = from_csv(path, text_columns=["stack", "lane"])
    except (ValueError, StopIteration):
        return False
    keys = [name.strip().lower() for name in table.column_names]
    rows = [
        {key: str(cell).strip(" ") for key, cell in zip(keys, row, strict=True) if cell is not None}
        for row in table.rows
    ]
    return [row for row in rows if row] == MEANT


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("stack", " Stack "),
        CLEAN.replace("007", " 007 "),
    ],
)
def test_a_form_that_dbt_takes_is_no_fault(tmp_path, content):
    path = write(tmp_path / "seed.csv", content)
    assert dbt_reads_as_meant(path)
    assert form_fault(path, "required_lanes") is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.encode("utf-16"), "UTF-8"),
        (CLEAN.encode("cp1252"), "UTF-8"),
        (CLEAN.replace(",", ";"), "separated by ';'"),
        ("Required,\n" + CLEAN, "first line"),
        ("\n" + CLEAN, "first line"),
        ("sep=,\n" + CLEAN, "first line"),
        (CLEAN.replace("007", "007,,"), "more cells"),
        (CLEAN + "stack,lane\n", "repeated header"),
        (CLEAN + "\0\0", "NUL"),
        (CLEAN.replace("é", "e\u0301"), "accents"),
        (CLEAN.replace("lane", "Lane"), "'Lane' is not 'lane'"),
    ],
)
def test_a_form_that_dbt_misreads_is_named_and_mended(tmp_path, content, cause):
    path = write(tmp_path / "seed.csv", content)
    assert not dbt_reads_as_meant(path)
    assert cause in form_fault(path, "required_lanes")
    assert read_seed(path, "required_lanes") == MEANT
    assert mended(path, "required_lanes") == CLEAN.encode()


def test_an_empty_file_is_mended_to_its_header(tmp_path):
    path = write(tmp_path / "seed.csv", "")
    assert "empty" in form_fault(path, "required_lanes")
    assert mended(path, "required_lanes") == b"stack,lane\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [("stack\nweb\n", "no column named lane"), ("stack,lane,Lane\n", "two columns named lane")],
)
def test_what_only_a_person_can_mend_is_an_error(tmp_path, content, cause):
    with pytest.raises(LanewatchError, match=cause):
        form_fault(write(tmp_path / "seed.csv", content), "required_lanes")


def test_awkward_names_survive_a_seed(tmp_path):
    rows = [{"stack": 'a,"b"\nc', "lane": "{{ x }}; y"}]
    write_seed(path := tmp_path / "seed.csv", ["stack", "lane"], rows)
    assert form_fault(path, "required_lanes") is None
    assert read_seed(path, "required_lanes") == rows
    assert [dict(row) for row in from_csv(path, ["stack", "lane"]).rows] == rows
