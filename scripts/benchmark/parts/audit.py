"""`lanewatch audit` of 96 traces that three frameworks wrote: in a new folder, and then again."""

import gzip
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmark import report, traces
from benchmark.data import Data
from benchmark.parts import Bench, Figures, Peak
from benchmark.process import Usage
from benchmark.report import Target

MOST_OF_THE_OTHER = 0.7
RUNS = ("first", "repeated")


def inputs(bench: Bench) -> list[Data]:
    return [Data("few-traces", _unpack)]


def measure(bench: Bench) -> Figures:
    folder = bench.folder / "audit"
    store = inputs(bench)[0].copy(bench.data, folder / "traces")
    found: dict[tuple[str, str], list[Usage]] = defaultdict(list)
    for number in range(bench.rounds):
        for checkout in bench.in_turn(number):
            project = folder / f"{checkout.folder_name}-{number}"
            for run in RUNS:
                usage = checkout.audit(project, run, "--store", store, "--as-of", traces.AS_OF)
                found[run, checkout.name].append(usage)

    cpu = {key: median(usage.cpu_seconds for usage in usages) for key, usages in found.items()}
    for run in RUNS:
        yield Peak(max(u.peak_bytes for u in found[run, bench.ours.name]), "the small audit")
        if bench.other:
            label = f"Audit of 96 traces, {run}: processor time beside {bench.other.name}"
            ours, other = cpu[run, bench.ours.name], cpu[run, bench.other.name]
            yield Target.ratio(label, ours, other, MOST_OF_THE_OTHER)
    rows = [
        [
            ", ".join(key),
            f"{median(usage.seconds for usage in usages):.1f} s",
            f"{cpu[key]:.1f} s",
            ", ".join(f"{usage.cpu_seconds:.1f}" for usage in usages),
            f"{max(usage.peak_bytes for usage in usages) / 1e9:.2f} GB",
        ]
        for key, usages in found.items()
    ]
    yield report.table(
        ["Audit of 96 traces", "Time", "Processor time", "Each", "Peak memory"], rows
    )


def _unpack(folder: Path) -> None:
    for name in ("langgraph.jsonl", "openai-agents.jsonl", "pydantic-ai.jsonl"):
        (folder / name).write_bytes(gzip.decompress((traces.SAMPLES / f"{name}.gz").read_bytes()))
