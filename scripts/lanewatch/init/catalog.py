"""The tables of the given stores. Only names are read, never rows."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from lanewatch.inputs.stores import open_store


@dataclass(frozen=True)
class Table:
    store: str
    name: str
    path: Path

    def __str__(self) -> str:
        return f"{self.store}:{self.name}"

    def columns(self) -> list[str]:
        """Read on demand, so that a damaged table that plays no role does no harm."""
        with open_store(self.path) as store:
            return store.columns(self.name)


def list_tables(stores: Mapping[str, Path]) -> list[Table]:
    tables = []
    for name, path in stores.items():
        with open_store(path) as store:
            tables += [Table(name, table, path) for table in store.tables()]
    return tables


def add_store(stores: dict[str, Path], wanted: str, path: Path) -> str:
    """Put `path` among `stores` under a distinct plain name like `wanted`, and give that name."""
    letters = unicodedata.normalize("NFKD", wanted).encode("ascii", "ignore").decode()
    stem = "_".join(re.findall("[a-z0-9]+", letters.lower())) or "store"
    names = chain([stem], (f"{stem}_{number}" for number in count(2)))
    stores[name := next(name for name in names if name not in stores)] = path
    return name
