"""Traces of any size: those of five real frameworks over and over, with synthetic documents."""

import gzip
import json
import re
from collections.abc import Iterator
from itertools import accumulate, count, cycle
from pathlib import Path
from random import Random
from typing import Any

SAMPLES = Path(__file__).parents[2] / "tests" / "python" / "traces" / "data"
FRAMEWORKS = ("pydantic-ai", "langgraph", "openai-agents", "strands", "vercel-ai")
AS_OF = "2026-11-18"
DOCUMENTS = 10

_DOCUMENT = "@document@"
_COMMON_WORDS = """
    the of and to a in is that for it with as was on be by at this have from or are not you your
    which an they will one all their there can has more when if about what other into than some
    time only first also after most order over such where before between each customer account
    days should these then those under within without answer question search notes number
"""


def lines(*, leave_out_prose: bool = False) -> Iterator[str]:
    """Endless OTLP JSON. With prose, every second trace fetches documents that no prompt holds."""
    return _with_prose() if leave_out_prose else _copies(_samples())


def _samples() -> list[str]:
    packed = ((SAMPLES / f"{name}.jsonl.gz").read_bytes() for name in FRAMEWORKS)
    return b"".join(map(gzip.decompress, packed)).decode().splitlines(keepends=True)


def _copies(lines: list[str]) -> Iterator[str]:
    """The lines over and over, each time under new ids."""
    pieces = [re.split(r'(?<="traceId":")\w{8}|(?<="traceId": ")\w{8}', line) for line in lines]
    return (f"{copy:08x}".join(each) for copy in count() for each in pieces)


def _with_prose() -> Iterator[str]:
    marked: list[str] = []
    fetches = cycle([True, False])
    for line in _samples():
        marked.append(line)
        for batch in json.loads(line)["resourceSpans"]:
            spans = (span for scope in batch["scopeSpans"] for span in scope["spans"])
            roots = (span for span in spans if not span.get("parentSpanId"))
            marked += [_retrieval(batch["resource"], root) for root in roots if next(fetches)]
    documents = _prose(Random(1))
    for line in _copies(marked):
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


def _prose(random: Random) -> Iterator[str]:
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


def write(path: Path, lines: Iterator[str], size: float) -> None:
    with path.open("a", encoding="utf-8") as file:
        while size > 0:
            size -= file.write(next(lines))
