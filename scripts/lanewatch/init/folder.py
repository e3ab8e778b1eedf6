"""Fill the project's folder: nothing is overwritten, and a failure leaves nothing behind."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from lanewatch.errors import LanewatchError
from lanewatch.files.atomic import write_files
from lanewatch.init.request import Plan
from lanewatch.project import package_link

_MADE_LATER = {"dbt_packages", "logs", "macros", "models", "output", "state", "target", "tests"}
_HARMLESS = {".git", ".DS_Store"}
_SIDECARS = ("", "-wal", "-shm", "-journal", ".wal")


def create(folder: Path, plan: Plan, files: Mapping[str, bytes]) -> None:
    files = {**files, package_link.PACKAGES_FILE: package_link.PACKAGES}
    ours = {Path(name).parts[0] for name in files} | {package_link.LISTED_LINK} | _MADE_LATER
    _require_free(folder, plan, ours)
    new_folders = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        write_files({folder / name: content for name, content in files.items()})
        package_link.install(folder / "dbt_packages" / "lanewatch")
        package_link.install(folder / package_link.LISTED_LINK)
    except BaseException:
        for name in ours:
            shutil.rmtree(folder / name, ignore_errors=True)
            with suppress(OSError):
                (folder / name).unlink()
        for path in new_folders:
            with suppress(OSError):
                path.rmdir()
        raise


def _require_free(folder: Path, plan: Plan, ours: set[str]) -> None:
    """The folder may hold the stores and registries that the project reads, and nothing else."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise LanewatchError(f"{folder} is a file. Name a new folder for the project.")
    home = folder.resolve()
    inputs = [path.resolve() for path in (*plan.stores.values(), *plan.registries.values())]
    allowed = _HARMLESS | {
        path.relative_to(home).parts[0] + ending
        for path in inputs
        if home in path.parents
        for ending in _SIDECARS
    }
    names = sorted(path.name for path in folder.iterdir())
    if taken := [name for name in names if name not in allowed or name.lower() in _fold(ours)]:
        raise LanewatchError(
            f"{folder} already exists and holds {taken[0]}, and init never overwrites. "
            "Name a new or empty folder, or run `lanewatch sync` to update a project."
        )
    if any(tree.resolve().is_relative_to(home) for tree in plan.trees):
        raise LanewatchError(
            f"{folder} holds a source tree, and the scan skips lanewatch's own project. "
            "Name a new folder beside the tree or inside it."
        )


def _fold(names: set[str]) -> set[str]:
    """Some file systems take `Seeds` and `seeds` for one name."""
    return {name.lower() for name in names}
