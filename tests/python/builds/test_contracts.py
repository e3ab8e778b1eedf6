"""The marts' materialization on DuckDB, alone in a project of a few small models."""

import json

import yaml

from lanewatch.project.package import package_dir
from support.in_process import invoke
from support.projects import write

MODELS = {
    "exact": ("select 'a' as name, 1::bigint as size", "bigint", "success"),
    "reordered": ("select 1::bigint as size, 'a' as name", "bigint", "success"),
    "other_spelling": ("select 'a' as name, 1::bigint as size", "int8", "success"),
    "other_type": ("select 'a' as name, 1.5 as size", "bigint", "error"),
    "swapped_types": ("select 1::bigint as name, 'a' as size", "bigint", "error"),
    "one_too_many": ("select 'a' as name, 1::bigint as size, 2 as more", "bigint", "error"),
    "one_too_few": ("select 'a' as name", "bigint", "error"),
}
PROJECT = """
name: lanewatch
profile: memory
flags: {send_anonymous_usage_stats: false}
models: {+materialized: lanewatch_mart, +contract: {enforced: true}}
"""
PROFILE = "memory: {target: only, outputs: {only: {type: duckdb}}}"


def test_a_mart_is_built_only_if_it_meets_its_contract(tmp_path):
    write(tmp_path / "dbt_project.yml", PROJECT)
    write(tmp_path / "profiles.yml", PROFILE)
    macros = package_dir() / "macros" / "engine" / "materializations.sql"
    write(tmp_path / "macros" / macros.name, macros.read_bytes())
    contracts = []
    for name, (sql, size, _) in MODELS.items():
        write(tmp_path / "models" / f"{name}.sql", sql)
        columns = [{"name": "name", "data_type": "string"}, {"name": "size", "data_type": size}]
        contracts.append({"name": name, "columns": columns})
    write(tmp_path / "models" / "contracts.yml", yaml.safe_dump({"models": contracts}))

    _, output = invoke(["run", "--project-dir", tmp_path, "--profiles-dir", tmp_path], tmp_path)
    results = json.loads((tmp_path / "target" / "run_results.json").read_bytes())["results"]
    statuses = {result["unique_id"].split(".")[-1]: result["status"] for result in results}
    assert statuses == {name: status for name, (_, _, status) in MODELS.items()}, output
    assert all("contract" in r["message"] for r in results if r["status"] == "error")
