"""The presets, read from the same files as the SQL reads: one for each in macros/presets."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from lanewatch.files.seeds import SeedRow
from lanewatch.project.package import Macros, macro_value


@dataclass(frozen=True)
class Preset:
    """CONTRIBUTING.md describes each part."""

    name: str
    title: str
    stores: Mapping[str, Mapping[str, Any]]
    inputs: Mapping[str, Any] = field(default_factory=dict)
    traces: Mapping[str, str] = field(default_factory=dict)
    scan: Mapping[str, Any] = field(default_factory=dict)
    seeds: Mapping[str, list[SeedRow]] = field(default_factory=dict)
    install: Mapping[str, Any] = field(default_factory=dict)
    shows: list[str] = field(default_factory=list)
    cannot_show: list[str] = field(default_factory=list)

    def variants(self, role: str, stores: Collection[str]) -> list[dict[str, Any] | None]:
        """The mappings of `role`, best first, that a build with these stores would try."""
        given = {"mode": "standalone", "preset": self.name, "stores": dict.fromkeys(stores)}
        found = Macros({f"lanewatch_{k}": v for k, v in given.items()})["preset_variants"](role)
        return list(found) if found[0] else []


def preset_names() -> list[str]:
    return list(macro_value("preset_names"))


@cache
def read_preset(name: str) -> Preset:
    parts = Macros()["preset_named"](name)
    return Preset(name, **{k: v for k, v in parts.items() if k in Preset.__dataclass_fields__})
