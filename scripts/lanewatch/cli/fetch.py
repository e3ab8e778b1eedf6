"""Copy the marts from the warehouse to output/lanewatch.duckdb, for the other commands to read."""

import argparse
from pathlib import Path

from lanewatch.project.config import Project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--profiles-dir",
        type=Path,
        metavar="DIR",
        help="the folder of profiles.yml (default: where dbt looks when run in the project)",
    )
    parser.add_argument("--target", help="the profile's target, as for dbt")
    parser.add_argument("--vars", metavar="YAML", help="the vars of the build, as for dbt")


def run(args: argparse.Namespace) -> int:
    from lanewatch.marts.fetch import fetch

    project = Project.find(args.project_dir)
    options = {
        "--profiles-dir": args.profiles_dir and args.profiles_dir.resolve(),
        "--target": args.target,
        "--vars": args.vars,
    }
    counts = fetch(project, [f"{name}={value}" for name, value in options.items() if value])
    print(f"Fetched {len(counts)} marts, {sum(counts.values()):,} rows, to {project.published}.")
    return 0
