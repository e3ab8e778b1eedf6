"""One scan, from the trees to the rows."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from lanewatch.inputs.scan.constants import follow_references
from lanewatch.inputs.scan.ignore import Ignore
from lanewatch.inputs.scan.options import Options
from lanewatch.inputs.scan.reader import Facts, Reader
from lanewatch.inputs.scan.rows import Row, file_rows, launcher_rows, site_rows
from lanewatch.inputs.scan.walk import Tree, Walker, name_trees, real_path
from lanewatch.project.config import Project

Rows = dict[str, list[Row]]


def scan_project(
    project: Project,
    options: Mapping[str, Any],
    lanes: Collection[str],
    entrypoints: Collection[str],
    registries: Collection[Path],
) -> Rows:
    """Scan the trees that `options` names, leaving out the project itself and its registries."""
    settings = Options.parse(options)
    trees = [project.path(tree) for tree in settings.trees]
    optional = {real_path(project.path(tree)) for tree in settings.optional}
    skip = [project.root, *registries]
    return scan(
        trees, lanes=lanes, entrypoints=entrypoints, options=options, skip=skip, optional=optional
    )


def scan(
    trees: Sequence[Path],
    *,
    lanes: Collection[str],
    entrypoints: Collection[str],
    options: Mapping[str, Any],
    skip: Collection[Path],
    optional: Collection[Path] = (),
) -> Rows:
    """The rows of `scan_sites`, `scan_launchers` and `scan_files`, all text, in a fixed order."""
    settings = Options.parse(options)
    reader = Reader(lanes, settings)
    named = name_trees(trees)
    walker = Walker(named, Ignore(settings.exclude), skip)

    launchers: dict[str, list[Facts]] = defaultdict(list)
    listed: dict[Path, Facts] = {}
    for entrypoint, real in held_entrypoints(entrypoints, named):
        listed[real] = reader.read(real, is_listed=True)
        launchers[entrypoint].append(listed[real])

    files: dict[str, Facts] = {}
    read = dict(listed)
    for tree in named:
        if _is_missing(tree.root):
            outcome = "unreadable" if tree.root in optional else "missing_tree"
            files[tree.root.as_posix()] = Facts(outcome=outcome)
            continue
        for entry in walker.entries(tree):
            if not entry.is_readable:
                files[entry.shown] = Facts(outcome="unreadable")
            elif entry.real in listed:
                files[entry.shown] = listed[entry.real]
            else:
                facts = files[entry.shown] = read[entry.real] = reader.read(entry.real)
                if facts.launch:
                    launchers[entry.shown].append(facts)
    follow_references(read, reader.finder)
    return {
        "scan_sites": site_rows(files),
        "scan_launchers": launcher_rows(launchers),
        "scan_files": file_rows(files),
    }


def _is_missing(root: Path) -> bool:
    try:
        root.stat()
    except OSError as error:
        return not isinstance(error, PermissionError)
    return False


def held_entrypoints(
    entrypoints: Collection[str], trees: Sequence[Tree]
) -> Iterator[tuple[str, Path]]:
    """Each entrypoint that is a file of a tree, with where that file really is."""
    for entrypoint in sorted(set(filter(None, entrypoints))):
        spelling = os.path.normpath(entrypoint.replace("\\", "/"))
        if entrypoint.startswith("launchd:"):
            continue
        for tree in trees:
            for relative in dict.fromkeys([spelling, spelling.removeprefix(tree.prefix)]):
                path = Path(os.path.normpath(tree.root / relative))
                if path.is_relative_to(tree.root) and os.path.isfile(path):  # noqa: PTH113
                    yield entrypoint, real_path(path)
                    break
