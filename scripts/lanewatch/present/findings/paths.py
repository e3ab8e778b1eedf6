"""Turn the path of a finding into one from the root of its repository, as CI needs it."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from lanewatch.present.marts import Row
from lanewatch.project.config import Project


class RepositoryPaths:
    """A finding's path starts at a source tree, or else at the project."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def of(self, finding: Row) -> str | None:
        """Outside any repository a relative path stays as it is, and an absolute one is dropped."""
        written: str | None = finding["path"]
        if not written or "\0" in written:
            return None
        for file in self._candidates(written):
            if os.access(file, os.F_OK) and (root := _repository(file)):
                return file.relative_to(root).as_posix()
        return None if Path(written).is_absolute() else written

    def _candidates(self, written: str) -> Iterator[Path]:
        for prefix, root in self._starts:
            if written.startswith(prefix):
                file = root / written.removeprefix(prefix)
                yield Path(os.path.realpath(file.parent), file.name)

    @cached_property
    def _starts(self) -> list[tuple[str, Path]]:
        from lanewatch.inputs.scan.walk import name_trees

        project = self._project
        written = project.setting("scan").get("trees") or []
        names = written if isinstance(written, list) else [written]
        trees = name_trees([project.path(str(name)) for name in names])
        return [*((tree.prefix, tree.root) for tree in trees), ("", project.root)]


def _repository(file: Path) -> Path | None:
    """The workspace if it is a checkout, so that a submodule is no root; else the nearest one."""
    checkouts = [folder for folder in file.parents if os.access(folder / ".git", os.F_OK)]
    named = os.environ.get("GITHUB_WORKSPACE")
    workspace = Path(named).resolve() if named else None
    if workspace in checkouts or (not checkouts and workspace in file.parents):
        return workspace
    return next(iter(checkouts), None)
