"""A user's dbt project: where it is, what its vars say, and where its seeds are.

No other module reads a var or looks for a seed.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lanewatch.errors import LanewatchError
from lanewatch.project.package import Macros, SettingError, macro_value

PROJECT_FILE = "dbt_project.yml"
DEFAULT_FOLDER = Path("audit")
VAR_PREFIX = "lanewatch_"


@dataclass(frozen=True)
class Project:
    root: Path

    @classmethod
    def find(cls, start: Path | None = None) -> "Project":
        """The project in `start`. By default it is the nearest one, or else the one in ./audit."""
        here = (start or Path.cwd()).resolve()
        for folder in [here] if start else [here, *here.parents, here / DEFAULT_FOLDER]:
            if (folder / PROJECT_FILE).is_file():
                return cls(folder)
        raise LanewatchError(
            f"{here} is not a dbt project: it has no {PROJECT_FILE}. "
            "Pass --project-dir, or make a project with `lanewatch audit` or `lanewatch init`."
        )

    @property
    def published(self) -> Path:
        return self.root / "output" / "lanewatch.duckdb"

    @property
    def seeds(self) -> Path:
        """The folder to which a new seed is written."""
        return self._seed_folders[0]

    @property
    def package_link(self) -> Path:
        """Where dbt looks for the lanewatch package."""
        folder = self.config.get("packages-install-path") or "dbt_packages"
        return self.root / str(folder) / "lanewatch"

    @property
    def is_checkout(self) -> bool:
        """Whether this is lanewatch itself, which builds the demo."""
        return self.config.get("name") == "lanewatch"

    def path(self, written: str) -> Path:
        """A path from the vars. A relative one starts at the project, not the working directory."""
        return self.root / Path(written).expanduser()

    @cached_property
    def config(self) -> dict[str, Any]:
        file = self.root / PROJECT_FILE
        config = _read_yaml(file)
        if not isinstance(config, dict):
            raise LanewatchError(f"{file} holds no project. Restore it, or run `lanewatch init`.")
        return config

    @cached_property
    def vars(self) -> dict[str, Any]:
        """The vars as the package sees them: those scoped to it win over the global ones."""
        written = self.config.get("vars") or {}
        if not written and (file := self.root / "vars.yml").is_file():  # dbt 1.12 reads it.
            content = _read_yaml(file)
            written = (isinstance(content, dict) and content.get("vars")) or {}
        demo = macro_value("demo_settings") if self.is_checkout else {}
        defaults = {VAR_PREFIX + name: value for name, value in demo.items()}
        return {**defaults, **written, **(written.get("lanewatch") or {})}

    def macro(self, name: str, *arguments: Any) -> Any:
        """What a macro of the package gives under the project's vars. The macros check those."""
        try:
            return Macros(self.vars)[name](*arguments)
        except SettingError as error:
            raise LanewatchError(f"{self.root / PROJECT_FILE}: {error}") from None

    def setting(self, name: str) -> Any:
        """The var `lanewatch_<name>`, or its default."""
        return self.macro("setting", name)

    @cached_property
    def registries(self) -> dict[str, Path]:
        return {kind: self.path(path) for kind, path in self.macro("registry_files").items()}

    @property
    def seed_files(self) -> dict[str, Path]:
        """Where each lanewatch seed that the project supplies is, or would be written."""
        return {name: self.seed_file(name) for name in self._seed_names}

    def seed_file(self, name: str) -> Path:
        stem = self._seed_names.get(name, name)
        found = [file for folder in self._seed_folders for file in sorted(folder.rglob("*.csv"))]
        return {file.stem: file for file in found}.get(stem, self.seeds / f"{stem}.csv")

    def seed_rows(self, name: str) -> list[dict[str, str | None]]:
        """The rows that a build would see. A seed that is absent or not supplied has none."""
        from lanewatch.files.seeds import read_seed

        file = self.seed_file(name)
        return read_seed(file, name) if name in self._seed_names and file.exists() else []

    @property
    def _seed_folders(self) -> list[Path]:
        written = None if self.is_checkout else self.config.get("seed-paths")
        return [self.root / str(folder) for folder in written or ["seeds"]]

    @cached_property
    def _seed_names(self) -> dict[str, str]:
        """lanewatch's name for each seed that the project supplies, and the project's for it."""
        supplied = self.macro("supplied_seeds")
        return (
            {name: name for name in macro_value("seed_columns")} if supplied is None else supplied
        )


def _read_yaml(file: Path) -> Any:
    import yaml

    try:
        return yaml.safe_load(file.read_bytes())
    except (yaml.YAMLError, OSError) as error:
        raise LanewatchError(f"{file} cannot be read: {error}\nMend that and retry.") from error
