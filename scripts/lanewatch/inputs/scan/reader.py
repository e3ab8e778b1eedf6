"""Everything that one file says."""

import stat
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from lanewatch.inputs.scan import exports, languages, shapes
from lanewatch.inputs.scan.languages import Language
from lanewatch.inputs.scan.manifests import Manifest, is_manifest, read_manifest
from lanewatch.inputs.scan.options import Options
from lanewatch.inputs.scan.shapes import Launch
from lanewatch.inputs.scan.sites import Site, SiteFinder
from lanewatch.inputs.scan.source import Source
from lanewatch.inputs.scan.syntax import rust
from lanewatch.inputs.scan.syntax.tree import Syntax
from lanewatch.inputs.scan.written import Reference, Written


@dataclass
class Facts:
    language: Language | None = None
    outcome: str | None = None  # None for a file that is not code.
    sites: list[Site] = field(default_factory=list)
    references: list[tuple[Reference, Written]] = field(default_factory=list)
    is_executable: bool = False
    launch: Launch | None = None
    stacks: set[str] = field(default_factory=set)


def parse(text: str, language: Language) -> Syntax:
    syntax = Syntax(text, str(language.grammar))
    return rust.without_tests(syntax) if language.name == "rust" else syntax


class Reader:
    def __init__(self, lanes: Collection[str], options: Options) -> None:
        self.finder = SiteFinder(lanes, options)
        self._variable = options.stack_variable

    def read(self, path: Path, *, is_listed: bool = False) -> Facts:
        """What a file exports is read only if it launches something or a stack lists it."""
        try:
            return self._read(path, is_listed)
        except OSError:
            return Facts(languages.by_name(path), "unreadable")

    def _read(self, path: Path, is_listed: bool) -> Facts:
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):
            return Facts()
        language = languages.by_name(path)
        if not language and is_manifest(path):
            manifest = read_manifest(path)
            return self._of_manifest(manifest) if manifest else Facts()
        has_run_bit = bool(mode & 0o111)
        could_be_code = bool(language or has_run_bit or is_listed)
        if path.suffix and not could_be_code:
            return Facts()
        try:
            source = Source.open(path)
        except OSError:
            if could_be_code:
                raise
            return Facts()
        if source is None:
            return Facts()
        language = language or languages.by_shebang(path, source.head)
        if not language and has_run_bit and not path.suffix and is_listed:
            language = Language("shell", "")  # What the system runs it with.
        if not language:
            return Facts(is_executable=has_run_bit)
        has_shebang = source.head.startswith("#!") and not source.head.startswith("#![")
        facts = Facts(
            language, is_executable=has_run_bit or has_shebang or language.name == "shell"
        )
        if language.grammar and not source.is_huge:
            self._parse(source.text(), language, facts, is_listed)
        else:
            facts.outcome = "text_only" if language.grammar else "no_grammar"
            for line, block in source.blocks():
                facts.sites += self.finder.in_text(block, line)
                facts.stacks |= exports.in_text(block, self._variable) if is_listed else set()
        return facts

    def _parse(self, text: str, language: Language, facts: Facts, is_listed: bool) -> None:
        facts.outcome = "read"
        has_sites, has_launch = self.finder.could_match(text, language), shapes.could_launch(text)
        if not (has_sites or has_launch or is_listed):
            return
        syntax = parse(text, language)
        if has_sites:
            facts.sites += self.finder.mentions(syntax)
            for found in self.finder.written(syntax, language):
                if isinstance(found.value, Reference):
                    facts.references.append((found.value, found))
                else:
                    facts.sites += self.finder.produced(found.value, found)
                    facts.sites += self.finder.computed(found)
        if has_launch:
            facts.launch = shapes.first_launch(syntax)
        if (facts.launch or is_listed) and self._variable in text:
            facts.stacks = exports.exported(syntax, self._variable)
            if syntax.has_errors and not facts.stacks:
                facts.stacks = exports.in_text(text, self._variable)
        if syntax.has_errors:
            facts.outcome = "text_only"
            facts.sites += self.finder.in_text(syntax.text)

    def _of_manifest(self, manifest: Manifest) -> Facts:
        facts = Facts(is_executable=True, stacks=manifest.values_of(self._variable))
        for line, script in manifest.commands:
            facts.launch = facts.launch or shapes.in_script(script, line)
            facts.stacks |= exports.in_script(script, self._variable)
        return facts
