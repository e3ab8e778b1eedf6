"""What every engine offers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

SCHEMA = "analytics"
Rows = list[tuple[Any, ...]]


class Engine(Protocol):
    """A running engine. Its `title` names it and its version."""

    title: str

    @property
    def profile(self) -> dict[str, Any]:
        """An output of profiles.yml."""

    def load(self, schemas: Mapping[str, Path]) -> None:
        """Make each schema, with a table for each Parquet file in its folder."""

    def query(self, statements: Sequence[str]) -> list[Rows]:
        """The rows of each statement."""
