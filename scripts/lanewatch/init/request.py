"""What `lanewatch init` was asked for, and the project that answers it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lanewatch.files.seeds import SeedRow
from lanewatch.project.presets import Preset

NO_PRESET = "none"


@dataclass(frozen=True)
class Request:
    folder: Path
    vodou: Path | None = None
    preset: str | None = None
    stores: list[Path] = field(default_factory=list)
    registries: dict[str, Path] = field(default_factory=dict)
    trees: list[Path] = field(default_factory=list)
    maps: list[str] = field(default_factory=list)
    slices: list[str] = field(default_factory=list)
    time_zone: str = "UTC"
    date_order: str | None = None
    stack_variable: str | None = None


@dataclass(frozen=True)
class Input:
    """The table that plays a role. A column that is None is switched off."""

    store: str
    table: str
    columns: dict[str, Any]
    where: str | None = None
    values: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    from_preset: dict[str, Any] | None = None

    @property
    def mapping(self) -> dict[str, Any]:
        """As the loader takes it."""
        return self.from_preset or {"table": self.table, "columns": self.columns}


@dataclass
class Plan:
    registries: dict[str, Path]
    trees: list[Path]
    stores: dict[str, Path] = field(default_factory=dict)
    optional_stores: set[str] = field(default_factory=set)
    preset: Preset | None = None
    stack_variable: str | None = None
    inputs: dict[str, Input] = field(default_factory=dict)
    renamed_tables: dict[str, str] = field(default_factory=dict)
    seeds: dict[str, list[SeedRow]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
