"""`lanewatch diff`: the whole command once, and its parts."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import duckdb
import pytest

from lanewatch.build import diff
from lanewatch.cli import main
from lanewatch.errors import LanewatchError
from lanewatch.present import changes
from support.published import HOSTILE

DATA = Path(__file__).with_name("data")
STACKS = [{"stack": "web", "turns_before": 12, "turns_after": 10}]


def test_it_finds_the_regression_in_each_stack(tmp_path, capsys):
    stores = [str(DATA / f"{side}.jsonl.gz") for side in diff.SIDES]
    assert main(["diff", *stores, "--format=json", f"--markdown={tmp_path / 'pr.md'}"]) == 1
    rows = json.loads(capsys.readouterr().out)
    assert {row["subject"]: row["measure"] for row in rows if row["is_regression"]} == {
        "drop/memory:customer": "dropped_calls",
        "empty/memory:customer": "empty_rows",
        "errtext/tool:lookup_order": "error_text_calls",
        "nofetch/memory:customer": "turns_without_lane",
        "notool/tool:lookup_order": "turns_without_offer",
        "top1/memory:customer": "partial_calls",
    }
    markdown = (tmp_path / "pr.md").read_text(encoding="utf-8")
    assert "**6 lanes got worse.**" in markdown
    assert "| Results that were dropped | 0 of 12 | 12 of 12 |" in markdown


def test_runs_of_any_dates_and_with_the_same_ids_follow_each_other(tmp_path):
    for side, year in (("before", 2090), ("after", 1999)):
        (tmp_path / side / "events").mkdir(parents=True)
        duckdb.sql(f"""
            select n as id, 't' || n as turn_id, 'recall' as lane,
                timestamptz '{year}-01-01 00:00Z' + to_hours(n * 24 * 20) as "at"
            from range(3) as numbers (n)
        """).write_parquet(str(tmp_path / side / "events" / "log.parquet"))
    days = diff.join_sides([tmp_path / side for side in diff.SIDES], tmp_path / "both")
    rows = duckdb.read_parquet(str(tmp_path / "both" / "events" / "*")).order('"at"').fetchall()
    assert [(turn, version) for turn, _, _, version in rows] == [
        *((f"before-t{n}", "before") for n in range(3)),
        *((f"t{n}", "after") for n in range(3)),
    ]
    now = datetime.now(UTC)
    assert now - timedelta(days) < rows[0][2] < rows[-1][2] < now - timedelta(hours=23)


def test_runs_that_share_no_stack_are_refused():
    stacks = [
        {"stack": "main", "turns_before": 12, "turns_after": 0},
        {"stack": "pr", "turns_before": 0, "turns_after": 12},
    ]
    with pytest.raises(LanewatchError, match="old has main, and new has pr"):
        diff.require_shared_stack([Path("old"), Path("new")], stacks)
    said = changes.table(diff.Comparison([], stacks + STACKS, {"new/a.gz is cut off.": True}))
    assert "new/a.gz is cut off." in said
    assert "No lane got worse.\nCompared 1 stack: 12 turns before, and 10 after." in said
    assert "ran only before: main." in said
    assert "ran only after: pr." in said


@pytest.mark.parametrize(("is_whole_file", "status"), [(True, 2), (False, 0)])
def test_a_file_that_cannot_be_read_fails_and_a_stray_line_does_not(
    monkeypatch, is_whole_file, status
):
    comparison = diff.Comparison([], STACKS, {"A problem.": is_whole_file})
    monkeypatch.setattr(diff, "compare", lambda _: comparison)
    assert main(["diff", "old", "new"]) == status


@pytest.mark.parametrize("form", ["table", "markdown", "github"])
def test_a_name_stays_text(form):
    row = {
        "subject": HOSTILE, "change": "worse", "label": "Size", "unit": "chars",
        "value_before": 900, "value_after": 9, "example_turn_id": HOSTILE,
    }  # fmt: skip
    alone = {"stack": HOSTILE, "turns_before": 1, "turns_after": 0}
    said = changes.FORMATS[form](diff.Comparison([row], [*STACKS, alone], {}))
    commands = [line for line in said.splitlines() if line.lstrip().startswith("::")]
    assert len(commands) == (form == "github")
    assert "##[" not in said
    assert "\x1b" not in said
    assert form != "markdown" or not any(live in said for live in (" <img", "@team", "https://"))
