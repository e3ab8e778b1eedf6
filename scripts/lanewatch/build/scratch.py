"""Build some models in a project that is then thrown away, with no more to parse than they need."""

import shutil
from collections.abc import Sequence

import yaml

from lanewatch.build.runner import run_dbt
from lanewatch.errors import LanewatchError
from lanewatch.project.config import PROJECT_FILE, Project
from lanewatch.project.package import package_dir


def build_part(project: Project, folders: Sequence[str], *options: str) -> None:
    """The project gets a copy of the package with only these folders of models, and no test."""
    package, copy = package_dir(), project.package_link
    if copy.is_symlink():
        copy.unlink()
    else:
        shutil.rmtree(copy)
    for folder in ("macros", *folders):
        shutil.copytree(package / folder, copy / folder, copy_function=shutil.copyfile)
    # The usual hooks guard a history and publish the marts, and this project has neither.
    hooks = {"on-run-start": "{{ lanewatch.limit_memory() }}", "on-run-end": []}
    (copy / PROJECT_FILE).write_text(yaml.safe_dump(Project(package).config | hooks), "utf-8")
    dbt = run_dbt(project, None, lambda *_: None, "--no-write-json", *options)
    if dbt.status:
        raise LanewatchError("\n".join(dbt.errors or dbt.summary))
