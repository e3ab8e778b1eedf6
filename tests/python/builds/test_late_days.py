"""In a warehouse, rows that come later than promised, or go, still reach the sums."""

import duckdb

from support.builds import build
from support.loading import write_store
from support.projects import warehouse_project
from support.sums import Sums

EVENTS = [{"turn_id": day, "at": f"2026-08-{day} 10:00:00", "lane": "a"} for day in range(10, 30)]


def test_only_the_days_whose_counts_changed_are_summed_anew(tmp_path):
    store = write_store(tmp_path / "warehouse.duckdb", "duckdb", {"events": EVENTS})
    settings = {"inputs": {"events": {"table": "events"}}, "late_days": 1, "as_of": "2026-08-30"}
    project = warehouse_project(tmp_path / "parent", store, **settings)

    def night(sql):
        with duckdb.connect(store) as con:
            con.execute(sql)
        built = build(project, "run", "--select", "+int_lanewatch__event_sums", own_process=True)
        assert built.status == 0, built.output

    night("select 1")
    night(
        "insert into events from events where turn_id = 12; delete from events where turn_id = 20"
    )
    sums = Sums(project)
    assert "2026-08-12" in sums.run_sql("event_sums")
    assert "2026-08-16" not in sums.run_sql("event_sums")
    with duckdb.connect(store) as con:
        assert con.sql(sums.difference_sql("event_sums")).fetchall() == [(0,)]
