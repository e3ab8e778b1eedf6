"""Summing only the days that changed gives what a whole rebuild gives, night after night."""

import json
from datetime import timedelta
from random import Random

import duckdb
import pytest

from support.builds import build
from support.compiled import run_parsed
from support.loading import execute
from support.planted import planted_world
from support.planted.disk import write_project
from support.planted.world import NOW
from support.replay import ProjectReplay
from support.sums import Sums
from support.warehouses import differences

ALL = {"event_sums", "turn_parts", "lane_uses"}
SCHEMA = "main_lanewatch_staging"
INSERT = """
    insert into events (install_id, turn_id, at, kind, lane, source, chars)
    values ('busy', ?, ?, 'inject', ?, ?, ?)
"""


class Nights:
    """The planted store, and beside its cases a busy install that goes on writing."""

    def __init__(self, root):
        self.project, self.store = write_project(planted_world(), root), root / "store.db"
        self.rng, self.clock, self.settings = Random(0), NOW, {}
        self.write(3000, hours=24 * 45)
        assert build(self.project, "seed").status == 0

    def write(self, count, hours, lanes=("memory", "tools")):
        """Rows of the last hours. A turn is six hours long, and now and then one is undated."""
        rng, rows = self.rng, []
        for _ in range(count):
            at = self.clock - timedelta(minutes=rng.randint(-30, hours * 60))
            turn = rng.choice([f"t{int((at.timestamp() + 3600) // 21600)}"] * 9 + [None])
            time = rng.choice([str(at)] * 50 + [None])
            source = rng.choice(["gateway", "hook"])
            rows.append([turn, time, rng.choice(lanes), source, rng.randint(0, 200)])
        execute(self.store, INSERT, rows)

    def run(self, *options):
        """Sum the log. Gives the tables that were only mended, and those that are now wrong."""
        settings = {"as_of": str(self.clock), **self.settings}
        variables = json.dumps({f"lanewatch_{name}": value for name, value in settings.items()})
        selection = ["--select", "+config.materialized:lanewatch_by_day", *options]
        run_parsed(self.project, "run", *selection, "--vars", variables)
        sums = Sums(self.project)
        with self.state() as con:
            wrong = {n for n in sums.nodes if con.sql(sums.difference_sql(n)).fetchall() != [(0,)]}
        return sums.narrowed(), wrong

    def state(self):
        return duckdb.connect(self.project / "state" / "working.duckdb")


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    nights = Nights(tmp_path_factory.mktemp("nights"))
    nights.run()
    return nights


def test_new_rows_late_rows_and_any_clock_need_no_rebuild(nights):
    mended = []
    for hours in nights.rng.sample([24, 1, -50, 24 * 9, 0, -24 * 20], 6):
        nights.clock += timedelta(hours=hours)
        nights.write(40, hours=24)
        nights.write(nights.rng.randint(0, 3), hours=24 * 45)
        nights.settings["liveness_days"] = nights.rng.choice([30, 30, 12])
        nights.settings["usage_days"] = nights.rng.choice([30, 30, 41])
        narrowed, wrong = nights.run()
        # A lane that only a later receipt names comes and goes with the clock, and moves the bits.
        assert (narrowed | {"turn_parts"}, wrong) == (ALL, set()), hours
        mended += narrowed
    assert mended.count("turn_parts") >= 2


def test_a_settled_day_is_not_read_again_until_a_full_refresh(nights):
    day = (nights.clock - timedelta(days=3)).date()
    with nights.state() as con:
        for name in ALL:
            con.execute(f"delete from {SCHEMA}.int_lanewatch__{name} where day = ?", [day])
    assert nights.run() == (ALL, ALL)
    assert nights.run("--full-refresh") == (set(), set())


def test_what_the_sums_are_made_with_is_watched(nights):
    nights.write(20, hours=24, lanes=["a lane that takes the first bit"])
    narrowed, wrong = nights.run()
    assert ("turn_parts" in narrowed, wrong) == (False, set())

    with (nights.project / "seeds" / "entry_paths.csv").open("a") as seed:
        seed.write("capture,batch,false\n")
    run_parsed(nights.project, "seed", "--select", "entry_paths")
    assert nights.run() == (set(), set())

    execute(nights.store, "update events set chars = 7 where id > (select max(id) - 9 from events)")
    assert nights.run() == (ALL, set())

    away = nights.store.rename(nights.store.with_name("away"))
    assert nights.run() == (set(), set())
    away.rename(nights.store)
    assert nights.run() == (set(), set())


def test_a_build_that_stopped_half_way_is_made_good(nights):
    with nights.state() as con:
        con.execute(f"use {SCHEMA}; drop table int_lanewatch__turn_parts_basis")
        con.execute("delete from int_lanewatch__turn_parts")
    assert nights.run() == (ALL - {"turn_parts"}, set())


def test_every_mart_equals_that_of_a_first_build(nights, tmp_path):
    nights.clock = NOW
    nights.run()
    nights.write(40, hours=24 * 45)
    execute(nights.store, """update receipts set lanes = '["tools"]' where lanes = '["memory"]'""")
    assert not build(nights.project, "run").nodes("error")
    assert Sums(nights.project).narrowed() == ALL

    published = nights.project / "output" / "lanewatch.duckdb"
    mended = published.rename(tmp_path / "mended.duckdb")
    ProjectReplay(nights.project).publish()
    assert differences(mended, published, but={"build_history"}) == {}


def test_days_that_expire_leave_the_sums(nights):
    nights.clock, nights.settings = NOW, {"mirror_days": 35}
    assert nights.run() == (set(), set())
    nights.clock += timedelta(days=40)
    nights.write(40, hours=24)
    assert nights.run()[1] == set()
    with nights.state() as con:
        days = f"select min(day) from {SCHEMA}.int_lanewatch__event_sums"
        assert con.execute(f"{days} where install_id = 'busy'").fetchone()[0] > NOW.date()
