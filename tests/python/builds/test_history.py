"""One project, night after night."""

import duckdb

from support.builds import build
from support.installs import audit_of, demo_install, execute, replace_in

STRAY = """
    insert into turn_events (turn_id, seq, at, kind, lane, chars, source)
    values ('t', 1, '2026-08-30 11:00:00', 'inject', 'stray', 5, 'capture')
"""
NO_TESTS = ("build", "--exclude-resource-type=test")
OPEN = """
    select rule, subject from finding_history
    where is_open and severity = 'error' and subject <> 'hook_memory'  -- which init waives
    order by 1
"""


def test_findings_open_stay_and_clear(tmp_path):
    stores = demo_install(tmp_path / "agent")
    project = audit_of(tmp_path / "agent", tmp_path / "audit")
    stray = [("undeclared_lane", "stray")]
    launcher = [("launcher_in_no_stack", "extra.sh")]
    assert build(project, *NO_TESTS).rows(OPEN) == []

    execute(stores.core, STRAY)
    execute(stores.core, STRAY.replace("'t'", "'u'").replace("stray", "doc_attach"))
    (tmp_path / "agent" / "extra.sh").write_text("nohup ./server &\n")
    opened = build(project)
    assert opened.rows(OPEN) == launcher + stray
    assert opened.output.index("undeclared_lane stray") < opened.output.index("Lanes   ")
    assert "doc_attach: unexercised -> live" in opened.output

    # A failed build changes nothing, not even the published file.
    published = (project / "output" / "lanewatch.duckdb").read_bytes()
    sound = stores.memory.read_bytes()
    stores.memory.write_bytes(b"garbage" * 1000)
    assert build(project).status == 1
    assert (project / "output" / "lanewatch.duckdb").read_bytes() == published
    stores.memory.write_bytes(sound)

    # With the store gone, the source alone checks the rule, and clears nothing.
    away = stores.core.rename(stores.core.with_name("away.db"))
    assert build(project, *NO_TESTS).rows(OPEN) == [*launcher, ("no_evidence", "core"), *stray]
    away.rename(stores.core)

    # The store forgets the stray lane, but the mirror does not. The launcher is not checked.
    execute(stores.core, "delete from turn_events where lane = 'stray'")
    replace_in(project / "dbt_project.yml", "trees:\n    - ", "trees: []\n    # ")
    refreshed = build(project, *NO_TESTS, "--full-refresh")
    assert refreshed.rows(OPEN) == launcher + stray
    assert not refreshed.rows("from findings where rule = 'launcher_in_no_stack'")

    (project / "seeds" / "retired_lanes.csv").write_text("Lane , retired_on\nstray,2026-08-30\n")
    cleared = build(project)
    assert cleared.status == 0
    assert cleared.rows(OPEN) == launcher
    assert "Cleared  undeclared_lane stray" in cleared.output
    assert cleared.rows(
        "select opened_in_build, cleared_in_build from finding_history where subject = 'stray'"
    ) == [(2, 5)]
    assert cleared.rows("select build_number, error_count from build_history order by 1") == [
        (1, 0),
        (2, 2),
        (3, 2),
        (4, 1),
        (5, 0),
    ]
    assert cleared.rows(
        "select previous_status, status, build_number from status_changes"
        " where lane = 'stray' and status = 'retired'"
    ) == [("undeclared", "retired", 5)]

    # State from a newer release is refused, and left as it is.
    working = project / "state" / "working.duckdb"
    with duckdb.connect(working) as con:
        con.execute("insert into main_lanewatch_kept.lanewatch_state_format values (99)")
    before = working.read_bytes()
    refused = build(project)
    assert refused.status != 0
    assert "has format 99, from a newer lanewatch" in refused.output
    assert working.read_bytes() == before
