"""The options that a project was made with, so that `lanewatch audit` can be repeated as typed."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from lanewatch.errors import LanewatchError
from lanewatch.init.request import Request
from lanewatch.project.config import PROJECT_FILE

OPTIONS_FILE = ".init-options.json"


def given_options(request: Request) -> dict[str, Any]:
    """Those that differ from their defaults, as JSON values. Paths start at the project."""

    def relative(path: Path) -> str:
        try:
            return Path(os.path.relpath(path.expanduser(), request.folder)).as_posix()
        except ValueError:  # It is on another drive of Windows.
            return path.as_posix()

    defaults = asdict(Request(request.folder))
    given = {name: value for name, value in asdict(request).items() if value != defaults[name]}
    return dict(json.loads(json.dumps(given, default=relative)))


def options_file(request: Request) -> dict[str, bytes]:
    return {OPTIONS_FILE: f"{json.dumps(given_options(request), indent=2)}\n".encode()}


def require_same_options(request: Request) -> None:
    """Other options would be ignored, and the verdicts taken for those of another store."""
    try:
        recorded = json.loads((request.folder / OPTIONS_FILE).read_bytes())
    except (OSError, ValueError):
        recorded = None
    if given_options(request) != recorded:
        raise LanewatchError(
            f"{request.folder} is already a project, and was not made with these options. "
            f"Leave them out and edit its {PROJECT_FILE}, or name a new folder."
        )
