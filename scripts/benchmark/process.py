"""Run a command, and measure it together with every process that it starts."""

import os
import subprocess
import sys
import time
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread

import psutil

from lanewatch.errors import LanewatchError

_RSS_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024
_SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    peak_bytes: int


class _Watcher(Thread):
    """The system gives the peak of the largest process, and the time of those waited for."""

    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self.root, self.ended = psutil.Process(pid), Event()
        self.peak_bytes = self.peak_rss = 0
        self.cpu_seconds: dict[int, float] = {}

    def run(self) -> None:
        while not self.ended.wait(_SAMPLE_SECONDS):
            with suppress(psutil.Error):  # A process may end while it is read.
                self._sample([self.root, *self.root.children(recursive=True)])

    def _sample(self, family: list[psutil.Process]) -> None:
        self.cpu_seconds |= {process.pid: sum(process.cpu_times()[:2]) for process in family}
        rss = sum(process.memory_info().rss for process in family)
        if len(family) > 1 and rss > self.peak_rss:
            # PSS counts a shared page once. It is slow to read, and only Linux has it.
            sizes = (process.memory_full_info() for process in family)
            self.peak_bytes = max(self.peak_bytes, sum(getattr(s, "pss", s.rss) for s in sizes))
            self.peak_rss = rss


def run(
    command: Sequence[str | Path],
    log: Path,
    env: Mapping[str, str] | None = None,
    statuses: Container[int] = (0,),
) -> Usage:
    """Run it in the folder of its log."""
    log.parent.mkdir(parents=True, exist_ok=True)
    os.sync()  # What was written before must not go to disk in this command's time.
    started = time.perf_counter()
    with (
        log.open("wb") as out,
        subprocess.Popen(command, stdout=out, stderr=out, env=env, cwd=log.parent) as process,
    ):
        watcher = _Watcher(process.pid)
        watcher.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        watcher.ended.set()
        watcher.join()
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        raise failure(log, f"{command[0]} exited with status {process.returncode}.")
    return Usage(
        seconds,
        max(usage.ru_utime + usage.ru_stime, sum(watcher.cpu_seconds.values())),
        max(usage.ru_maxrss * _RSS_UNIT_BYTES, watcher.peak_bytes),
    )


def failure(log: Path, problem: str) -> LanewatchError:
    ending = "\n".join(log.read_text("utf-8", "replace").splitlines()[-30:])
    return LanewatchError(f"{ending}\n{problem} Its log is {log}.")
