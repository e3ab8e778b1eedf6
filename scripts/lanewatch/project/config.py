"""A user's dbt project: where it is, and what its vars say."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lanewatch.errors import LanewatchError
from lanewatch.project.package import macro_value

PROJECT_FILE = "dbt_project.yml"


@dataclass(frozen=True)
class Project:
    root: Path

    @classmethod
    def find(cls, start: Path | None = None) -> "Project":
        """The project in `start`, or else the nearest one at or above the working directory."""
        here = (start or Path.cwd()).resolve()
        for folder in [here] if start else [here, *here.parents]:
            if (folder / PROJECT_FILE).is_file():
                return cls(folder)
        raise LanewatchError(
            f"{here} is not a dbt project: it has no {PROJECT_FILE}. "
            "Pass --project-dir, or make a project with `lanewatch init`."
        )

    @property
    def published(self) -> Path:
        return self.root / "output" / "lanewatch.duckdb"

    @property
    def seeds(self) -> Path:
        return self.root / str((self.config.get("seed-paths") or ["seeds"])[0])

    @property
    def is_checkout(self) -> bool:
        """Whether this is lanewatch itself, which builds the demo."""
        return self.config.get("name") == "lanewatch"

    def path(self, written: str) -> Path:
        """A path from the vars. A relative one starts at the project, not the working directory."""
        return self.root / Path(written).expanduser()

    @cached_property
    def config(self) -> dict[str, Any]:
        import yaml

        file = self.root / PROJECT_FILE
        try:
            config = yaml.safe_load(file.read_bytes())
        except (yaml.YAMLError, OSError) as error:
            raise LanewatchError(f"{file} cannot be read: {error}\nMend that and retry.") from error
        if not isinstance(config, dict):
            raise LanewatchError(f"{file} holds no project. Restore it, or run `lanewatch init`.")
        return config

    @cached_property
    def vars(self) -> dict[str, Any]:
        """The vars as the package sees them: those scoped to it win over the global ones."""
        written = self.config.get("vars") or {}
        demo = macro_value("demo_settings") if self.is_checkout else {}
        defaults = {f"lanewatch_{name}": value for name, value in demo.items()}
        return {**defaults, **written, **(written.get("lanewatch") or {})}
