"""Keep a project's seeds equal to its registries, and in a form that dbt can take."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from lanewatch.errors import LanewatchError
from lanewatch.files.atomic import write_files
from lanewatch.files.seed_form import form_fault, mended
from lanewatch.files.seeds import SeedRow, read_seed, render_seed
from lanewatch.project.config import Project
from lanewatch.project.init import package_link
from lanewatch.project.package import macro_value
from lanewatch.project.registry import read_registry


@dataclass(frozen=True)
class _Change:
    path: Path
    why: str
    content: bytes


def check_seeds(project: Project) -> None:
    """Raise for the lanewatch seeds that dbt would crash on or misread."""
    faults = []
    for name, path in project.seed_files.items():
        if not path.is_file():
            continue
        try:
            if fault := form_fault(path, name):
                faults.append(f"dbt cannot read {path}: {fault}. Run `lanewatch sync` to mend it.")
        except LanewatchError as error:
            is_derived = macro_value("seed_columns")[name]["from"] in project.registries
            faults.append(f"{error} `lanewatch sync` writes it anew." if is_derived else str(error))
    if faults:
        raise LanewatchError("\n".join(faults))


def sync(project: Project, check: bool) -> int:
    """Make the changes and name them. With `check`, only name them, and return 1 if any."""
    changes = list(_seed_changes(project))
    reasons = {change.path: change.why for change in changes}
    link = _stale_link(project)
    if link:
        reasons[link] = "it is not the package of this install"
    if not check:
        write_files({change.path: change.content for change in changes})
        if link:
            package_link.install(link)
    for path, why in reasons.items():
        print(f"{'Would write' if check else 'Wrote'} {_shown(project, path)}: {why}.")
    if not reasons:
        print("Everything is in sync.")
    elif check:
        print("Run `lanewatch sync`.")
    return 1 if check and reasons else 0


def _seed_changes(project: Project) -> Iterator[_Change]:
    registries = project.registries
    declared: dict[str, list[SeedRow]] = {}
    for kind, path in registries.items():
        declared |= read_registry(kind, path)
    for name, path in project.seed_files.items():
        seed = macro_value("seed_columns")[name]
        registry = registries.get(seed["from"])
        if registry and registry.resolve() != path.resolve():
            if not _holds(path, name, declared[name]):
                content = render_seed(seed["columns"], declared[name])
                yield _Change(path, f"to match {_shown(project, registry)}", content)
        elif path.exists():
            yield from _mend(path, name)
        elif seed["from"] != "scan":
            yield _Change(path, "it was absent", render_seed(seed["columns"], []))


def _holds(path: Path, name: str, rows: list[SeedRow]) -> bool:
    """Rows are compared, not bytes, so that a checkout with CRLF is in sync."""
    try:
        return form_fault(path, name) is None and read_seed(path, name) == rows
    except LanewatchError:
        return False


def _mend(path: Path, name: str) -> Iterator[_Change]:
    if fault := form_fault(path, name):
        endings = chain([".csv.bak"], (f".csv.{number}.bak" for number in count(2)))
        backup = next(free for end in endings if not (free := path.with_suffix(end)).exists())
        yield _Change(backup, f"a copy of {path.name} as it was", path.read_bytes())
        yield _Change(path, fault, mended(path, name))


def _stale_link(project: Project) -> Path | None:
    if project.is_checkout or project.setting("mode") != "standalone":
        return None
    return None if package_link.is_current(project.package_link) else project.package_link


def _shown(project: Project, path: Path) -> Path:
    return path.relative_to(project.root) if path.is_relative_to(project.root) else path
