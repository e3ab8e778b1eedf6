"""Each kind of bad input gets its own message. `build` itself refuses any traceback."""

import sqlite3
from contextlib import closing

import pytest

from lanewatch.demo.schema import create_stores
from support.builds import CHECKOUT, build, copy_checkout
from support.installs import audit_of, demo_install, execute
from support.projects import init, write
from support.replay import ProjectReplay


@pytest.fixture
def stores(tmp_path):
    return demo_install(tmp_path / "agent")


@pytest.fixture
def project(stores, tmp_path):
    return audit_of(tmp_path / "agent", tmp_path / "audit")


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"alert_days": "a week"}, 'lanewatch_alert_days is "a week", but must be a whole number'),
        ({"as_of": "2026-02-30"}, 'lanewatch_as_of is "2026-02-30", but must be a real date'),
        ({"mirror_days": 20}, "lanewatch_mirror_days is 20, but the windows reach back 35 days"),
        ({"late_days": 2}, "lanewatch_late_days is only for a warehouse"),
        ({"livenes_days": 3}, "Did you mean lanewatch_liveness_days?"),
        ({"severity": {"no_evidence": "fatal"}}, "must be error, warn or info"),
        ({"inputs": {"events": {"tabel": "x"}}}, 'inputs.events has the unknown key "tabel"'),
    ],
)
def test_a_bad_var_is_named(project, variables, message):
    refused = build(project, variables=variables)
    assert refused.status == 2
    assert message in refused.output
    assert "dbt_project.yml" in refused.output


def test_the_checkout_never_passes_the_demo_off_as_a_store(tmp_path):
    refused = build(
        copy_checkout(tmp_path / "demo"), variables={"stores": {"core": {"path": "gone.db"}}}
    )
    assert refused.status == 2
    assert "lanewatch init" in refused.output


def test_a_seed_that_dbt_cannot_read_is_named(project):
    write(project / "seeds" / "waivers.csv", "rule;subject\r\n".encode("utf-16"))
    refused = build(project)
    assert refused.status == 2
    assert "waivers.csv" in refused.output
    assert "lanewatch sync" in refused.output


def test_a_seed_that_is_not_loaded_is_not_taken_for_an_empty_one(project):
    refused = build(project, "run", "--select", "stg_lanewatch__provenance_cuts")
    assert refused.nodes("error") == {"stg_lanewatch__provenance_cuts"}
    assert "the seed provenance_cuts is not loaded. Run dbt seed" in refused.output


def test_a_missing_store_and_a_broken_registry_fail_their_rules(stores, project, tmp_path):
    stores.core.unlink()
    write(tmp_path / "agent" / "lanes.toml", "[[lane]\nname = ")
    built = build(project)
    assert built.status == 1
    assert built.nodes("fail") == {"no_evidence", "registry_out_of_sync"}
    assert f"The store core is not at {stores.core}" in built.output
    assert "lanes.toml" in built.output
    assert "line 1" in built.output
    assert not built.rows("from lane_liveness where status in ('live', 'unexercised')")
    assert not built.rows("from capture_outcomes where outcome = 'nothing'")


def test_a_locked_or_corrupt_store_stops_the_build(stores, project):
    with closing(sqlite3.connect(stores.gateway, isolation_level=None)) as agent:
        agent.executescript("pragma journal_mode = delete; begin exclusive")
        locked = build(project, own_process=True)
    write(stores.gateway, b"not a database at all" * 100)
    corrupt = build(project)

    for failed, cause in ((locked, "locked"), (corrupt, "not a")):
        assert failed.status == 1
        assert any(
            str(stores.gateway) in line and cause in line for line in failed.output.splitlines()
        )
        assert "nothing was published" in failed.output
    assert not (project / "output").exists()


def test_an_old_install_builds_and_says_cant_tell(stores, project):
    execute(stores.core, "drop table turn_events; alter table turn_receipts drop column lanes")
    execute(stores.core, "drop table extraction_queue")
    execute(stores.memory, "alter table memory_chunks drop column source_ref")
    built = ProjectReplay(project)
    assert (built.raised("error"), built.raised("warn")) == (set(), {"input_missing"})
    assert built.rows("select distinct status from turn_reconciliation") == [("cant_tell",)]
    assert built.rows("select distinct outcome, reason from capture_outcomes") == [
        ("cant_tell", "no_key")
    ]
    assert built.rows(
        "select distinct status, reason, log_rows from lane_liveness where emits <> 'none'"
    ) == [("cant_tell", "no_log", None)]
    assert built.rows(
        "select missing_columns from source_health where input in ('receipts', 'memories')"
        " order by 1"
    ) == [("lanes",), ("save_id",)]


def test_an_empty_store_fails_no_evidence(tmp_path):
    create_stores(tmp_path / "agent")
    marts = ProjectReplay(audit_of(tmp_path / "agent", tmp_path / "audit"))
    assert marts.raised("error") == {"no_evidence"}


def test_a_check_with_no_store_enforces_the_static_rules(tmp_path):
    demo = CHECKOUT / "demo"
    registries = [f"--{kind}={demo / kind}.toml" for kind in ("lanes", "stacks", "processes")]
    write(tmp_path / "more" / "new.ts", "log({ lane: 'surprise' })\n")
    trees = ["--source", demo, "--source", tmp_path / "more"]
    built = ProjectReplay(init(tmp_path / "check", *registries, *trees).root)
    assert built.raised("error") == {"undeclared_lane"}
    [(message,)] = built.rows("select message from findings where rule = 'undeclared_lane'")
    assert "surprise is in no registry, yet has 1 producer." in message
    status = dict(built.rows("select rule, status from rule_status"))
    for rule in ("no_evidence", "lane_without_producer", "launcher_silent", "stack_unknown_lane"):
        assert status[rule] == "passed"
    for rule in ("emits_mismatch", "receipt_missing", "extraction_failed"):
        assert status[rule] == "not_checked"


def test_a_check_that_saw_nothing_fails(tmp_path):
    """Each step is a pull request that would have been green."""
    lanes = write(tmp_path / "lanes.txt", "memory\n")
    code = write(tmp_path / "src" / "turn.py", 'log(lane="memory")\n')
    (tmp_path / "hooks").mkdir()
    trees = ["--source", code.parent, "--source", tmp_path / "hooks"]
    project = init(tmp_path / "check", "--lanes", lanes, *trees).root
    scan = {"trees": ["../src", "../hooks"], "optional": ["../hooks"]}

    def absences():
        query = "select rule, subject, message from findings where rule in (?, ?) order by 1, 2"
        return ProjectReplay(project, {"scan": scan}).rows(query, "no_evidence", "input_missing")

    (tmp_path / "hooks").rmdir()
    assert [row[:2] for row in absences()] == [("input_missing", "source")]

    code.rename(tmp_path / "turn.py")
    assert absences()[1] == (
        "no_evidence",
        "source",
        "No source file was scanned, and no store is configured.",
    )

    code.parent.rmdir()
    lanes.unlink()
    _, registry, source = absences()
    assert registry[:2] == ("no_evidence", "../lanes.txt")
    assert f"The source tree {code.parent} does not exist." in source[2]
