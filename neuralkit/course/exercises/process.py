"""Running a student's file in a process of its own, and reading back what it gave.

Loading Python and NumPy costs far more than most exercises do. So on Linux a starter loads them
once, and forks a copy of itself for each exercise. It runs no student's code itself, so nothing
passes from one exercise to the next. Elsewhere forking is absent or unsafe, and Python starts anew.
"""

import atexit
import gc
import json
import math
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
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from neuralkit import HOMES
from neuralkit.course.exercises.running import Code, Job, Record, Run
from neuralkit.course.exercises.task import Limits, Task, decode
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
    job = Job(str(file.resolve()), source, [], [], {}, "__main__")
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
            "do_job(sys.argv[2])", scratch, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )


def _python(call: str, *arguments: str, **streams: Any) -> subprocess.Popen[bytes]:
    code = f"import sys; sys.path.append(sys.argv[1]); import {__name__} as this; this.{call}"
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


# The rest runs in the student's process, which limits itself and writes its records as JSON.


def do_job(scratch: str) -> None:
    """Do the job in the scratch folder, and leave the records beside it."""
    order = json.loads(Path(scratch, "job.json").read_bytes())
    job, limits = Job(**order["job"]), Limits(**order["limits"])
    records = Path(scratch, "records.jsonl").open("w", encoding="utf-8")  # noqa: SIM115
    owner, memory = os.getpid(), limits.memory_mb * 2**20

    def write(record: Record) -> None:
        if os.getpid() != owner:  # the student's code forked
            os._exit(0)
        try:
            line = json.dumps(record)
        except ValueError:  # a whole number with thousands of digits
            line = json.dumps({"value": {"foreign": "int"}})
        records.write(line + "\n")
        records.flush()

    def stop(reason: str) -> None:
        write({"stopped": reason})
        os._exit(0)

    _ask_system(limits.seconds, memory)
    threading.Thread(target=_watch, args=(limits.seconds, memory, stop), daemon=True).start()
    sys.argv = [job.file]
    for record in job.records(lambda place: write({"starting": place})):
        for stream in (sys.__stdout__, sys.__stderr__):
            if stream and not stream.closed:
                stream.flush()
        # Measured here too, so that which call is blamed does not depend on when it is noticed.
        if Path(scratch, "output").stat().st_size > limits.output_mb * 1e6:
            stop("output")
        write(record)
    os._exit(0)  # waits for no thread that the student's code left running


if sys.platform == "linux":

    def serve() -> None:
        """Fork for each scratch folder named on stdin. Reply with its pid, then its status."""
        for name in ("numpy.random", *(f"neuralkit.{home}" for home in ["datasets", *HOMES])):
            import_module(name)  # once, for every copy
        gc.freeze()  # so that the copies share this memory instead of sweeping through it
        while line := sys.stdin.buffer.readline():
            if (copy := os.fork()) == 0:
                scratch = os.fsdecode(line[:-1])
                os.setsid()
                os.write(1, b"%d\n" % os.getpid())
                output = os.open(Path(scratch, "output"), os.O_WRONLY | os.O_APPEND)
                for stream, file in enumerate([os.open(os.devnull, os.O_RDONLY), output, output]):
                    os.dup2(file, stream)
                do_job(scratch)
            while not (ended := os.waitpid(copy, os.WNOHANG))[0]:
                if select.select([0], [], [], 0.005)[0]:  # the grader is gone
                    return
            os.write(1, b"%d\n" % os.waitstatus_to_exitcode(ended[1]))


def _watch(seconds: float, memory: int, stop: Callable[[str], None]) -> None:
    # These are taken now, before a student's code can replace them.
    sleep, used, parent = time.sleep, time.process_time, os.getppid()
    while True:
        sleep(0.1)
        if used() > seconds:
            stop("time")
        if sys.platform == "darwin" and _peak_memory() > memory:  # macOS ignores RLIMIT_AS
            stop("MemoryError")
        if sys.platform != "win32" and os.getppid() != parent:  # the grader is gone
            os.killpg(0, signal.SIGKILL)


if sys.platform == "win32":

    def _ask_system(seconds: float, memory: int) -> None:
        """Join a job object, which caps memory and ends this process's children along with it."""
        import ctypes
        import struct

        job_memory, kill_on_close, extended_limits = 0x200, 0x2000, 9
        flags = job_memory | kill_on_close
        limits = struct.pack("qqINNINII6Q4N", 0, 0, flags, *[0] * 13, memory, 0, 0)
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        kernel.SetInformationJobObject(job, extended_limits, limits, len(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))  # -1 is this process

else:
    import resource

    MAX_FILE_BYTES = 200 * 2**20

    def _ask_system(seconds: float, memory: int) -> None:
        # The system's time limit is for one long operation, during which no thread can watch.
        for kind, soft, hard in [
            (resource.RLIMIT_CPU, math.ceil(seconds) + 1, math.ceil(seconds) + 2),
            (resource.RLIMIT_AS, memory, memory),
            (resource.RLIMIT_FSIZE, MAX_FILE_BYTES, MAX_FILE_BYTES),
            (resource.RLIMIT_CORE, 0, 0),
        ]:
            with suppress(ValueError, OSError):  # a lower limit may be in force already
                resource.setrlimit(kind, (soft, hard))

    def _peak_memory() -> int:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
