"""Running a student's file in a process of its own, and reading back what it gave.

Loading Python and NumPy costs far more than most exercises do. So on Linux a starter loads them
once, and forks a copy of itself for each exercise. It runs no student's code itself, so nothing
passes from one exercise to the next. Elsewhere forking is absent or unsafe, and Python starts anew.
"""

import atexit
import json
import os
import select
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from neuralkit.course.exercises.calls import Code, Job, Record, Run
from neuralkit.course.exercises.task import Limits, Task
from neuralkit.course.exercises.values import decode
from neuralkit.course.workers import MAX_PROCESSES, WORKER_ENVIRONMENT, cores

MAX_RUNAWAYS = 3  # statements of one notebook that are stopped and then left out
MAX_RECORD_BYTES = 20_000_000
KEPT_OUTPUT_BYTES = 20_000
FORKING = sys.platform == "linux"
_ENVIRONMENT = WORKER_ENVIRONMENT | {
    "PYTHONIOENCODING": "utf-8",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONBREAKPOINT": "0",
    "PYTHONWARNINGS": "ignore",
    "COLUMNS": "76",
}
_idle: list[subprocess.Popen[bytes]] = []  # starters, each of which serves one thread at a time
_cancelled = threading.Event()

Item = TypeVar("Item")
Result = TypeVar("Result")


def run(task: Task, file: Path, source: Code, *, persisting: bool = True) -> Run:
    """Run the source as `file`, in its folder, for the task's checks.

    A call that has to be stopped ends its process. The other functions then get a new one, as do
    the other statements of a notebook. Without `persisting`, the other functions are not tried.
    """
    job = Job.of(task, file, source)
    results: list[Record] = [{"stopped": "skipped"} for _ in task.checks]
    waiting, runaways = list(range(len(results))), list[Record]()
    while True:
        wanted = [job.wanted[place] for place in waiting]
        (loaded, *records), output = _in_process(replace(job, wanted=wanted), task.limits)
        if "during" in loaded and isinstance(job.source, list) and len(runaways) < MAX_RUNAWAYS:
            job.source = list(job.source)
            cell, text = job.source.pop(loaded["during"])
            line = len(text) - len(text.lstrip("\n")) + 1
            runaways.append(loaded | {"file": file.name + cell, "line": line})
            continue
        if "value" not in loaded:
            return Run(loaded, [], output)
        loaded["failed"] = runaways + loaded.get("failed", [])
        for place, record in zip(waiting, records, strict=False):
            results[place] = record
        last = wanted[len(records) - 1][0] if wanted else None
        waiting = [place for place in waiting[len(records) :] if job.wanted[place][0] != last]
        if not waiting or not persisting:
            return Run(loaded, results, output)


def run_script(task: Task, file: Path, source: str) -> Run:
    """Run the source as `python file` would, within the task's limits."""
    job = Job(str(file.resolve()), source, [], [], "__main__")
    records, output = _in_process(job, task.limits)
    return Run(records[0], [], output)


def _in_process(job: Job, limits: Limits) -> tuple[list[Record], str]:
    """Return the job's records, which end with the reason if it was stopped, and its output."""
    with tempfile.TemporaryDirectory(prefix="neuralkit-", ignore_cleanup_errors=True) as scratch:
        order = json.dumps({"job": vars(job), "limits": vars(limits)})
        Path(scratch, "job.json").write_text(order, encoding="utf-8")
        with Path(scratch, "output").open("w+b") as output:
            process = _start(scratch)
            stopped = _wait(process, output.fileno(), limits)
            printed = output.read(KEPT_OUTPUT_BYTES).decode(errors="replace").replace("\r\n", "\n")
        if not Path(scratch, "records.jsonl").exists():
            raise OSError(f"Cannot start Python to run an exercise: {printed}")
        records = _read_records(Path(scratch, "records.jsonl"))
    if sys.platform != "win32" and process.returncode == -signal.SIGXCPU:
        stopped = "time"
    if not any("stopped" in record for record in records):
        records.append({"stopped": stopped or "ended"})
    started = [record["starting"] for record in records if "starting" in record]
    records = [record for record in records if "starting" not in record]
    if started and "stopped" in records[0]:
        records[0]["during"] = started[-1]
    return records[: 1 + len(job.wanted)], printed


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], most: int = MAX_PROCESSES
) -> list[Result]:
    """Return each item's result. After Ctrl-C or an error, no student's process is left running."""
    # One to spare keeps the cores busy while a student's code sleeps.
    pool = ThreadPoolExecutor(min(cores() + 1, most))
    try:
        # Each takes the current language along to its thread.
        started = [pool.submit(copy_context().run, work, item) for item in items]
        return [one.result() for one in started]
    finally:
        _cancelled.set()
        pool.shutdown(cancel_futures=True)
        _cancelled.clear()


