"""Time the load of traces beside a bare `json.loads` pass, and print the figures as Markdown."""

import argparse
import gzip
import json
import re
import time
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import accumulate, count, cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from benchmark.build import TOOLS, build, run
from benchmark.load_table import load_table

SAMPLES = Path(__file__).parents[2] / "tests" / "python" / "traces" / "data"
FRAMEWORKS = ("pydantic-ai", "langgraph", "openai-agents", "strands", "vercel-ai")
AS_OF = "2026-11-18"
DOCUMENTS = 3

_DOCUMENT = "@document@"
_COMMON_WORDS = """
    the of and to a in is that for it with as was on be by at this have from or are not you your
    which an they will one all their there can has more when if about what other into than some
    time only first also after most order over such where before between each customer account
    days should these then those under within without answer question search notes number
"""


def _samples() -> list[str]:
    packed = ((SAMPLES / f"{name}.jsonl.gz").read_bytes() for name in FRAMEWORKS)
    return b"".join(map(gzip.decompress, packed)).decode().splitlines(keepends=True)


def _copies(lines: list[str]) -> Iterator[str]:
    """The lines over and over, each time under new ids."""
    pieces = [re.split(r'(?<="traceId":")\w{8}|(?<="traceId": ")\w{8}', line) for line in lines]
    return (f"{copy:08x}".join(each) for copy in count() for each in pieces)


def plain_lines() -> Iterator[str]:
    """The traces that five real frameworks wrote."""
    return _copies(_samples())


def prose_lines() -> Iterator[str]:
    """The same, but every second trace also fetches new documents, which no prompt holds."""
    lines: list[str] = []
    fetches = cycle([True, False])
    for line in _samples():
        lines.append(line)
        for batch in json.loads(line)["resourceSpans"]:
            spans = (span for scope in batch["scopeSpans"] for span in scope["spans"])
            roots = (span for span in spans if not span.get("parentSpanId"))
            lines += [_retrieval(batch["resource"], root) for root in roots if next(fetches)]
    documents = prose(Random(1))
    for line in _copies(lines):
        yield re.sub(_DOCUMENT, lambda _: next(documents), line)


def _retrieval(resource: dict[str, Any], root: dict[str, Any]) -> str:
    found = [{"id": f"page-{number}", "content": _DOCUMENT} for number in range(DOCUMENTS)]
    attributes = {
        "gen_ai.operation.name": "retrieval",
        "gen_ai.data_source.id": "handbook",
        "gen_ai.retrieval.query.text": "What does the handbook say about this?",
        "gen_ai.retrieval.documents": json.dumps(found),
    }
    span = {
        "traceId": root["traceId"],
        "spanId": root["spanId"][::-1],
        "parentSpanId": root["spanId"],
        "name": "retrieval handbook",
        "startTimeUnixNano": root["startTimeUnixNano"],
        "endTimeUnixNano": root["startTimeUnixNano"],
        "attributes": [{"key": k, "value": {"stringValue": v}} for k, v in attributes.items()],
    }
    batch = {"resource": resource, "scopeSpans": [{"spans": [span]}]}
    return json.dumps({"resourceSpans": [batch]}) + "\n"


def prose(random: Random) -> Iterator[str]:
    """Synthetic documents of 1 to 2 kB. As in English, a few words make up half of the text."""
    syllables = [a + b + c for a in "bcdfglmnprstv" for b in "aeiou" for c in ("", "n", "r", "s")]
    rare = ["".join(random.choices(syllables, k=random.randint(2, 3))) for _ in range(20_000)]
    rare[::50] = map(str, random.sample(range(2000), len(rare[::50])))
    words = [*_COMMON_WORDS.split(), *rare]
    weights = list(accumulate(1 / rank for rank in range(2, len(words) + 2)))

    def clause() -> str:
        return " ".join(random.choices(words, cum_weights=weights, k=random.randint(5, 14)))

    clauses = [clause() for _ in range(20_000)]
    while True:
        size, text = random.randint(1000, 2000), ""
        while len(text) < size:
            text += ", ".join(random.choices(clauses, k=random.randint(1, 3))).capitalize() + ". "
        yield text.rstrip()


CASES = {"plain": (plain_lines, 2.5), "prose": (prose_lines, 5)}
"""The lines of each, and the most bare passes that its first load may take."""


def write(path: Path, lines: Iterator[str], size: float) -> None:
    with path.open("a", encoding="utf-8") as file:
        while size > 0:
            size -= file.write(next(lines))


def bare_pass(path: Path) -> tuple[float, int]:
    """How long it takes to parse each line and count its spans, and that count."""
    started, spans = time.perf_counter(), 0
    with path.open("rb") as file:
        for line in file:
            for batch in json.loads(line)["resourceSpans"]:
                spans += sum(len(scope["spans"]) for scope in batch["scopeSpans"])
    return time.perf_counter() - started, spans


def measure(case: str, megabytes: int, scratch: Path) -> str:
    make_lines, max_ratio = CASES[case]
    scratch.mkdir(parents=True, exist_ok=True)
    log, project, lines = scratch / "traces.jsonl", scratch / "audit", make_lines()
    write(log, lines, megabytes * 1e6)
    bare, spans = bare_pass(log)
    run([TOOLS / "lanewatch", "init", project, "--store", log], scratch / "init.log")
    # The samples have planted drops, which would fail the build.
    settings = {"lanewatch_as_of": AS_OF, "lanewatch_severity": {"outage": "warn"}}
    options = ("--vars", json.dumps(settings))
    first = build(project, "first", *options)
    write(log, lines, megabytes * 1e6 / 30)
    nightly = build(project, "nightly", *options)
    title = f"{megabytes:,} MB of traces ({case}), {spans:,} spans"
    return load_table(title, bare, first, nightly, max_ratio)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark.traces", description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000, help="default: %(default)s")
    parser.add_argument("--case", choices=CASES, help="default: each in turn")
    parser.add_argument("--dir", type=Path, help="keep the traces and the project in this folder")
    args = parser.parse_args()
    with nullcontext(args.dir) if args.dir else TemporaryDirectory(prefix="lanewatch-") as scratch:
        for case in [args.case] if args.case else CASES:
            folder = Path(scratch).resolve() / case
            print(measure(case, args.megabytes, folder), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
