"""What staging makes of a store as it really comes, and what the findings say of it."""

import pytest
import yaml

from support.loading import write_store
from support.projects import init, write
from support.replay import ProjectReplay

AT = "2026-08-29 10:00:00"
EVENTS = [
    {"turn_id": 1, "at": AT, "lane": "pasted\xa0", "chars": "1,200"},
    {"turn_id": 1, "at": "Sat, 29 Aug 2026 10:00:00 GMT", "lane": "=1+1", "chars": "12 KB"},
    {"turn_id": 1, "at": AT, "lane": "my notes.pdf", "chars": "1 200 000"},
]
ATTEMPTS = {
    "retried": [("failed", "09:00", None), ("done", "10:00", None)],
    "broke": [("done", "09:00", None), ("failed", "10:00", None)],
    "tied": [("failed", "09:00", None), ("done", "09:00", None)],
    "undated": [("failed", None, None), ("done", "10:00", None)],
    "two spans": [("failed", "09:00", 4), ("done", "10:00", 8)],
    "after the clock": [("failed", "09:00", None), ("done", "23:00", None)],
}


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    root = tmp_path_factory.mktemp("reading")
    queue = [
        {"save_id": save, "state": state, "created_at": at and f"2026-08-29 {at}", "span_end": span}
        for save, attempts in ATTEMPTS.items()
        for state, at, span in reversed(attempts)
    ]
    tables = {
        "events": EVENTS,
        "receipts": [{"at": AT, "turn_id": 1, "lanes": '["pasted\\t", "=1+1", "my notes.pdf"]'}],
        "saves": [{"id": save, "saved_at": AT, "source": "https://SECRET"} for save in ATTEMPTS],
        "memories": [{"created_at": "Sat 29 SECRET 2026", "save_id": "retried"}],
        "extractions": queue,
    }
    store = write_store(root / "store", "csv", tables)
    lanes = write(root / "lanes.txt", "pasted\n=1+1\nmy\xa0notes.pdf\n")
    project = init(root / "audit", "--store", store, "--lanes", lanes).root
    config = yaml.safe_load((project / "dbt_project.yml").read_text(encoding="utf-8"))
    inputs = config["vars"]["lanewatch_inputs"]
    inputs["extractions"]["latest_attempt"] = True
    marts = ProjectReplay(project, {"as_of": "2026-08-29T12:00:00", "inputs": inputs})
    marts.con.execute("set search_path = 'working.main_lanewatch,working.main_lanewatch_staging'")
    return marts


def test_a_name_is_one_in_the_registry_the_log_and_the_receipt(marts):
    assert dict(marts.rows("select lane, status from lane_liveness")) == dict.fromkeys(
        ["pasted", "=1+1", "my notes.pdf"], "live"
    )
    assert marts.rows("select status from turn_reconciliation") == [("match",)]
    assert marts.rows("select subject from findings where severity = 'error'") == []


def test_a_formula_stays_text_in_its_seed(marts):
    assert "\n'=1+1," in (marts.project / "seeds" / "lanes.csv").read_text(encoding="utf-8")


def test_a_size_may_separate_its_thousands(marts):
    sizes = marts.rows("select placed_chars, is_unsized from int_lanewatch__lane_uses order by 1")
    assert sizes == [(0, True), (1_200, False), (1_200_000, False)]


def test_an_unreadable_value_is_told_by_its_column_shape_and_fix(marts):
    told = dict(marts.rows("select subject, message from findings where rule = 'unreadable_rows'"))
    assert told.keys() == {"events", "saves", "memories"}
    assert 'events.chars holds a value of the shape "## a"' in told["events"]
    assert 'memories.created_at holds a value of the shape "a ## a ####"' in told["memories"]
    assert "lanewatch_time_format" in told["memories"]
    assert "saves.source holds what is no name" in told["saves"]
    assert "SECRET" not in str(marts.rows("select * from findings"))


def test_only_a_later_attempt_at_the_same_span_replaces_an_earlier_one(marts):
    standing = "select save_id, list(progress order by progress) from stg_lanewatch__extractions"
    assert dict(marts.rows(f"{standing} group by save_id")) == {
        "retried": ["done"],
        "broke": ["failed"],
        "after the clock": ["failed"],
        **{save: ["done", "failed"] for save in ("tied", "undated", "two spans")},
    }
