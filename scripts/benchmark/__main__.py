"""Measure lanewatch against its targets, and print the figures as Markdown.

Each figure also goes to standard error as soon as it is known.
"""

import argparse
import sys
import traceback
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmark import many_lanes, report
from benchmark.checkout import Checkout
from benchmark.data import generate_all
from benchmark.parts import Bench, Part, Peak, audit, files, growth, log
from benchmark.parts.warehouse import Warehouse
from benchmark.report import Target
from lanewatch.errors import LanewatchError

WITH_TARGETS: dict[str, Part] = {
    "log": log,
    "audit": audit,
    "traces": files.TRACES,
    "prose": files.PROSE,
    "growth": growth,
}
ENGINES: dict[str, Part] = {"postgres": Warehouse("postgres"), "spark": Warehouse("spark")}
PARTS: dict[str, Part] = {
    **WITH_TARGETS,
    "claude-code": files.CLAUDE_CODE,
    "codex": files.CODEX,
    **ENGINES,
}
FULL_SIZES = {"events": [1_000_000, 10_000_000], "megabytes": 1000, "turns": many_lanes.TURNS}
MOST_GIGABYTES = 1.5


def measure(bench: Bench, names: list[str], *, are_judged: bool) -> bool:
    """Whether every part ran. A failure or Ctrl-C loses no figure that was already found."""
    targets, peaks, details, unfinished = [], [], [], list(names)
    for name in names:
        try:
            for figure in PARTS[name].measure(bench):
                if isinstance(figure, Peak):
                    peaks.append(figure)
                elif isinstance(figure, Target):
                    targets.append(figure)
                    print(f"{figure.label}: {figure.value:.2f} ({figure.basis})", file=sys.stderr)
                else:
                    details.append(figure)
                    print(figure, end="\n\n", file=sys.stderr)
            unfinished.remove(name)
        except KeyboardInterrupt:
            break
        except Exception:
            traceback.print_exc()

    if peaks:
        size, where = max(peaks)
        targets.append(Target("Peak memory, with workers", size / 1e9, MOST_GIGABYTES, "GB", where))
    summary = [report.targets(targets, are_judged=are_judged)] if targets else []
    if unfinished:
        summary.append(f"**These parts did not finish: {', '.join(unfinished)}.**")
    print(*summary, report.machine(), *details, sep="\n\n")
    return not unfinished


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmark", description=__doc__)
    add = parser.add_argument
    usual = f"of {', '.join(PARTS)}; default: {', '.join(WITH_TARGETS)}"
    add("parts", metavar="PART", nargs="*", help=usual)
    add("--engines", action="store_true", help=f"the parts {' and '.join(ENGINES)}")
    add("--apart", action="store_true", help="give an engine the log and the traces one by one")
    add("--against", metavar="COMMIT", help="take turns with this commit in log and audit")
    add("--rounds", type=int, default=3, help="of builds and of audits; default: %(default)s")
    add("--events", type=int, nargs=2, help="of the small and the large log; default: %(default)s")
    add("--megabytes", type=int, help="of traces, and a tenth for an engine; default: %(default)s")
    add("--turns", type=int, help="from which growth starts; default: %(default)s")
    add("--dir", type=Path, help="keep the projects and logs here, and the data for the next run")
    add("--prepare", action="store_true", help="only generate the data in --dir")
    parser.set_defaults(**FULL_SIZES)
    return parser


def main() -> None:
    parser = _parser()
    args = parser.parse_args()
    names = list(dict.fromkeys([*args.parts, *(ENGINES if args.engines else ())] or WITH_TARGETS))
    if unknown := [name for name in names if name not in PARTS]:
        parser.error(f"{unknown[0]} is no part. The parts are {', '.join(PARTS)}.")
    with nullcontext(args.dir) if args.dir else TemporaryDirectory(prefix="lanewatch-") as scratch:
        data = Path(scratch, "data").resolve()
        data.mkdir(parents=True, exist_ok=True)
        folder = Path(mkdtemp(prefix="run-", dir=data.parent))
        try:
            other = Checkout.of(args.against, folder / "other") if args.against else None
        except LanewatchError as error:
            parser.exit(2, f"{error}\n")
        bench = Bench(
            data=data,
            folder=folder,
            ours=Checkout.ours(),
            other=other,
            events=tuple(args.events),
            megabytes=args.megabytes,
            turns=args.turns,
            rounds=args.rounds,
            apart=args.apart,
        )
        print(f"Generating the data in {data}. The logs go to {folder}.", file=sys.stderr)
        generate_all([each for name in names for each in PARTS[name].inputs(bench)], data)
        are_judged = all(getattr(args, name) == size for name, size in FULL_SIZES.items())
        if not (args.prepare or measure(bench, names, are_judged=are_judged)):
            parser.exit(2)


if __name__ == "__main__":
    main()
