"""Where the report goes."""

from pathlib import Path

from lanewatch.files.atomic import write_files
from lanewatch.present.marts import Marts
from lanewatch.present.report import render_report
from lanewatch.project.config import Project


def write_report(marts: Marts, project: Project, name: str = "report.html") -> Path:
    report = project.published.with_name(name)
    page = render_report(marts, project.setting("turn_url"))
    write_files({report: page.encode()}, keeps_modes=False)
    return report