class Forked:
    """A process made by a starter, with as much of Popen's interface as waiting for it needs."""

    def __init__(self, scratch: str) -> None:
        try:
            self.starter = _idle.pop()
        except IndexError:
            self.starter = _new_starter()
        assert self.starter.stdin
        assert self.starter.stdout
        self.replies = self.starter.stdout
        self.returncode: int | None = None
        with suppress(BrokenPipeError):  # a starter that is gone shows in the missing reply
            self.starter.stdin.write(os.fsencode(scratch) + b"\n")
        self.pid = self._reply()

    def wait(self, timeout: float | None = None) -> None:
        """Wait for the process to end, or for this many seconds."""
        if self.returncode is None and not self.replies.closed:
            poll = select.poll()
            poll.register(self.replies)
            if poll.poll(timeout and 1000 * timeout):
                self.returncode = self._reply()
                _idle.append(self.starter)

    def _reply(self) -> int:
        if line := self.replies.readline():
            return int(line)
        self.starter.communicate()
        raise OSError("The Python that starts the exercises has stopped.")


Process: TypeAlias = Forked | subprocess.Popen[bytes]


def get_ready() -> None:
    """Have a starter load now, so that it is ready by the time that the first file is."""
    if FORKING and not _idle:
        _idle.append(_new_starter())


def _new_starter() -> subprocess.Popen[bytes]:
    return _python("serve()", stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def _start(scratch: str) -> Process:
    """Start the job in this folder, in a session of its own. It prints to the file `output`."""
    if FORKING:
        return Forked(scratch)
    with Path(scratch, "output").open("ab") as output:
        return _python(
            "main(sys.argv[2])", scratch, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )


def _python(call: str, *arguments: str, **streams: Any) -> subprocess.Popen[bytes]:
    code = (
        "import sys; sys.path.append(sys.argv[1]); from neuralkit.course.exercises import child; "
    )
    code += f"child.{call}"
    line = [sys.executable, "-B", "-P", "-c", code, str(Path(__file__).parents[3]), *arguments]
    return subprocess.Popen(
        line, bufsize=0, env=os.environ | _ENVIRONMENT, start_new_session=True, **streams
    )


@atexit.register
def _dismiss() -> None:
    while _idle:
        _idle.pop().communicate()  # closes its input, at which it ends


def _wait(process: Process, output: int, limits: Limits) -> str | None:
    deadline = time.monotonic() + limits.clock_seconds
    try:
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.03)
            if os.fstat(output).st_size > limits.output_mb * 1e6:
                return "output"
            if process.returncode is not None:
                return None
            if time.monotonic() > deadline or _cancelled.is_set():
                return "clock"
    finally:
        _kill(process)
        process.wait()


def _kill(process: Process) -> None:
    """End the process and those that it started. On Windows its job object sees to them."""
    with suppress(OSError):
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif isinstance(process, subprocess.Popen):
            process.kill()


def _read_records(path: Path) -> list[Record]:
    """Return the records up to the first that is cut short or is not one."""
    records = []
    with suppress(OSError, ValueError, TypeError, RecursionError), path.open("rb") as file:
        for line in file.read(MAX_RECORD_BYTES).splitlines():
            record = dict(json.loads(line))
            decode(record.get("value"))
            records.append(record)
    return records
