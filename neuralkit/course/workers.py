"""Spreading our own long work, or an instructor's, over the computer's processors."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import starmap
from multiprocessing import get_context
from time import process_time
from typing import Any, TypeVar

from neuralkit.language import speaking

MAX_PROCESSES = 8
POOL_SECONDS = 2  # of work, from which it pays to start workers
WORKER_ENVIRONMENT = {
    "MPLBACKEND": "Agg",  # plt.show() opens no window and does not wait
    # More threads would multiply the processor time and the memory that the work uses.
    **dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    "VECLIB_MAXIMUM_THREADS": "1",
}

Result = TypeVar("Result")


def cores() -> int:
    """Return how many processors this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def workers() -> Iterator[Executor]:
    """Yield a pool of processes, each of which starts only when there is work for it."""
    count = min(cores(), MAX_PROCESSES)
    pool = ProcessPoolExecutor(count, get_context("spawn"), _prepare)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def spread(work: Callable[..., Result], jobs: list[Any]) -> list[Result]:
    """Return the result for each tuple of arguments. Workers help if the work is long."""
    results = list(starmap(work, jobs[:1]))  # the first loads what all need, so the second is timed
    start = process_time()
    results += starmap(work, jobs[1:2])
    if cores() == 1 or (process_time() - start) * len(jobs[2:]) < POOL_SECONDS:
        return [*results, *starmap(work, jobs[2:])]
    with workers() as pool:
        return [*results, *pool.map(work, *zip(*jobs[2:], strict=True), chunksize=4)]


def in_language(language: str, work: Callable[..., Result], *arguments: Any) -> Result:
    """Do the work in this language. A worker would otherwise speak English."""
    with speaking(language):
        return work(*arguments)


def _prepare() -> None:
    os.environ.update(WORKER_ENVIRONMENT)  # in time, since this module does not import NumPy
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, with no traceback
