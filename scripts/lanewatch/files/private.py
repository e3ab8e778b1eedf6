"""What lanewatch writes is its owner's alone, since a store's ids and names are in it."""

import os
import stat
from contextlib import suppress
from pathlib import Path

OTHERS = stat.S_IRWXG | stat.S_IRWXO
_WRITTEN = ("state", "output", "logs", "target")


def write_privately() -> None:
    """Holds for this process and its children, so also for dbt, DuckDB and temporary files."""
    os.umask(os.umask(OTHERS) | OTHERS)


def close_project(root: Path) -> None:
    """Close what dbt wrote before lanewatch had a say, and what an earlier release left open."""
    for name in _WRITTEN:
        close(root / name)
        for folder, folders, files in os.walk(root / name):
            for entry in (Path(folder, each) for each in (*folders, *files)):
                if not entry.is_symlink():
                    close(entry)


def close(path: Path) -> None:
    with suppress(OSError):  # It is absent, another user's, or on a volume that has no modes.
        if (mode := stat.S_IMODE(path.stat().st_mode)) & OTHERS:
            path.chmod(mode & ~OTHERS)
