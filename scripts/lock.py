"""Write requirements/*.txt as plain pins.

On Python 3.11 it writes the layers, each adding to the one before it. On Python 3.14, which takes
another dbt, it writes python3.14.txt.
"""

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
# dbt 1.12 runs without it, and it downloads from GitHub while it builds.
LEFT_OUT = "dbt-core-experimental-parser"


def resolve(*arguments: str) -> list[dict[str, Any]]:
    """The metadata of each package that pip would install."""
    command = [sys.executable, "-m", "pip", "install", "--dry-run", "--ignore-installed"]
    command += ["--quiet", "--report", "-", *arguments]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return [package["metadata"] for package in report["install"]]


def pins(packages: list[dict[str, Any]]) -> set[str]:
    return {f"{package['name'].lower()}=={package['version']}" for package in packages}


def write(name: str, pinned: set[str]) -> None:
    lines = ["# Written by `make lock`.", *sorted(pinned), ""]
    (ROOT / "requirements" / f"{name}.txt").write_text("\n".join(lines), encoding="utf-8")


def lock_layers(layers: dict[str, list[str]]) -> None:
    """All are resolved together first, so that the layers agree on what they share."""
    together = pins(resolve(*(name for layer in layers.values() for name in layer)))
    wanted: list[str] = []
    written: set[str] = set()
    with tempfile.TemporaryDirectory() as folder:
        constraints = Path(folder, "all.txt")
        constraints.write_text("\n".join(together), encoding="utf-8")
        for name, layer in layers.items():
            wanted += layer
            added = pins(resolve(*wanted, "--constraint", str(constraints))) - written
            written |= added
            write(name, added)


def lock_python_3_14(requirements: list[str]) -> None:
    """dbt and its adapter are resolved by hand, since pip cannot leave a dependency out."""
    dbt = resolve("--no-deps", *(name for name in requirements if name.startswith("dbt-")))
    needed = requirements + [name for package in dbt for name in package["requires_dist"]]
    others = [name for name in needed if not name.startswith((LEFT_OUT, "dbt-core", "dbt-duckdb"))]
    write("python3.14", pins(dbt) | pins(resolve(*others)))


def main() -> None:
    config = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    extras = config["project"]["optional-dependencies"]
    groups = config["dependency-groups"]
    build = config["project"]["dependencies"] + groups["editable"]
    if sys.version_info >= (3, 14):
        lock_python_3_14(build)
    else:
        engines = extras["postgres"] + extras["spark"]
        lock_layers({"build": build, "test": groups["test"], "engines": engines})


if __name__ == "__main__":
    main()
