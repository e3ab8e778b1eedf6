"""Run a function on many jobs, in child processes that end when this one does.

`multiprocessing` would either fork dbt's threads and its lock on the state, or import all of dbt
in each child. Jobs and results go through pipes, so no text is written.
"""

import gc
import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen
from threading import get_ident
from typing import TypeVar

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")
_MOST_WORKERS = 4
"""Each takes about 150 MB, and the parent could not keep more of them busy."""


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


def in_workers(
    function: Callable[[_Job], _Result], jobs: Iterable[_Job]
) -> Iterator[tuple[_Job, _Result]]:
    """Each job with its result, in order. What a worker fails to do is done here instead."""
    count = worker_count()
    threads = ThreadPoolExecutor(count)
    workers: dict[int, Popen[bytes]] = {}
    running: deque[tuple[_Job, Future[bytes]]] = deque()

    def ask(job: _Job) -> bytes:
        if (thread := get_ident()) not in workers:
            workers[thread] = _start()
        return _exchange(workers[thread], pickle.dumps((function, job)))

    def oldest() -> tuple[_Job, _Result]:
        job, answer = running.popleft()
        return job, function(job) if answer.exception() else pickle.loads(answer.result())

    try:
        for job in jobs:
            running.append((job, threads.submit(ask, job)))
            if len(running) > 2 * count:
                yield oldest()
        while running:
            yield oldest()
    finally:
        threads.shutdown(cancel_futures=True)
        for worker in workers.values():
            _stop(worker)


def _start() -> Popen[bytes]:
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    return Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=env)


def _stop(worker: Popen[bytes]) -> None:
    with suppress(OSError), worker:  # Leaving the block closes its pipes, and waits for it.
        worker.kill()


def _exchange(worker: Popen[bytes], request: bytes) -> bytes:
    assert worker.stdin
    assert worker.stdout
    try:
        worker.stdin.write(request)
        worker.stdin.flush()
        return bytes(pickle.load(worker.stdout))
    except Exception:
        _stop(worker)  # What it sent next could be taken for the answer to another job.
        raise


def serve() -> None:
    """The end of its input ends it, and that comes however the parent dies."""
    gc.disable()
    while True:
        function, job = pickle.load(sys.stdin.buffer)
        # As bytes, so that the parent can send the next job before it unpacks this result.
        pickle.dump(pickle.dumps(function(job)), sys.stdout.buffer)
        sys.stdout.buffer.flush()
