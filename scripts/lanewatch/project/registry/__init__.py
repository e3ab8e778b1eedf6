"""Read a registry of lanes, stacks or processes as the rows of its seeds."""

import re
from pathlib import Path

from lanewatch.errors import LanewatchError
from lanewatch.files.content import unreadable
from lanewatch.files.seeds import SeedRow
from lanewatch.files.text import read_text
from lanewatch.project.package import macro_value
from lanewatch.project.registry.entries import KINDS, Kind, find_entries
from lanewatch.project.registry.flat import parse_flat
from lanewatch.project.registry.rows import ROWS_OF
from lanewatch.project.registry.tree import Node, RegistryError, parse_json, parse_toml, parse_yaml

__all__ = ["KINDS", "read_registry"]

MAX_BYTES = 1_000_000

_PARSERS = {".toml": parse_toml, ".yaml": parse_yaml, ".yml": parse_yaml, ".json": parse_json}
_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
_FLAT_ENDINGS = (".csv", ".tsv", ".txt", ".list", "")


def read_registry(kind: str, path: Path) -> dict[str, list[SeedRow]]:
    """The rows of each seed that is made from the registry `kind`, a key of `KINDS`."""
    seeds: dict[str, list[SeedRow]] = {
        name: [] for name, seed in macro_value("seed_columns").items() if seed["from"] == kind
    }
    try:
        for entry in find_entries(KINDS[kind], _parse(KINDS[kind], path)):
            for name, row in ROWS_OF[kind](entry):
                seeds[name].append(row)
    except RegistryError as error:
        raise LanewatchError(f"{path} cannot be read as a registry of {kind}: {error}") from error
    return {name: _with_equal_columns(rows) for name, rows in seeds.items()}


def _with_equal_columns(rows: list[SeedRow]) -> list[SeedRow]:
    """A seed has an optional column only if some entry fills it."""
    blank: SeedRow = dict.fromkeys(column for row in rows for column in row)
    return [blank | row for row in rows]


def _parse(kind: Kind, path: Path) -> Node:
    try:
        size = path.stat().st_size
    except OSError as error:
        raise unreadable(path, error) from error
    if size > MAX_BYTES:
        raise RegistryError(
            f"it is over {MAX_BYTES:,} bytes, which is the limit. Check that it is the right file."
        )
    # Text pasted from a page or a chat brings no-break spaces and code fences with it.
    text = _FENCE.sub("", read_text(path).replace("\xa0", " "))
    ending = path.suffix.lower()
    if ending in _PARSERS:
        return _PARSERS[ending](text)
    if ending in _FLAT_ENDINGS:
        return parse_flat(kind, path, text)
    raise RegistryError(
        f"the ending {ending} names no format. Use .toml, .yaml, .json, .csv or, for a list, .txt."
    )
