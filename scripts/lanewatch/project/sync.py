"""Keep a project's seeds equal to its registries, and in a form that dbt can take."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from lanewatch.errors import LanewatchError
from lanewatch.files.atomic import write_files
from lanewatch.files.seed_form import form_fault, mended
from lanewatch.files.seeds import SeedRow, read_seed, render_seed
from lanewatch.project.config import PROJECT_FILE, Project
from lanewatch.project.init import package_link
from lanewatch.project.package import macro_value
from lanewatch.project.registry import KINDS, read_registry


@dataclass(frozen=True)
class _Change:
    path: Path
    why: str
    content: bytes


def check_seeds(project: Project) -> None:
    """Raise for the lanewatch seeds that dbt would crash on or misread."""
    faults = []
    for name, path in seed_files(project).items():
        if not path.is_file():
            continue
        try:
            if fault := form_fault(path, name):
                faults.append(f"dbt cannot read {path}: {fault}. Run `lanewatch sync` to mend it.")
        except LanewatchError as error:
            is_derived = macro_value("seed_columns")[name]["from"] in _registries(project)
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


def seed_files(project: Project) -> dict[str, Path]:
    """Where each lanewatch seed of the project is, or would be written."""
    folders = [project.root / str(folder) for folder in project.config.get("seed-paths") or []]
    found = {
        path.stem: path
        for folder in folders or [project.seeds]
        for path in sorted(folder.rglob("*.csv"))
    }
    return {
        name: found.get(stem, project.seeds / f"{stem}.csv")
        for name, stem in _seed_names(project).items()
    }


def _seed_names(project: Project) -> dict[str, str]:
    """lanewatch's name for each seed that the project supplies, and the project's name for it."""
    known = macro_value("seed_columns")
    written = project.vars.get("lanewatch_seeds")
    if written is None:
        written = list(known)
    if isinstance(written, list):
        written = {str(name): name for name in written}
    if not isinstance(written, dict) or not all(
        name in known and isinstance(stem, str) for name, stem in written.items()
    ):
        raise LanewatchError(
            f"{project.root / PROJECT_FILE}: lanewatch_seeds must be a list of seeds, or a map "
            f"from each to your name for it. The seeds are {', '.join(known)}."
        )
    return written


def _registries(project: Project) -> dict[str, Path]:
    written = project.vars.get("lanewatch_registries") or {}
    if not isinstance(written, dict) or not all(
        kind in KINDS and isinstance(path, str | None) for kind, path in written.items()
    ):
        raise LanewatchError(
            f"{project.root / PROJECT_FILE}: lanewatch_registries must give a file for any of "
            f"{', '.join(KINDS)}, as in `{{lanes: lanes.toml}}`."
        )
    return {kind: project.path(path) for kind, path in written.items() if path}


def _seed_changes(project: Project) -> Iterator[_Change]:
    registries = _registries(project)
    declared: dict[str, list[SeedRow]] = {}
    for kind, path in registries.items():
        declared |= read_registry(kind, path)
    for name, path in seed_files(project).items():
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
    if project.is_checkout or project.vars.get("lanewatch_mode") != "standalone":
        return None
    packages = str(project.config.get("packages-install-path") or "dbt_packages")
    link = project.root / packages / "lanewatch"
    return None if package_link.is_current(link) else link


def _shown(project: Project, path: Path) -> Path:
    return path.relative_to(project.root) if path.is_relative_to(project.root) else path
