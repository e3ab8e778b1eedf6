"""What a scan leaves out: tests, vendored and built files, `.gitignore` and the user's list."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pathspec import GitIgnoreSpec

# Below a `src` folder these are ordinary words: src/build/prompt.ts is source.
_OUTPUT_FOLDERS = "build out target obj coverage spec"
_FOLDERS = """
    .git .hg .svn .idea .cache .tox .nox .venv .mypy_cache .pytest_cache .ruff_cache __pycache__
    .ipynb_checkpoints site-packages *.egg-info node_modules bower_components .yarn vendor vendored
    _vendor third_party third-party Pods Carthage dbt_packages
    dist .build .gradle .next .nuxt .output .svelte-kit .turbo DerivedData
    test tests Test Tests *Tests *.Test androidTest __tests__ __mocks__ __fixtures__ fixtures
    testdata e2e
"""
_FILES = """
    *.min.js *.bundle.js *.d.ts *.d.mts *.d.cts *.pb.go *_pb2.py *.g.cs
    *.test.* *.spec.* *_test.* *-test.* *_spec.rb test_*.* test-*.* conftest.py test.* tests.*
    *Test.java *Tests.java *Test.kt *Tests.kt *Test.cs *Tests.cs *Test.swift *Tests.swift
"""


def _any_of(globs: str) -> re.Pattern[str]:
    return re.compile("|".join(re.escape(glob).replace(r"\*", ".*") for glob in globs.split()))


_IS_OUTPUT_FOLDER = _any_of(_OUTPUT_FOLDERS).fullmatch
_IS_SKIPPED_FOLDER = _any_of(_FOLDERS).fullmatch
_IS_SKIPPED_FILE = _any_of(_FILES).fullmatch


def compile_patterns(lines: Iterable[str]) -> GitIgnoreSpec:
    """`gen/**` names what the folder holds. pathspec would take it for the folder too."""
    return GitIgnoreSpec.from_lines(re.sub(r"/\*\*\s*$", "/**/*", line) for line in lines)


@dataclass(frozen=True)
class Ignore:
    """The patterns in force in one folder. Paths are relative to the tree."""

    exclude: GitIgnoreSpec
    gitignores: tuple[tuple[str, GitIgnoreSpec], ...] = ()

    def entering(self, folder: Path, relative: str) -> "Ignore":
        file = folder / ".gitignore"
        spec = GitIgnoreSpec([])
        with suppress(OSError):
            text = file.read_text("utf-8-sig", "replace") if file.is_file() else ""
            for line in text.splitlines():
                with suppress(ValueError, re.error):  # Git passes over a malformed line too.
                    spec += compile_patterns([line])
        return replace(self, gitignores=((relative, spec), *self.gitignores)) if spec else self

    def skips(self, path: str, is_folder: bool) -> bool:
        """The user's list wins, so that `!dist/` brings a folder back; a `.gitignore` cannot."""
        if (verdict := _verdict(self.exclude, path, is_folder)) is not None:
            return verdict
        if _is_skipped_by_name(path, is_folder):
            return True
        for base, spec in self.gitignores:
            if (verdict := _verdict(spec, path.removeprefix(base), is_folder)) is not None:
                return verdict
        return False


def _is_skipped_by_name(path: str, is_folder: bool) -> bool:
    *parents, name = path.split("/")
    if not is_folder:
        return bool(_IS_SKIPPED_FILE(name))
    return bool(_IS_SKIPPED_FOLDER(name) or ("src" not in parents and _IS_OUTPUT_FOLDER(name)))


def _verdict(spec: GitIgnoreSpec, path: str, is_folder: bool) -> bool | None:
    """True to skip the entry, False to keep it, None if no pattern names it."""
    found = spec.check_file(path + "/" * is_folder)
    parent = path.rpartition("/")[0]
    # A pattern that names the folder above was settled when the walk entered it.
    if found.index is not None and parent and spec.check_file(f"{parent}/").index == found.index:
        return None
    return found.include
