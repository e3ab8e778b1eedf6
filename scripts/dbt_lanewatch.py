"""dbt imports each top-level `dbt_*` module before it parses a project.

That is the only moment at which a seed in UTF-16 can get a message instead of a traceback.
"""

from pathlib import Path

from dbt.flags import get_flags
from dbt.plugins.manager import dbtPlugin

from lanewatch.build.context import running_project
from lanewatch.build.garbage import collect_less_often
from lanewatch.files.private import close, close_project, write_privately


class LanewatchPreflight(dbtPlugin):  # type: ignore[misc]
    def initialize(self) -> None:
        from lanewatch.build.preflight import check_project, uses_lanewatch

        project = running_project()
        if uses_lanewatch(project):
            if project.setting("mode") == "standalone":
                collect_less_often()
                write_privately()
                close_project(project.root)
                close(Path(getattr(get_flags(), "LOG_PATH", "logs"), "dbt.log"))
            check_project(project, getattr(get_flags(), "VARS", None) or {})


plugins = [LanewatchPreflight]
