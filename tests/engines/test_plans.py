"""The plans of the three models that read the log, and how PostgreSQL joins in the others."""

import re

from jinja2 import Template

from support.compiled import nodes_of


def test_postgres_prunes_the_weeks_before_the_window(run_on):
    run = run_on("PostgreSQL")
    assert weeks(run.plans["lane_uses"]) < weeks(run.plans["event_sums"])


def test_a_nightly_on_postgres_reads_only_the_weeks_that_it_needs(run_on):
    run = run_on("PostgreSQL")
    assert weeks(run.nightly_plans["turn_parts"]) == {"events_20260824"}
    assert weeks(run.nightly_plans["event_sums"]) < weeks(run.plans["event_sums"])


def test_postgres_joins_by_the_whole_key(run_on):
    """Left to itself it pairs every turn, or save, with every other of the same install."""
    run = run_on("PostgreSQL")
    for name in ("int_lanewatch__turns", "audit_lanewatch__save_results"):
        model = nodes_of(run.project)[name]
        compiled = run.project / "target/compiled/lanewatch" / model["original_file_path"]
        [hook] = model["config"]["pre-hook"]
        settings = Template(hook["sql"]).render(target={"type": "postgres"})
        [rows] = run.engine.query([f"{settings}; explain {compiled.read_text()}"])
        plan = "\n".join(line for [line] in rows)
        assert re.search(r"Hash Cond: .*(turn|save)_id = ", plan)
        assert not re.search(r"Join Filter: .*(turn|save)_id = ", plan)


def test_a_nightly_on_spark_pushes_its_days_into_the_scan(run_on):
    for plan in run_on("Spark").nightly_plans.values():
        assert re.search(r"PushedFilters: .*GreaterThanOrEqual\(at,", plan)


def test_spark_pushes_the_window_into_the_scan(run_on):
    assert re.search(r"PushedFilters: .*GreaterThan\(at,", run_on("Spark").plans["lane_uses"])


def test_spark_reads_the_log_once_a_model_and_never_gathers_it(run_on):
    for plan in run_on("Spark").plans.values():
        tree = plan.partition("\n\n")[0]
        assert not re.search("CartesianProduct|NestedLoop", tree)
        assert len(re.findall(r"Scan parquet \S*demo\.events", tree)) == 1
        # Steps are numbered from the scan up. The first to move rows spreads them by a key.
        moves = re.findall(r"\) Exchange\n.*\nArguments: (\w+)", plan)
        assert moves[0] == "hashpartitioning"


def weeks(plan):
    return set(re.findall(r" on (events_\d{8})", plan))
