"""Read a registry that is a spreadsheet or a plain list of names."""

import re
from pathlib import Path

from lanewatch.files.delimited import Cells, open_rows
from lanewatch.files.header import BLANK, DELIMITERS, find_layout, parse
from lanewatch.project.registry.entries import Kind, field_key
from lanewatch.project.registry.tree import Node, RegistryError, Table

_TOTALS = ("Total", "TOTAL", "Totals", "Grand Total", "Sum")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_BULLET = re.compile(r"^[-*•]\s+")
_MARKUP = re.compile(r"^[\[{]|\s=\s|:$")


def parse_flat(kind: Kind, path: Path, text: str) -> Node:
    """A table if a header names the entries' column, else a list of names."""
    expected = {*kind.name_keys, *kind.fields}
    header = find_layout(text.splitlines(keepends=True), expected).header
    if not any(field_key(column) in kind.name_keys for column in header):
        return _names(kind, text)
    with open_rows(path, expected) as (header, rows):
        body = [list(map(_cell, row)) for row in rows if not (row[0] or "").startswith("# ")]
    if len(body) > 1 and _is_total(body[-1]):
        del body[-1]
    return [Table(list(zip(header, row, strict=True))) for row in body]


def _is_total(row: Cells) -> bool:
    """A spreadsheet's closing row of sums. A lane named `total` is in lower case, and stays."""
    label, *sums = filter(None, row)
    return label in _TOTALS and bool(sums) and not any(map(str.isalpha, "".join(sums)))


def _cell(cell: str | None) -> str | None:
    return (cell or "").strip(BLANK) or None


def _names(kind: Kind, text: str) -> Node:
    lines = [_COMMENT.sub("", line).strip(BLANK + DELIMITERS) for line in text.split("\n")]
    lines = [_BULLET.sub("", line) for line in lines if line]
    if lines and field_key(lines[0].rstrip(":")) == kind.plural:
        del lines[0]
    rows = [next(parse([line], _delimiter(line))) for line in lines]
    is_table = any(len(row) > 1 for row in rows) and len(rows) > 1
    is_header = len(rows) == 1 and len(rows[0]) > 1 and kind.fields & set(map(field_key, rows[0]))
    if is_table or is_header:
        raise RegistryError(
            f"it has several columns, and none is named `{kind.singular}` or `name`. "
            "Add a header, or keep one name on each line."
        )
    if any(_MARKUP.search(line) for line in lines):
        raise RegistryError(
            "it is not a plain list of names. If it is TOML, YAML or JSON, give it that ending."
        )
    return [name for row in rows for cell in row if (name := _cell(cell))]


def _delimiter(line: str) -> str:
    return max(DELIMITERS, key=line.count)
