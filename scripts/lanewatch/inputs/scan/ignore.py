"""What a scan leaves out: tests, vendored and built files, `.gitignore` and the user's list."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pathspec.patterns.gitwildmatch import GitWildMatchPattern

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


class Rule:
    """One line of a `.gitignore`."""

    def __init__(self, line: str) -> None:
        self._folders_only = line.rstrip().endswith("/")
        self._pattern = GitWildMatchPattern(line.rstrip()[:-1] if self._folders_only else line)

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """True to skip the entry, False to keep it, None if the rule does not name it."""
        found = None if self._folders_only and not is_folder else self._pattern.match_file(path)
        # A group marks a match by way of a parent folder, which the walk has already settled.
        return self._pattern.include if found and not found.match.lastindex else None


@dataclass(frozen=True)
class Ignore:
    """The rules in force in one folder. Paths are relative to the tree."""

    exclude: Sequence[Rule]
    gitignores: tuple[tuple[str, Sequence[Rule]], ...] = ()

    def entering(self, folder: Path, relative: str) -> "Ignore":
        file = folder / ".gitignore"
        rules = []
        with suppress(OSError):
            for line in (
                file.read_text("utf-8-sig", "replace").split("\n") if file.is_file() else ()
            ):
                with suppress(ValueError, re.error):  # Git passes over a malformed line too.
                    rules.append(Rule(line))
        return replace(self, gitignores=((relative, rules), *self.gitignores)) if rules else self

    def skips(self, path: str, is_folder: bool) -> bool:
        """The user's list wins, so that `!dist/` brings a folder back; a `.gitignore` cannot."""
        if (verdict := _last_verdict(self.exclude, path, is_folder)) is not None:
            return verdict
        if _is_skipped_by_name(path, is_folder):
            return True
        for base, rules in self.gitignores:
            if (verdict := _last_verdict(rules, path.removeprefix(base), is_folder)) is not None:
                return verdict
        return False


def _is_skipped_by_name(path: str, is_folder: bool) -> bool:
    *parents, name = path.split("/")
    if not is_folder:
        return bool(_IS_SKIPPED_FILE(name))
    return bool(_IS_SKIPPED_FOLDER(name) or ("src" not in parents and _IS_OUTPUT_FOLDER(name)))


def _last_verdict(rules: Sequence[Rule], path: str, is_folder: bool) -> bool | None:
    verdicts = (rule.verdict(path, is_folder) for rule in reversed(rules))
    return next((verdict for verdict in verdicts if verdict is not None), None)
