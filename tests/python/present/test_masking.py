"""A mail address is masked in all that is printed, and what was printed can be typed again."""

import re

import pytest

from lanewatch.cli.findings import FORMATS
from lanewatch.marts.masking import masked
from lanewatch.present.marts import read_marts
from lanewatch.project.config import Project
from support.projects import write
from support.published import BAD_NIGHT, lanewatch, report

ANNA, BEN = "anna.k+1@example.invalid", "bén@mail.example.invalid"
ADDRESSES = f"""
    update findings set subject = 'user={ANNA}', message = 'Only for {ANNA}.'
    where rule = 'lane_failing';
    update findings set subject = 'user={BEN}' where rule = 'undeclared_lane';
    update capture_outcomes set save_id = 'run=1&user={ANNA}'
    where save_id = (select min(save_id) from capture_outcomes);
"""


@pytest.fixture
def project(publish):
    folder = publish(BAD_NIGHT, ADDRESSES)
    write(folder / "seeds" / "waivers.csv", "rule,subject,reason,expires_on\n")
    return folder


@pytest.mark.parametrize("text", [ANNA, BEN, "a%40example.invalid", "张三@example.invalid"])
def test_an_address_has_one_mask_wherever_it_stands(text):
    assert re.fullmatch("mail-[0-9a-f]{10}", masked(text))
    for around in ("web/{}", "id={}&run=1", '{{"user":"{}"}}', "For {}.", "“{}”, '{}'"):
        assert masked(around.format(text, text)) == around.format(masked(text), masked(text))
    assert masked(text) != masked(f"x{text}")


@pytest.mark.parametrize("text", ["@scope/agent@1.2.3", "claude-3@20240229", "@team", "40%40"])
def test_other_text_with_an_at_sign_stays(text):
    assert masked(text) == text


def test_no_format_nor_the_report_shows_an_address(project):
    pages = [lanewatch(project, "findings", "--format", name).out for name in FORMATS]
    for page in (*pages, report(project).read_text(encoding="utf-8")):
        assert "example.invalid" not in page
        assert masked(ANNA)[5:] in page
        assert masked(BEN)[5:] in page


@pytest.mark.parametrize("typed", [ANNA, masked(ANNA)])
def test_explain_and_waive_take_an_id_as_it_is_stored_or_printed(project, typed):
    explained = lanewatch(project, "explain", "save", f"run=1&user={typed}")
    assert f"Save run=1&user={masked(ANNA)}: " in explained.out
    missed = lanewatch(project, "explain", "save", "run=1&user=")
    assert f"Did you mean run=1&user={masked(ANNA)}?" in missed.err
    waived = lanewatch(project, "waive", "lane_failing", f"user={typed}", "--reason", "Known.")
    assert f"It covers 1 finding: user={masked(ANNA)}." in waived.out


def test_waive_all_writes_no_address_into_the_project(project):
    assert lanewatch(project, "waive", "--all", "--reason", "Known.").status == 0
    seed = (project / "seeds" / "waivers.csv").read_text(encoding="utf-8")
    assert "example.invalid" not in seed
    assert f"user={masked(BEN)}" in seed


def test_an_owner_is_shown_as_declared(publish):
    owned = f"""
        alter table findings add column if not exists owner varchar;
        update findings set owner = 'Ops <ops@team.invalid>',
            message = 'Ask ops@team.invalid about {ANNA}.' where rule = 'lane_failing';
    """
    assert f"Ask ops@team.invalid about {masked(ANNA)}." in (
        lanewatch(publish(BAD_NIGHT, owned), "findings").out
    )


def test_the_view_of_turns_and_lanes_is_masked_too(publish):
    renamed = f"""
        update parts.int_lanewatch__lane_terms set lane = '{ANNA}' where lane = 'memory';
        update parts.int_lanewatch__turn_masks set turn_id = turn_id || '/{BEN}';
    """
    with read_marts(Project(publish(renamed)).published) as marts:
        rows = marts.rows("from turn_lanes")
    assert masked(ANNA) in {row["lane"] for row in rows}
    assert "example.invalid" not in str(rows)
