"""The Python packages import each other in one direction."""

import ast
from pathlib import Path

import pytest

import lanewatch

ROOT = Path(lanewatch.__file__).parent
LAYERS = ["project", "inputs", "init", "cli"]
"""Each may import only those before it."""


def imported_by(package):
    """The packages of lanewatch that it imports anywhere, also inside a function."""
    names = set()
    for file in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names |= {start + alias.name for alias in node.names}
    return {name.split(".")[1] for name in names if name.startswith("lanewatch.")}


@pytest.mark.parametrize("place", range(len(LAYERS)), ids=LAYERS)
def test_a_package_imports_none_above_it(place):
    imported = imported_by(LAYERS[place])
    assert imported.isdisjoint(LAYERS[place + 1 :])
    assert place == 0 or LAYERS[place - 1] in imported
