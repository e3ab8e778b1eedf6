"""Write requirements/*.txt: plain pins, each file adding to the one before it."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def resolve(requirements: list[str], constraints: Path | None = None) -> set[str]:
    command = [sys.executable, "-m", "pip", "install", "--dry-run", "--ignore-installed"]
    command += ["--quiet", "--report", "-", *requirements]
    command += ["--constraint", str(constraints)] if constraints else []
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    packages = (package["metadata"] for package in report["install"])
    return {f"{package['name'].lower()}=={package['version']}" for package in packages}


def main() -> None:
    config = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    extras = config["project"]["optional-dependencies"]
    groups = config["dependency-groups"]
    layers = {
        "build": config["project"]["dependencies"] + groups["editable"],
        "test": groups["test"],
        "engines": extras["postgres"] + extras["spark"],
    }
    # All are resolved together first, so that the layers agree on what they share.
    everything = ROOT / "requirements" / "all.tmp"
    pins = resolve([name for layer in layers.values() for name in layer])
    everything.write_text("\n".join(pins), encoding="utf-8")
    wanted: list[str] = []
    written: set[str] = set()
    try:
        for name, layer in layers.items():
            wanted += layer
            added = resolve(wanted, everything) - written
            written |= added
            lines = ["# Written by `make lock`.", *sorted(added), ""]
            (ROOT / "requirements" / f"{name}.txt").write_text("\n".join(lines), encoding="utf-8")
    finally:
        everything.unlink()


if __name__ == "__main__":
    main()
