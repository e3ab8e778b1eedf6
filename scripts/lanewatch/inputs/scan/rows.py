"""Turn the facts of each file into the rows of the three scan seeds."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from lanewatch.inputs.scan.languages import BY_ENDING
from lanewatch.inputs.scan.reader import Facts
from lanewatch.project.package import macro_value

Row = dict[str, str | None]


def site_rows(files: Mapping[str, Facts]) -> list[Row]:
    rows = []
    for path, facts in sorted(files.items()):
        language = facts.language.name if facts.language else None
        # `producer` sorts after `mention`, and so wins its line.
        kinds = {(site.line, site.lane): site.kind for site in sorted(facts.sites)}
        rows += [(lane, path, line, language, kinds[line, lane]) for line, lane in sorted(kinds)]
    return _rows("scan_sites", rows)


def launcher_rows(launchers: Mapping[str, Sequence[Facts]]) -> list[Row]:
    """A listed path that several trees hold is one launcher, with what any of them exports."""
    rows = []
    for path, copies in sorted(launchers.items()):
        is_executable = str(any(facts.is_executable for facts in copies)).lower()
        line, shape = next((facts.launch for facts in copies if facts.launch), (None, None))
        stacks: Sequence[str | None] = sorted({stack for facts in copies for stack in facts.stacks})
        rows += [(path, is_executable, shape, line, stack) for stack in stacks or [None]]
    return _rows("scan_launchers", rows)


def file_rows(files: Mapping[str, Facts]) -> list[Row]:
    counts: Counter[tuple[str, str, str]] = Counter()
    singles = []
    for path, facts in sorted(files.items()):
        language = facts.language
        if language and facts.outcome in ("read", "no_grammar"):
            counts[language.name, language.ending, facts.outcome] += 1
        elif facts.outcome:
            name, ending = (language.name, language.ending) if language else (None, None)
            singles.append((name, ending, facts.outcome, 1, path))
    met = {facts.language.ending for facts in files.values() if facts.language}
    counts.update({(name, end, "read"): 0 for end, name in BY_ENDING.items() if end not in met})
    totals = [(*key, count, None) for key, count in sorted(counts.items())]
    return _rows("scan_files", [*totals, *singles])


def _rows(seed: str, values: Iterable[Sequence[object]]) -> list[Row]:
    columns = macro_value("seed_columns")[seed]["columns"]
    return [dict(zip(columns, map(_text, row), strict=True)) for row in values]


def _text(value: object) -> str | None:
    """A file's name may hold bytes that are not UTF-8, which no table could store."""
    return None if value is None else str(value).encode(errors="backslashreplace").decode()
