import json
import sys

import pytest

from lanewatch.build import runner
from support.projects import write
from support.published import BAD_NIGHT, edited


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "lanes.txt", "recall\n")


@pytest.fixture
def dbt(elsewhere, tmp_path, monkeypatch):
    """Makes dbt log the events given, as `(name, data)`, and then run the Python in `ending`."""

    def stand_in(*events, ending=""):
        lines = [
            json.dumps({"info": {"name": name, "invocation_id": "tonight"}, "data": data})
            for name, data in events
        ]
        script = write(tmp_path / "stand_in.py", f"print(*{lines!r}, sep='\\n')\n{ending}")
        monkeypatch.setattr(runner, "_DBT", (sys.executable, script))

    return stand_in


@pytest.fixture
def publish(demo, tmp_path):
    def after(*edits):
        tonight = "update build_history set build_id = 'tonight'"
        project = edited(demo.project, tmp_path / "audit", BAD_NIGHT, tonight, *edits)
        write(project / "dbt_project.yml", "vars: {lanewatch_mode: standalone}")
        return project

    return after
