"""Hindsight in place: its tables in `public`, with their own types, and a project of one var."""

import duckdb
import yaml

from benchmark.engines import postgres
from benchmark.engines.base import SCHEMA
from lanewatch.project import package_link
from lanewatch.project.package import package_dir
from support.builds import build
from support.memory_stores import OUTCOMES, truth, unpack, wrong_outcomes
from support.projects import write


def test_hindsight_in_place_on_postgres(tmp_path):
    [tables] = unpack("hindsight", tmp_path)
    for file in tables.glob("*.csv"):
        rows = duckdb.read_csv(str(file), all_varchar=True)
        typed = [
            f"cast({c} as timestamptz) as {c}" if c.endswith("_at") else c for c in rows.columns
        ]
        rows.select(", ".join(typed)).write_parquet(str(file.with_suffix(".parquet")))

    with postgres.start(tmp_path / "engine") as engine:
        engine.query(["drop schema public"])
        engine.load({"public": tables})
        engine.query(
            [
                "alter table async_operations alter result_metadata type jsonb"
                " using result_metadata::jsonb,"
                " alter operation_id type uuid using operation_id::uuid"
            ]
        )
        project = tmp_path / "consumer"
        settings = {"lanewatch_preset": "hindsight", "lanewatch_as_of": truth("hindsight")["as_of"]}
        for name, content in {
            "dbt_project.yml": {
                "name": "consumer",
                "profile": "consumer",
                "flags": {"send_anonymous_usage_stats": False},
                "vars": settings,
            },
            "profiles.yml": {"consumer": {"target": "t", "outputs": {"t": engine.profile}}},
            "packages.yml": {"packages": [{"local": str(package_dir())}]},
        }.items():
            write(project / name, yaml.safe_dump(content))
        package_link.install(project / "dbt_packages" / "lanewatch")

        built = build(project, "build", own_process=True)
        assert built.results, built.output
        assert not built.nodes("error") | built.nodes("fail"), built.output
        marts = f"{SCHEMA}_lanewatch."
        outcomes, warnings = engine.query(
            [OUTCOMES.format(schema=marts), f"select rule from {marts}findings"]
        )
    assert wrong_outcomes("hindsight", outcomes) == {}
    assert warnings == [("extraction_failed",)]
