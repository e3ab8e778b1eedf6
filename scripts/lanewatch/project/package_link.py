"""Keep dbt_packages/lanewatch pointing at the package of this install, with no network.

dbt 1.12 also wants the package listed in packages.yml. That file is committed, and `dbt deps`
empties dbt_packages/, so it names a second link beside it, and no path of one machine.
"""

import filecmp
import shutil
from pathlib import Path

from lanewatch.errors import LanewatchError
from lanewatch.project.package import package_dir

LISTED_LINK = ".lanewatch"
PACKAGES_FILE = "packages.yml"
PACKAGES = f"""\
# {LISTED_LINK} is a link to the installed package, which `lanewatch sync` makes.
packages:
  - local: {LISTED_LINK}
""".encode()
_DBT_PARTS = ("dbt_project.yml", "macros", "models", "tests/guarantees", "tests/invariants")


def lists_packages(root: Path) -> bool:
    return any((root / name).exists() for name in (PACKAGES_FILE, "dependencies.yml"))


def is_current(link: Path) -> bool:
    """Whether `link` leads to the package, or is a faithful copy of its dbt files."""
    package = package_dir()
    if link.is_symlink() or not link.is_dir():
        return link.exists() and link.samefile(package)
    files = _dbt_files(package)
    return files == _dbt_files(link) and all(
        filecmp.cmp(package / file, link / file, shallow=False) for file in files
    )


def install(link: Path) -> None:
    """Replace `link` with a symlink to the package, or with a copy where symlinks are refused."""
    package = package_dir()
    try:
        link.parent.mkdir(parents=True, exist_ok=True)
        if link.is_dir() and not link.is_symlink():
            shutil.rmtree(link)
        else:
            link.unlink(missing_ok=True)
        try:
            link.symlink_to(package, target_is_directory=True)
        except OSError:
            for file in _dbt_files(package):
                (link / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(package / file, link / file)
    except OSError as error:
        raise LanewatchError(
            f"{link} cannot be made: {error.strerror}. Check the folder's permissions."
        ) from error


def _dbt_files(root: Path) -> set[Path]:
    return {
        path.relative_to(root)
        for part in _DBT_PARTS
        for path in (root / part, *(root / part).rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
