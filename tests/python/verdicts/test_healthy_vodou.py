"""A healthy Vodou install is green on its first build, and a broken one is not."""

import pytest

from support.healthy_vodou import CONSOLE, REGISTRIES, SOURCE, STRAY_SOURCE, write_install
from support.planted.world import NOW
from support.projects import init, write
from support.replay import ProjectReplay

FILES = SOURCE | STRAY_SOURCE | REGISTRIES


def audited(root, files, **options):
    project = init(root / "audit", "--vodou", write_install(root / "install", files, **options))
    return ProjectReplay(project.root, {"as_of": str(NOW)})


def test_a_healthy_install_has_no_open_finding(tmp_path):
    marts = audited(tmp_path, FILES)
    assert marts.raised("error") | marts.raised("warn") | marts.raised("info") == set()
    turns = marts.rows("""
        select distinct coalesce(reason, status) from turn_reconciliation
        where turn_id in ('turn-5', 'turn-35')
    """)
    assert turns == [("other_stacks_receipt",)]


def test_the_same_kinds_of_fault_are_found_elsewhere_in_it(tmp_path):
    faults = {"scripts/new.sh": "LANE=fresh\nnohup ./serve &\n", "start.sh": "nohup ./serve &\n"}
    marts = audited(tmp_path, FILES | faults, outage_turns=40)
    found = marts.rows("select rule, subject from findings where not is_waived")
    assert set(found) == {
        ("undeclared_lane", "fresh"),
        ("launcher_in_no_stack", "scripts/new.sh"),
        ("launcher_silent", "start.sh"),
        ("lane_went_empty", "web/memory"),
    }


@pytest.mark.parametrize(
    ("environment", "line", "expected"),
    [
        (None, "# GATEWAY_DB_PATH=old.db\nGATEWAY_DB_PATH=\nOTHER=x", f"{CONSOLE}/gateway.db"),
        (None, "GATEWAY_DB_PATH=data/my chats.db # moved\r\n", "data/my chats.db"),
        (None, 'GATEWAY_DB_PATH=old.db\nexport GATEWAY_DB_PATH="a #1.db"', "a #1.db"),
        ("given.db", "GATEWAY_DB_PATH=old.db", "given.db"),
    ],
)
def test_the_gateway_store_can_be_moved(tmp_path, monkeypatch, environment, line, expected):
    root = tmp_path / "install"
    (root / CONSOLE).mkdir(parents=True)
    write(root / ".env", line)
    monkeypatch.delenv("GATEWAY_DB_PATH", raising=False)
    if environment:
        monkeypatch.setenv("GATEWAY_DB_PATH", str(root / environment))
    stores = init(tmp_path / "audit", "--vodou", root).vars["lanewatch_stores"]
    assert stores["gateway"]["path"] == str(root / expected)
