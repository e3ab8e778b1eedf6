"""Time the load of traces beside a bare `json.loads` pass, and print the figures as Markdown."""

import argparse
import gzip
import json
import re
import time
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmark.build import TOOLS, build, run
from benchmark.load_table import load_table

SAMPLES = Path(__file__).parents[2] / "tests" / "python" / "traces" / "data"
FRAMEWORKS = ("pydantic-ai", "langgraph", "openai-agents", "strands", "vercel-ai")
AS_OF = "2026-11-18"
MAX_RATIO = 3


def _lines() -> Iterator[str]:
    """The traces that five real frameworks wrote, over and over, each time under new ids."""
    lines = [
        re.split(r'(?<="traceId":")\w{8}|(?<="traceId": ")\w{8}', line)
        for name in FRAMEWORKS
        for line in gzip.decompress((SAMPLES / f"{name}.jsonl.gz").read_bytes())
        .decode()
        .splitlines(keepends=True)
    ]
    for copy in range(1 << 32):
        for pieces in lines:
            yield f"{copy:08x}".join(pieces)


def write(path: Path, lines: Iterator[str], size: float) -> None:
    with path.open("a", encoding="utf-8") as file:
        while size > 0:
            size -= file.write(next(lines))


def bare_pass(path: Path) -> tuple[float, int]:
    """How long it takes to parse each line and count its spans, and that count."""
    started, count = time.perf_counter(), 0
    with path.open("rb") as file:
        for line in file:
            for batch in json.loads(line)["resourceSpans"]:
                count += sum(len(scope["spans"]) for scope in batch["scopeSpans"])
    return time.perf_counter() - started, count


def measure(megabytes: int, scratch: Path) -> str:
    log, project, lines = scratch / "traces.jsonl", scratch / "audit", _lines()
    write(log, lines, megabytes * 1e6)
    bare, spans = bare_pass(log)
    run([TOOLS / "lanewatch", "init", project, "--store", log], scratch / "init.log")
    # The samples have planted drops, which would fail the build.
    settings = {"lanewatch_as_of": AS_OF, "lanewatch_severity": {"outage": "warn"}}
    options = ("--vars", json.dumps(settings))
    first = build(project, "first", *options)
    write(log, lines, megabytes * 1e6 / 30)
    nightly = build(project, "nightly", *options)
    title = f"{megabytes:,} MB of traces, {spans:,} spans"
    return load_table(title, bare, first, nightly, MAX_RATIO)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark.traces", description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000, help="default: %(default)s")
    parser.add_argument("--dir", type=Path, help="keep the traces and the project in this folder")
    args = parser.parse_args()
    with nullcontext(args.dir) if args.dir else TemporaryDirectory(prefix="lanewatch-") as scratch:
        Path(scratch).mkdir(parents=True, exist_ok=True)
        print(measure(args.megabytes, Path(scratch).resolve()))


if __name__ == "__main__":
    main()
