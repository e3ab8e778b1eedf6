"""Lay out lines and tables for a terminal or a log. A name is never read as markup."""

import sys
from collections.abc import Iterable, Sequence

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from lanewatch.present.words import inert, plain

_UNWRAPPED = 100_000
_WIDEST_KEY = 40


def text(value: object, style: str = "") -> Text:
    return Text(plain(value), style)


def grid(rows: Iterable[Sequence[str | Text]], indent: int = 2) -> RenderableType:
    """Aligned columns, of which the last takes the width that is left."""
    cells = [[cell if isinstance(cell, Text) else text(cell) for cell in row] for row in rows]
    widest = _WIDEST_KEY if sys.stdout.isatty() else None
    keys = [Column(overflow="fold", max_width=widest) for _ in cells[0][1:]]
    table = Table.grid(*keys, Column(overflow="fold"), padding=(0, 2))
    for row in cells:
        # Rich measures an empty column too narrow, and then wraps the others.
        table.add_row(*(cell or " " for cell in row))
    return Padding(table, (0, 0, 0, indent), expand=False)


def render(parts: Iterable[RenderableType]) -> str:
    """Wrapped and coloured for a terminal. Piped, each row stays on one line, for grep."""
    console = Console(width=None if sys.stdout.isatty() else _UNWRAPPED)
    with console.capture() as capture:
        for part in parts:
            console.print(part)
    return inert("\n".join(line.rstrip() for line in capture.get().splitlines()))
