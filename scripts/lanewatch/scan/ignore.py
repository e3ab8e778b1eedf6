"""What a scan leaves out: tests, vendored and built files, `.gitignore` and the user's list."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pathspec import GitIgnoreSpec
from pathspec.patterns import GitWildMatchPattern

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
    *.test.* *.spec.* *_test.* *_spec.rb test_*.* test-*.* conftest.py test.* tests.*
    *Test.java *Tests.java *Test.kt *Tests.kt *Test.cs *Tests.cs *Test.swift *Tests.swift
"""


def _any_of(globs: str) -> re.Pattern[str]:
    return re.compile("|".join(re.escape(glob).replace(r"\*", ".*") for glob in globs.split()))


_IS_OUTPUT_FOLDER = _any_of(_OUTPUT_FOLDERS).fullmatch
_IS_SKIPPED_FOLDER = _any_of(_FOLDERS).fullmatch
_IS_SKIPPED_FILE = _any_of(_FILES).fullmatch


@dataclass(frozen=True)
class Ignore:
    """The rules in force in one folder. Paths are relative to the tree; a folder's ends in `/`."""

    exclude: GitIgnoreSpec
    gitignores: tuple[tuple[str, GitIgnoreSpec], ...] = ()

    def entering(self, folder: Path, relative: str) -> "Ignore":
        try:
            lines = (folder / ".gitignore").read_text("utf-8-sig", "replace").splitlines()
        except OSError:
            return self
        patterns = []
        for line in lines:
            with suppress(ValueError, re.error):  # Git passes over a malformed line too.
                patterns.append(GitWildMatchPattern(line))
        return replace(self, gitignores=((relative, GitIgnoreSpec(patterns)), *self.gitignores))

    def skips(self, relative: str) -> bool:
        """The user's list wins, so that `!dist/` brings a folder back; a `.gitignore` cannot."""
        if (verdict := _verdict(self.exclude, relative)) is not None:
            return verdict
        if _is_skipped_by_name(relative):
            return True
        for base, spec in self.gitignores:
            if (verdict := _verdict(spec, relative.removeprefix(base))) is not None:
                return verdict
        return False


def _is_skipped_by_name(relative: str) -> bool:
    *parents, name = relative.rstrip("/").split("/")
    if not relative.endswith("/"):
        return bool(_IS_SKIPPED_FILE(name))
    return bool(_IS_SKIPPED_FOLDER(name) or ("src" not in parents and _IS_OUTPUT_FOLDER(name)))


def _verdict(spec: GitIgnoreSpec, relative: str) -> bool | None:
    """What the last pattern that names this very entry says.

    pathspec also matches whatever lies below a matched folder, which a walk has already settled.
    """
    for pattern in reversed(list(spec.patterns)):
        if pattern.include is not None and _names(pattern.regex, relative):
            return bool(pattern.include)
    return None


def _names(regex: re.Pattern[str], relative: str) -> bool:
    match = regex.match(relative)
    if match is None:
        return False
    # The pattern's only group is the slash that ends a matched folder.
    return match.lastindex is None or match.end(match.lastindex) == len(relative)
