"""Keep a project's seeds equal to its registries, and in a form that dbt can take."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from itertools import chain, count
from pathlib import Path

from lanewatch.errors import LanewatchError
from lanewatch.files.atomic import write_files
from lanewatch.files.seed_form import form_fault, mended
from lanewatch.files.seeds import SeedRow, columns_for, read_seed, render_seed
from lanewatch.project import package_link
from lanewatch.project.config import Project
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


def check_package(project: Project) -> None:
    """dbt would advise `dbt deps`, which cannot find the install."""
    if not _links_the_package(project):
        return
    if not project.package_link.exists():
        raise LanewatchError(
            f"{project.package_link} is missing. Run `lanewatch sync` to restore it."
        )
    if _lacks_listing(project):
        raise LanewatchError(
            f"{project.root} has no {package_link.PACKAGES_FILE}, which this version of dbt needs. "
            "Run `lanewatch sync` to write it."
        )


def sync(project: Project, check: bool) -> int:
    """Make the changes and name them. With `check`, only name them, and return 1 if any."""
    changes = [*_seed_changes(project), *_package_listing(project)]
    reasons = {change.path: change.why for change in changes}
    links = _stale_links(project)
    reasons |= dict.fromkeys(links, "it is not the package of this install")
    if not check:
        write_files({change.path: change.content for change in changes})
        for link in links:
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
                content = render_seed(columns_for(name, declared[name]), declared[name])
                yield _Change(path, f"to match {_shown(project, registry)}", content)
        elif path.exists():
            yield from _mend(path, name)
        elif seed["from"] != "scan" and _needs_every_seed(project):
            yield _Change(path, "it was absent", render_seed(seed["columns"], []))


def _needs_every_seed(project: Project) -> bool:
    """Otherwise a build takes those that it finds, and their names may be those of other models."""
    return project.setting("mode") == "standalone" or project.setting("seeds") is not None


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


def _links_the_package(project: Project) -> bool:
    return not project.is_checkout and project.setting("mode") == "standalone"


def _lacks_listing(project: Project) -> bool:
    """dbt 1.11 takes a package that is not listed."""
    is_needed = _links_the_package(project) and not version("dbt-core").startswith("1.11.")
    return is_needed and not package_link.lists_packages(project.root)


def _stale_links(project: Project) -> list[Path]:
    links = [project.package_link]
    if _lacks_listing(project) or package_link.lists_packages(project.root):
        links.append(project.root / package_link.LISTED_LINK)
    return [
        link for link in links if _links_the_package(project) and not package_link.is_current(link)
    ]


def _package_listing(project: Project) -> Iterator[_Change]:
    """For a project from before packages.yml. A list that the user keeps is theirs."""
    if not _lacks_listing(project):
        return
    listing = project.root / package_link.PACKAGES_FILE
    yield _Change(listing, "dbt 1.12 needs it", package_link.PACKAGES)
    ignored, line = project.root / ".gitignore", f"/{package_link.LISTED_LINK}".encode()
    if ignored.is_file() and line not in (content := ignored.read_bytes()).splitlines():
        yield _Change(ignored, "the link is not for committing", line + b"\n" + content)


def _shown(project: Project, path: Path) -> Path:
    return path.relative_to(project.root) if path.is_relative_to(project.root) else path
