"""Write output/report.html: the last build as one page that works offline."""

import argparse

from lanewatch.project.config import Project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def run(args: argparse.Namespace) -> int:
    from lanewatch.files.atomic import write_files
    from lanewatch.present.marts import read_marts
    from lanewatch.present.report import render_report

    published = Project.find(args.project_dir).published
    report = published.with_name("report.html")
    with read_marts(published) as marts:
        write_files({report: render_report(marts).encode()})
        print(f"{marts.origin} Wrote {report}")
    return 0
