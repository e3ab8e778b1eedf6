"""Scan the source trees into seeds, for models that run in a warehouse."""

import argparse
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lanewatch.errors import LanewatchError
from lanewatch.project.config import PROJECT_FILE, Project

if TYPE_CHECKING:
    from lanewatch.inputs.scan import Rows

_PATHS_SHOWN = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none: the project's vars say what to scan."""


def run(args: argparse.Namespace) -> int:
    from lanewatch.files.seeds import seed_columns, write_seed
    from lanewatch.inputs.scan import scan_project

    project = Project.find(args.project_dir)
    rows = scan_project(
        project,
        _options(project),
        lanes=_declared(project, "lanes", "lane"),
        entrypoints=_declared(project, "stack_entrypoints", "entrypoint"),
        registries=project.registries.values(),
    )
    for row in rows["scan_files"]:
        if row["outcome"] == "missing_tree":
            raise LanewatchError(
                f"The source tree {row['path']!r} does not exist, so the seeds were left as they "
                f"were. Correct lanewatch_scan.trees in {project.root / PROJECT_FILE}."
            )
    for name, seed in rows.items():
        write_seed(project.seed_file(name), seed_columns(name), seed)
    print(*_coverage(rows), sep="\n")
    print(f"Wrote {len(rows)} seeds to {project.seeds}. Run `dbt build` to judge them.")
    return 0


def _options(project: Project) -> dict[str, Any]:
    options: dict[str, Any] = project.macro("scan_settings")
    if not options.get("trees"):
        raise LanewatchError(
            f"{project.root / PROJECT_FILE} names no source to scan. "
            "Add `lanewatch_scan: {trees: [PATH]}` to its vars."
        )
    return options


def _declared(project: Project, seed: str, column: str) -> set[str]:
    return {value for row in project.seed_rows(seed) if (value := row[column])}


def _coverage(rows: "Rows") -> Iterator[str]:
    files = rows["scan_files"]
    for outcome, label in (("read", "Read"), ("no_grammar", "No grammar, searched as text")):
        counts: Counter[str | None] = Counter()
        for row in files:
            if row["outcome"] == outcome:
                counts[row["language"]] += int(row["file_count"] or 0)
        listing = ", ".join(f"{count:,} {name}" for name, count in counts.most_common() if count)
        if listing or outcome == "read":
            yield f"{label}: {listing or 'no files'}"
    for outcome, label in (
        ("text_only", "Too large or not fully parsed, searched as text"),
        ("unreadable", "Could not be read"),
    ):
        if paths := [repr(row["path"]) for row in files if row["outcome"] == outcome]:
            more = f" and {len(paths) - _PATHS_SHOWN:,} more" if paths[_PATHS_SHOWN:] else ""
            yield f"{label}: {', '.join(paths[:_PATHS_SHOWN])}{more}"
    kinds = Counter(row["kind"] for row in rows["scan_sites"])
    launchers = {row["path"] for row in rows["scan_launchers"]}
    yield (
        f"Producers: {kinds['producer']:,}. Mentions: {kinds['mention']:,}. "
        f"Launchers: {len(launchers):,}."
    )
