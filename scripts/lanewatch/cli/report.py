"""Write output/report.html: the last build as one page that works offline."""

import argparse

from lanewatch.project.config import Project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def run(args: argparse.Namespace) -> int:
    from lanewatch.present.marts import read_marts
    from lanewatch.present.report.file import write_report

    project = Project.find(args.project_dir)
    with read_marts(project.published) as marts:
        print(f"{marts.origin} Wrote {write_report(marts, project)}")
    return 0
