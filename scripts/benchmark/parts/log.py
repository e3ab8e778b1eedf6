"""First builds and nightlies on a small and a large install, beside the SQL by hand."""

import shutil
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import product
from pathlib import Path

from benchmark import baseline, report
from benchmark.checkout import Build
from benchmark.data import Data
from benchmark.generate import append_day, extent, generate
from benchmark.parts import Bench, Figures, Peak
from benchmark.report import Target
from lanewatch.demo.clock import DAY

FIRST, NIGHTLY = "First build", "Nightly"
MOST_OF_THE_OTHER = ({NIGHTLY: 0.85}, {FIRST: 0.7, NIGHTLY: 0.7})  # at the small and the large size
MOST_NIGHTLY_GROWTH = 1.5

_NOW = datetime.now(UTC).replace(tzinfo=None, microsecond=0)


def inputs(bench: Bench) -> list[Data]:
    """The large one comes first, since it takes longest."""
    return [_install(bench, events) for events in reversed(bench.events)]


def measure(bench: Bench) -> Figures:
    installs = [
        _install(bench, events).copy(bench.data, bench.folder / f"log-{events}/install")
        for events in bench.events
    ]
    gigabytes = [sum(db.stat().st_size for db in each.rglob("*.db")) / 1e9 for each in installs]
    builds = _builds(bench, installs)
    for place, (events, found) in enumerate(zip(bench.events, builds, strict=True)):
        size, limits = f"{events:,} events", MOST_OF_THE_OTHER[place]
        for name in (FIRST, NIGHTLY):
            build = found[name, bench.ours.name]
            yield Peak(build.peak_bytes, f"{name.lower()}, {size}")
            if bench.other and name in limits:
                label = f"{name}, {size}: time beside {bench.other.name}"
                other = found[name, bench.other.name]
                yield Target.ratio(label, build.seconds, other.seconds, limits[name])
        named = {", ".join(key): build for key, build in found.items()}
        yield report.builds(f"{size} ({gigabytes[place]:.2f} GB)", named)
        yield _by_hand(installs[place], size)
    small, large = (found[NIGHTLY, bench.ours.name].seconds for found in builds)
    label = f"{NIGHTLY}, {bench.events[1]:,} events: time beside {bench.events[0]:,}"
    yield Target.ratio(label, large, small, MOST_NIGHTLY_GROWTH)


def _install(bench: Bench, events: int) -> Data:
    """It ends some days ago, so that no night's rows are ahead of the real clock."""
    end = _NOW - bench.rounds * DAY
    return Data(f"install-{events}-{end:%F}", partial(generate, events=events, end=end))


def _builds(bench: Bench, installs: list[Path]) -> list[dict[tuple[str, str], Build]]:
    """The medians on each install. Commits and sizes take turns, since a machine's speed drifts."""
    found: list[dict[tuple[str, str], list[Build]]] = [defaultdict(list) for _ in installs]
    for kind, number in product((FIRST, NIGHTLY), range(bench.rounds)):
        for install, builds in zip(installs, found, strict=True):
            end = extent(install)[0] if kind == FIRST else append_day(install)
            for checkout in bench.in_turn(number):
                project = install.with_name(checkout.folder_name)
                if kind == FIRST:
                    shutil.rmtree(project, ignore_errors=True)
                    checkout.init(project, "--vodou", install)
                name = f"{kind.split()[0].lower()}-{number + 1}"
                builds[kind, checkout.name].append(checkout.build(project, name, end))
    return [{key: _median(each) for key, each in builds.items()} for builds in found]


def _median(builds: list[Build]) -> Build:
    middle = sorted(builds, key=lambda build: build.seconds)[len(builds) // 2]
    return replace(middle, peak_bytes=max(build.peak_bytes for build in builds))


def _by_hand(install: Path, size: str) -> str:
    seconds = {answer.question: answer.seconds for answer in baseline.ask(install)}
    seconds["all seven"] = sum(seconds.values())
    rows = [[question, f"{took:.1f} s"] for question, took in seconds.items()]
    return report.table([f"SQL by hand, {size}", "Time"], rows)
