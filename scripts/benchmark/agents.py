"""Time the load of coding agents' logs beside a bare `json.loads` pass, and print Markdown."""

import argparse
import json
import time
from contextlib import nullcontext
from datetime import timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmark.agent_logs import AGENTS, DAYS, START, write
from benchmark.build import TOOLS, build, run
from benchmark.load_table import load_table

MAX_RATIO = 2


def bare_pass(folder: Path) -> float:
    started = time.perf_counter()
    for path in folder.iterdir():
        with path.open("rb") as file:
            for line in file:
                json.loads(line)
    return time.perf_counter() - started


def measure(agent: str, megabytes: int, scratch: Path) -> str:
    logs, project, random = scratch / "logs", scratch / "audit", Random(1)
    write(agent, logs, megabytes * 1e6, random)
    bare = bare_pass(logs)
    run([TOOLS / "lanewatch", "init", project, "--store", logs], scratch / "init.log")
    clock = ("--vars", json.dumps({"lanewatch_as_of": str(START.date() + timedelta(DAYS + 1))}))
    first = build(project, "first", *clock)
    write(agent, logs, megabytes * 1e6 / 30, random)
    nightly = build(project, "nightly", *clock)
    return load_table(f"{megabytes:,} MB of {agent}'s logs", bare, first, nightly, MAX_RATIO)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark.agents", description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000, help="default: %(default)s")
    parser.add_argument("--agent", choices=AGENTS, help="default: each in turn")
    parser.add_argument("--dir", type=Path, help="keep the logs and the projects in this folder")
    args = parser.parse_args()
    with nullcontext(args.dir) if args.dir else TemporaryDirectory(prefix="lanewatch-") as scratch:
        for agent in [args.agent] if args.agent else AGENTS:
            folder = Path(scratch).resolve() / agent.lower().replace(" ", "-")
            print(measure(agent, args.megabytes, folder), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
