"""The `lanewatch_scan` setting, checked."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ast_grep_py import SgNode, SgRoot
from pathspec import GitIgnoreSpec

from lanewatch.errors import LanewatchError
from lanewatch.inputs.scan.ignore import compile_patterns
from lanewatch.inputs.scan.languages import PARSED, Language

DEFAULT_STACK_VARIABLE = "AGENT_STACK"
_KEYS = ("trees", "optional", "exclude", "patterns", "ignore_lanes", "stack_variable")
_ALIASES = {
    "bash": "shell",
    "c#": "csharp",
    "js": "javascript",
    "jsx": "javascript",
    "sh": "shell",
    "ts": "typescript",
    "tsx": "typescript",
}


@dataclass(frozen=True)
class Pattern:
    """A user's ast-grep pattern, in which `$LANE` stands for the literal."""

    language: str
    source: str

    def could_match(self, text: str) -> bool:
        return all(word in text for word in re.findall(r"(?<![$\w])\w+", self.source))

    def matches(self, root: SgNode) -> list[SgNode]:
        if self.language == "go" and re.fullmatch(r"[\w$.]+\(.*\)", self.source):
            # Outside a function, Go's grammar reads `a.B(c)` as a conversion.
            context = f"func f() {{ {self.source} }}"
            return root.find_all(
                pattern={"context": context, "selector": "call_expression", "strictness": "smart"}
            )
        return root.find_all(pattern=self.source)


@dataclass(frozen=True)
class Options:
    trees: tuple[str, ...]
    optional: tuple[str, ...]
    exclude: GitIgnoreSpec
    patterns: tuple[Pattern, ...]
    ignore_lanes: frozenset[str]
    stack_variable: str

    @classmethod
    def parse(cls, written: Any) -> "Options":
        if not isinstance(written, Mapping):
            raise _bad("", "is not a mapping", "Write it as {trees: [path/to/source]}.")
        for key in written:
            if key not in _KEYS:
                raise _bad("", f"has an unknown key, {key!r}", f"Use {', '.join(_KEYS)}.")
        return cls(
            trees=_texts(written, "trees"),
            optional=_texts(written, "optional"),
            exclude=_exclusions(_texts(written, "exclude")),
            patterns=tuple(map(_pattern, _listed(written, "patterns"))),
            ignore_lanes=frozenset(_texts(written, "ignore_lanes")),
            stack_variable=_variable(written.get("stack_variable") or DEFAULT_STACK_VARIABLE),
        )


def _bad(key: str, cause: str, fix: str) -> LanewatchError:
    setting = f"lanewatch_scan.{key}" if key else "lanewatch_scan"
    return LanewatchError(f"dbt_project.yml: {setting} {cause}. {fix}")


def _listed(written: Mapping[str, Any], key: str) -> list[Any]:
    value = written.get(key)
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def _texts(written: Mapping[str, Any], key: str) -> tuple[str, ...]:
    values = _listed(written, key)
    for value in values:
        if not isinstance(value, str) or not value.strip():
            raise _bad(key, f"holds {value!r}", "Write a list of texts, each in quotes.")
    return tuple(values)


def _exclusions(lines: tuple[str, ...]) -> GitIgnoreSpec:
    try:
        return compile_patterns(lines)
    except (ValueError, re.error) as error:
        fix = "Write each as a line of a .gitignore file."
        raise _bad("exclude", f"has a bad pattern ({error})", fix) from error


def _variable(name: Any) -> str:
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        fix = "Write the bare name of an environment variable, such as AGENT_STACK."
        raise _bad("stack_variable", f"is {name!r}", fix)
    return name


def _pattern(entry: Any) -> Pattern:
    example = 'Write it as {language: typescript, pattern: "track($LANE, $$$)"}.'
    if not isinstance(entry, Mapping) or set(entry) != {"language", "pattern"}:
        raise _bad("patterns", f"holds {entry!r}", example)
    written, source = str(entry["language"]).lower(), str(entry["pattern"])
    language = _ALIASES.get(written, written)
    if language not in PARSED:
        fix = f"Use one of {', '.join(PARSED)}."
        raise _bad("patterns", f"names an unknown language, {entry['language']!r}", fix)
    if not re.search(r"(?<!\$)\$LANE\b", source):
        raise _bad("patterns", f"has no $LANE in {source!r}", example)
    pattern = Pattern(language, source)
    if not any(_parses(pattern, Language(language, end)) for end in PARSED[language].split()):
        fix = "Write one whole expression or statement."
        raise _bad("patterns", f"has {source!r}, which is not valid {language}", fix)
    return pattern


def _parses(pattern: Pattern, language: Language) -> bool:
    """ast-grep takes broken patterns and matches nothing, so each must match its own example."""
    example = re.sub(r"\$+[A-Z_][A-Z_0-9]*|\$\$\$", "x", pattern.source)
    try:
        for frame in ("%s", "%s;", "func f() { %s }", "class X { void x() { %s; } }"):
            root = SgRoot(frame % example, str(language.grammar)).root()
            if not root.find(kind="ERROR") and pattern.matches(root):
                return True
    except RuntimeError:
        pass
    return False
