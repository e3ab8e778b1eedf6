"""What `lanewatch init` was asked for, and the project that answers it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lanewatch.errors import LanewatchError
from lanewatch.files.seeds import SeedRow
from lanewatch.project.package import Macros, SettingError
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
    presets: list[Preset] = field(default_factory=list)
    span_stores: list[str] = field(default_factory=list)
    stack_variable: str | None = None
    inputs: dict[str, Input] = field(default_factory=dict)
    renamed_tables: dict[str, str] = field(default_factory=dict)
    seeds: dict[str, list[SeedRow]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def check_option(option: str, macro: str, argument: str, **settings: Any) -> None:
    """Refuse an option for the same reason as a build would refuse the var that it becomes."""
    given = {f"lanewatch_{name}": value for name, value in settings.items()}
    try:
        Macros({"lanewatch_mode": "standalone"} | given)[macro](argument)
    except SettingError as error:
        raise LanewatchError(f"{option} {error.problem}.") from None
