"""One small project meets a torn store, a retry, a damaged state and a look back, in that order."""

import shutil

import duckdb

from lanewatch.cli import main
from support.builds import Build, build, dbt_command
from support.in_process import invoke
from support.projects import write

STORE = {
    "events": "turn_id,at,lane\n1,2026-09-10,recall\n2,2026-09-28,a*\n2,2026-09-28,ab\n",
    "saves": "id,saved_at\n1,2026-09-30 18:00\n2,2026-09-30 18:00\n",
    "extractions": "save_id,state\n1,failed\n2,pending\n",
    "memories": "created_at,save_id\n2026-09-01,0\n",
}
WAIVERS = """rule,subject,is_exact,expires_on
undeclared_lane,a*,true
undeclared_lane,x\u202ey,,2020-01-01
"""
CLOCK = {"as_of": "2026-10-01T00:00:00"}
HISTORY = "select * exclude (opened_at) from finding_history order by all"


def test_nothing_is_lost_and_nothing_is_told_twice(tmp_path, capsys, monkeypatch):
    for table, content in STORE.items():
        write(tmp_path / "store" / f"{table}.csv", content)
    lanes = write(tmp_path / "lanes.txt", "recall\n")
    project = tmp_path / "audit"
    options = [str(project), f"--store={tmp_path / 'store'}", f"--lanes={lanes}"]
    assert main(["init", *options]) == 0
    write(project / "seeds" / "waivers.csv", WAIVERS)

    events = write(tmp_path / "store" / "events.csv", b"PK\x03\x04")
    with monkeypatch.context() as shell:  # It is set up for some other dbt project.
        shell.setenv("DBT_TARGET", "prod")
        shell.setenv("DBT_ENGINE_EXCLUDE_RESOURCE_TYPES", "model")
        assert main(["audit", *options, "--as-of=2026-10-01"]) == 1
    said = capsys.readouterr().err.splitlines()
    assert "nothing was published" in said[0]
    assert said[2].startswith(f"  {events}")

    write(events, STORE["events"])
    status, output = invoke(dbt_command(project, "retry")[1:], tmp_path)
    retried = Build(project, status, output, {})
    for line in (
        "Saves    1 extraction_failed, 1 not_read_yet",
        "Newest   events 3 days ago, memories 30 days ago, saves 6 hours ago",
        "more need what is not configured: ",
        "- ab: ab is in no registry",
        r"The waiver undeclared_lane/x\u202ey expired",
    ):
        assert line in retried.output
    assert "Turns   " not in retried.output
    assert "- a*" not in retried.output
    history = retried.rows(HISTORY)

    damage(project / "state" / "working.duckdb", "lanewatch_journal")
    damaged = build(project, variables=CLOCK)
    assert damaged.status != 0
    assert "is damaged" in damaged.output

    shutil.rmtree(project / "state")
    with duckdb.connect(project / "output" / "lanewatch.duckdb") as marts:
        marts.execute("update build_history set as_of = '2026-10-02'")  # Cheaper than a new parse.
    (tmp_path / "store" / "extractions.csv").write_text("save_id,state\n1,done\n")
    look_back = build(project, "build", "--exclude-resource-type=test", variables=CLOCK)
    assert "lacked the history of 1 build" in look_back.output
    assert "This is a look back" in look_back.output
    assert look_back.rows("from findings where rule = 'extraction_failed'") == []
    assert look_back.rows(HISTORY) == history
    with duckdb.connect(project / "state" / "working.duckdb") as con:
        kept = con.sql("select distinct build_number from main_lanewatch_kept.lanewatch_journal")
        assert kept.fetchall() == [(1,)]


def damage(database, table):
    """Overwrite a few bytes in each block of the table."""
    with duckdb.connect(database) as con:
        con.execute("checkpoint")
        blocks = con.sql(f"from pragma_storage_info('main_lanewatch_kept.{table}')")
        numbers = blocks.filter("block_id >= 0").select("block_id").fetchall()
    with database.open("r+b") as file:
        for (number,) in numbers:
            file.seek(3 * 4096 + number * 256 * 1024 + 100)
            file.write(b"DAMAGED!")
