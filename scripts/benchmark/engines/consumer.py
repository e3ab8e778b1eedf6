"""A dbt project of the kind that a warehouse team has, with lanewatch among its packages."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from benchmark.engines.base import Engine
from lanewatch.project import package_link
from lanewatch.project.package import macro_value, package_dir


def write_consumer(project: Path, engine: Engine, schema: str, settings: Mapping[str, Any]) -> None:
    """Its seeds must be in place. An input that names no place reads its table in `schema`."""
    inputs = {
        role: given
        if given.keys() & {"ref", "table", "query"}
        else {"source": ["store", role], **given}
        for role, given in settings["inputs"].items()
    }
    seeds = [
        name for name in macro_value("seed_columns") if (project / f"seeds/{name}.csv").exists()
    ]
    variables = {**settings, "inputs": inputs, "seeds": seeds}
    files = {
        "dbt_project.yml": {
            "name": "consumer",
            "profile": "consumer",
            "flags": {"send_anonymous_usage_stats": False},
            "dispatch": [
                {"macro_namespace": "dbt", "search_order": ["consumer", "lanewatch", "dbt"]}
            ],
            "seeds": {"consumer": {"+full_refresh": True}},
            "vars": {f"lanewatch_{name}": value for name, value in variables.items()},
        },
        "profiles.yml": {"consumer": {"target": "local", "outputs": {"local": engine.profile}}},
        "packages.yml": {"packages": [{"local": str(package_dir())}]},
        "models/sources.yml": {
            "sources": [
                {"name": "store", "schema": schema, "tables": [{"name": r} for r in inputs]}
            ]
        },
    }
    (project / "models").mkdir(exist_ok=True)
    for name, content in files.items():
        (project / name).write_text(yaml.safe_dump(content, sort_keys=False), encoding="utf-8")
    package_link.install(project / "dbt_packages" / "lanewatch")
