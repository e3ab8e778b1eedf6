"""What `lanewatch diff` prints, in each format."""

from rich.text import Text

from lanewatch.build.diff import SIDES, Comparison
from lanewatch.present import terminal
from lanewatch.present.findings import github, markdown
from lanewatch.present.findings.json import as_json
from lanewatch.present.marts import Row
from lanewatch.present.words import counted, inert, listed, plain

_STYLES = {"worse": "bold red", "cant_tell": "bold yellow", "better": "green"}
_COMMANDS = {"worse": "error", "cant_tell": "warning"}


def table(comparison: Comparison) -> str:
    rows: list[list[str | Text]] = [
        [terminal.text(row["change"], _STYLES.get(row["change"], "")), row["subject"], _said(row)]
        for row in comparison.changes
    ]
    lines = map(terminal.text, summary(comparison))
    return terminal.render([*lines, *(["", terminal.grid(rows)] if rows else [])])


def as_markdown(comparison: Comparison) -> str:
    headline, *notes = map(markdown.text, summary(comparison))
    blocks = ["## lanewatch diff", f"**{headline}**", *notes]
    if comparison.changes:
        header = ["Change", "Lane", "Measure", "Before", "After", "Example turn"]
        cells = [
            [row["change"], row["subject"], row["label"], *_figures(row), _example(row)]
            for row in comparison.changes
        ]
        blocks.append(markdown.table(header, (list(map(markdown.text, row)) for row in cells)))
    return "\n\n".join(blocks)


def annotations(comparison: Comparison) -> str:
    lines = [inert(plain(line)) for line in summary(comparison)]
    for row in comparison.changes:
        command = _COMMANDS.get(row["change"], "notice")
        lines.append(github.annotation(command, {"title": row["subject"]}, _said(row)))
    return "\n".join(lines)


def rows_as_json(comparison: Comparison) -> str:
    return as_json(comparison.changes)


FORMATS = {"table": table, "json": rows_as_json, "markdown": as_markdown, "github": annotations}


def summary(comparison: Comparison) -> list[str]:
    """The outcome, what it rests on, and what was not compared."""
    worse = sum(row["change"] == "worse" for row in comparison.changes)
    unknown = sum(row["change"] == "cant_tell" for row in comparison.changes)
    shared = [row for row in comparison.stacks if row["turns_before"] and row["turns_after"]]
    before, after = (sum(row[f"turns_{side}"] for row in shared) for side in SIDES)
    lines = [
        f"{counted(worse, 'lane') if worse else 'No lane'} got worse."
        + (f" {counted(unknown, 'lane')} could not be compared." if unknown else ""),
        f"Compared {counted(len(shared), 'stack')}: "
        f"{counted(before, 'turn')} before, and {after:,} after.",
    ]
    for side, other in (SIDES, SIDES[::-1]):
        if alone := [row["stack"] for row in comparison.stacks if not row[f"turns_{other}"]]:
            lines.append(f"Not compared, as they ran only {side}: {listed(alone)}.")
    return [*lines, *comparison.problems]


def _said(row: Row) -> str:
    before, after = _figures(row)
    example = f" See the turn {_example(row)}." if _example(row) else ""
    return f"{row['label']}: {before} before, {after} after.{example}"


def _figures(row: Row) -> list[str]:
    return [
        f"{row[f'bad_{side}']:,} of {row[f'count_{side}']:,}"
        if row["unit"] == "percent"
        else f"{row[f'value_{side}']:,.0f}"
        for side in SIDES
    ]


def _example(row: Row) -> str:
    return row["example_turn_id"] or ""
