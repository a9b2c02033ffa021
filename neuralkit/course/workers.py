"""Spreading our own long work, or an instructor's, over the computer's processors."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from typing import Any, TypeVar

from neuralkit.language import speaking

MAX_PROCESSES = 8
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


def in_language(language: str, work: Callable[..., Result], *arguments: Any) -> Result:
    """Do the work in this language. A worker would otherwise speak English."""
    with speaking(language):
        return work(*arguments)


def _prepare() -> None:
    os.environ.update(WORKER_ENVIRONMENT)  # in time, since this module does not import NumPy
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, with no traceback
