"""PostgreSQL and Spark give DuckDB's marts, and reading in place gives those of the loader."""

from pprint import pformat

import duckdb
import pytest

from lanewatch.project.package import package_dir
from support.builds import build, copy_checkout
from support.troubles import RULES
from support.warehouses import differences

each_store = pytest.mark.parametrize("store", ["planted", "demo"])
other_engines = pytest.mark.parametrize("engine", ["PostgreSQL", "Spark"])

OF_ONE_RUN = {"build_history.build_id", "build_history.built_at"}
# Where these are ephemeral, dbt gives them no result.
VIEWS_ON_DUCKDB = {
    model.stem: "success"
    for model in (package_dir() / "models").rglob("*.sql")
    if "view_or_ephemeral" in model.read_text(encoding="utf-8")
}
OF_THE_LOADER = {
    "source_health.location",  # a file there, a schema here
    "source_health.store",
    "lane_calls.store",
    "model_calls.store",
    # The warehouse has had two builds, and the loader's project one.
    "build_history",
    "finding_history",
    "incidents",
    "status_changes",
}
AS_IF_IN_PLACE = """
    update findings set message = replace(
        message,
        'Set lanewatch_time_format, or map another column',
        'Map it to sql that gives a time'
    );
    update findings set message = replace(message, location, 'the schema {schema}')
    from (select location from source_health where input = 'events');
    update rule_status set status = 'not_checked', finding_count = null, waived_count = null,
        reason = 'No registry file is read in this build.', never_configured = 'registries'
    where rule = 'registry_out_of_sync'
"""


@other_engines
@each_store
def test_every_mart_equals_duckdbs(run_on, engine, store):
    found, expected = (run_on(name).audits[store].marts for name in (engine, "DuckDB"))
    differing = differences(found, expected, but=OF_ONE_RUN)
    assert not differing, pformat(differing, width=200)


@other_engines
@each_store
def test_tests_and_summary_equal_duckdbs(run_on, engine, store):
    found, expected = (run_on(name).audits[store].build for name in (engine, "DuckDB"))
    assert VIEWS_ON_DUCKDB | found.results == VIEWS_ON_DUCKDB | expected.results
    assert bool(found.nodes("fail")) == (store == "planted")
    assert not [name for name in found.nodes("fail") if "sound" in name or "guarantee" in name]
    assert summary(found) == summary(expected)


@each_store
def test_reading_in_place_equals_loading(run_on, stores, store, tmp_path):
    project = stores[store].seeds.parent if store == "planted" else copy_checkout(tmp_path / "demo")
    windows = {name: stores[store].settings.get(name) for name in ("usage_days", "baseline_days")}
    build(project, variables=windows)
    loaded = project / "output" / "lanewatch.duckdb"
    with duckdb.connect(loaded) as con:
        con.execute(AS_IF_IN_PLACE.format(schema=store))
    differing = differences(run_on("DuckDB").audits[store].marts, loaded, but=OF_THE_LOADER)
    assert not differing, pformat(differing, width=200)


def test_measured_traces_are_judged_beside_the_log(run):
    marts = run.audits["planted"].marts
    deliveries = {delivery for (delivery,) in rows(marts, "select delivery from lane_calls")}
    assert deliveries >= {"reached", "partly", "dropped", "failed", "empty"}
    assert rows(marts, "from lane_delivery where lane = 'recall' and dropped_calls > 0")
    assert rows(marts, "from findings where rule = 'lane_not_delivered'")


def test_every_rule_and_mart_of_traces_has_rows_to_compare(run):
    marts = run.audits["planted"].marts
    assert {rule for (rule,) in rows(marts, "select rule from findings")} >= RULES
    for mart in ("model_calls", "lane_costs", "lane_changes", "trace_coverage", "incidents"):
        assert rows(marts, f"from {mart} limit 1"), mart


def test_history_survives_a_full_refresh(run):
    first, second = (run.audits[store].marts for store in ("planted", "demo"))
    builds = "select build_number, build_id from build_history order by 1"
    opened = "select rule, subject from finding_history where opened_in_build = 1 order by all"
    assert [number for number, _ in rows(second, builds)] == [1, 2]
    assert rows(second, builds)[0] == rows(first, builds)[0]
    assert rows(second, opened) == rows(first, opened) != []
    assert rows(second, "from finding_history where cleared_in_build = 2")


def test_summing_one_more_night_equals_a_rebuild(run):
    assert run.wrong_rows == {"event_sums": 0, "lane_uses": 0, "turn_parts": 0}


def rows(marts, sql):
    with duckdb.connect(marts, read_only=True) as con:
        return con.execute(sql).fetchall()


def summary(built):
    text = built.output[built.output.index("lanewatch: audit as of") : built.output.index("Next: ")]
    return [line.split(" ", 1)[-1] for line in text.splitlines()]
