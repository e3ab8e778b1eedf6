"""What must be checked before dbt parses a project, since dbt would crash on it or ignore it."""

import warnings
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from dbt.flags import get_flags

from lanewatch.errors import LanewatchError
from lanewatch.project.config import PROJECT_FILE, VAR_PREFIX, Project
from lanewatch.project.package import macro_value
from lanewatch.project.sync import check_package, check_seeds


def uses_lanewatch(project: Project) -> bool:
    try:
        return project.is_checkout or any(str(name).startswith(VAR_PREFIX) for name in project.vars)
    except (LanewatchError, TypeError):
        return False  # dbt has its own message for a broken project file.


def check_project(project: Project, cli_vars: Mapping[str, Any]) -> None:
    known = [VAR_PREFIX + name for name in macro_value("setting_specs")]
    for name in map(str, {**project.vars, **cli_vars}):
        if name.startswith(VAR_PREFIX) and name not in known and name != project.config.get("name"):
            nearest = get_close_matches(name, known, n=1, cutoff=0)[0]
            raise LanewatchError(
                f"{name} is not a setting of lanewatch. Did you mean {nearest}? "
                f"Mend it under `vars` in {project.root / PROJECT_FILE}, or in --vars."
            )
    check_seeds(project)
    if getattr(get_flags(), "WHICH", None) not in ("clean", "deps"):
        check_package(project)
    # dbt's seed reader warns of headers that staging takes in its stride.
    warnings.filterwarnings("ignore", module=r"agate\.|dbt_common\.clients\.agate_helper")
