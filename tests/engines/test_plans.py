"""The plans of the three models that read the log."""

import re


def test_postgres_prunes_the_weeks_before_the_window(run_on):
    run = run_on("PostgreSQL")
    assert weeks(run.plans["budgeted_uses"]) < weeks(run.plans["event_days"])


def test_spark_pushes_the_window_into_the_scan(run_on):
    assert re.search(r"PushedFilters: .*GreaterThan\(at,", run_on("Spark").plans["budgeted_uses"])


def test_spark_never_gathers_the_log(run_on):
    for plan in run_on("Spark").plans.values():
        assert "Scan parquet" in plan
        assert not re.search("SinglePartition|CartesianProduct|NestedLoop", plan)


def weeks(plan):
    return set(re.findall(r" on (events_\d{8})", plan))
