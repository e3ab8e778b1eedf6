"""List the files of the source trees, each once."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lanewatch.inputs.scan.ignore import Ignore
from lanewatch.project.config import PROJECT_FILE

_PROJECT_FOLDERS = ("dbt_packages", "target", "logs", "output", "state", "seeds", "notebooks")


@dataclass(frozen=True)
class Tree:
    root: Path
    prefix: str


@dataclass(frozen=True)
class Entry:
    """A file to read, or a file or folder that cannot be."""

    real: Path
    shown: str
    is_readable: bool = True


def real_path(path: Path) -> Path:
    """Like `Path.resolve`, which raises on a loop of links."""
    return Path(os.path.realpath(path))


def name_trees(paths: Sequence[Path]) -> list[Tree]:
    """With several trees, each one's paths start with as much of its own as tells it apart."""
    roots = list(dict.fromkeys(map(real_path, paths)))
    if len(roots) == 1:
        return [Tree(roots[0], "")]
    trees = []
    for root in roots:
        others = [other.parts for other in roots if other != root]
        depth = 1
        while any(parts[-depth:] == root.parts[-depth:] for parts in others):
            depth += 1
        trees.append(Tree(root, "".join(f"{part}/" for part in root.parts[1:][-depth:])))
    return trees


class Walker:
    def __init__(self, trees: Sequence[Tree], ignore: Ignore, skip: Collection[Path]) -> None:
        self._roots = {tree.root for tree in trees}
        self._ignore = ignore
        self._skip = set(map(real_path, skip))
        self._seen: set[Path] = set()
        for root in self._roots:
            around = self._skip & {root, *root.parents}
            for project in around | ({root} if _is_lanewatch_project(root) else set()):
                self._skip.update(project / name for name in _PROJECT_FOLDERS)

    def entries(self, tree: Tree) -> Iterator[Entry]:
        pending = [(tree.root, "", self._ignore)]
        while pending:
            folder, relative, ignore = pending.pop()
            try:
                children = sorted(os.scandir(folder), key=lambda child: child.name)
            except NotADirectoryError:
                yield Entry(folder, tree.prefix.rstrip("/") or folder.name)
                continue
            except OSError:
                yield Entry(folder, (tree.prefix + relative).rstrip("/") or ".", is_readable=False)
                continue
            ignore = ignore.entering(folder, relative)
            for child in children:
                path = relative + child.name
                is_folder = os.path.isdir(child)  # noqa: PTH112 - never raises
                if ignore.skips(path, is_folder):
                    continue
                real = self._first_visit(child)
                if real is None:
                    continue
                if not is_folder:
                    yield Entry(real, tree.prefix + path)
                elif not _is_environment(real) and not _is_lanewatch_project(real):
                    pending.append((real, f"{path}/", ignore))

    def _first_visit(self, child: os.DirEntry[str]) -> Path | None:
        """Where the entry really is, or None if it is skipped or is met under another name."""
        real = Path(child)
        if child.is_symlink():
            real = real_path(real)
            if any(real.is_relative_to(root) or root.is_relative_to(real) for root in self._roots):
                return None
            if not os.access(real, os.F_OK):
                return None
        if real in self._skip or real in self._seen or real in self._roots:
            return None
        self._seen.add(real)
        return real


def _is_environment(folder: Path) -> bool:
    return any(os.access(folder / marker, os.F_OK) for marker in ("pyvenv.cfg", "conda-meta"))


def _is_lanewatch_project(folder: Path) -> bool:
    try:
        return b"lanewatch" in (folder / PROJECT_FILE).read_bytes()
    except OSError:
        return False
